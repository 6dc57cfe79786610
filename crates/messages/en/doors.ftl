### What the command line, the MCP server and the HTTP server say about themselves.

no_home = The home folder is unknown.
keychain_out_of_reach = the system's keychain is locked or missing, and TOMC_KEY is not set
bad_key_in_variable = TOMC_KEY is not 64 hex digits
bad_key_in_keychain = the keychain's entry is not 64 hex digits
fix_no_home = Set TOMC_MEMORY_PATH to where the database should be.
probe_no_pipes = it has no pipes
probe_no_tools = it listed no tools
probe_no_recall = it did not recall a note
probe_no_answer = it did not answer
probe_not_mcp = it wrote something other than MCP
probe_ended = it ended early
call_timed_out = The call has taken two minutes, and may yet finish.
fix_call_timed_out = Try again; a repeated note is stored once.
request_too_large = The request is larger than the limit of { $limit } MiB.
fix_request_too_large = Use a smaller part of it.
mcp_on_terminal = This is an MCP server, for an assistant to start. To see TOMC at work, run `tomc try`.
no_such_operation = There is no such operation.
fix_no_such_operation = POST to /api/NAME; /openapi.json lists the names.
body_not_json = The body is not JSON, from line { $line }, column { $column }.
fix_body_not_json = Send one object with the operation's arguments.
unknown_host = The server is not known by that host name.
fix_unknown_host = Start it with --allow-host and the name.
bad_key = The key is missing, wrong or revoked.
fix_bad_key = Send the header Authorization: Bearer KEY.
too_many_requests = The server has too many requests.
fix_too_many_requests = Try again in a moment.
other_origin = Requests from another origin are refused.
fix_other_origin = Call it from a program, not a web page.
body_timed_out = The body did not arrive in 30 seconds.
fix_body_timed_out = Send less, or over a faster link.
too_many_sessions = This key has too many open sessions.
fix_too_many_sessions = End some with DELETE.
cannot_listen = { $address } cannot be listened on: { $error }.
fix_cannot_listen = Choose another with --port or --host.
key_places = It takes the bearer keys in: { $places }
unencrypted = Keys and notes cross the network unencrypted. Use a VPN, or a proxy with TLS.
failure =
    error: { $message }
    { $fix }
copied = Copied.
