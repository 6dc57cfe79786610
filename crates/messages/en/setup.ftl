### Connecting assistants.

has_plugin = { $client } already has TOMC's plugin, so with this it has TOMC twice. Keep only one.
variable_in_path = A hook cannot expand the variable in the path of { $client }'s database. Write the path out, and run setup again.
edited_hook_kept = You have edited { $client }'s { $event } hook, and your edit is kept.
no_hooks = { $client } has no hooks that TOMC can use.
other_name = { $client } also has TOMC under the name "{ $name }". Delete that entry.
other_store = The entry "{ $name }" keeps its notes in { $store }. For commands to use them, set TOMC_MEMORY_PATH to that.
plugin_remains = { $client } also has TOMC's plugin. Remove that with its own plugin command.
shared_hook = A { $event } hook in { $file } runs `tomc hook` and a command of your own, so it stays. Take `tomc hook` out of it by hand.
no_key_written = No key is written. Set TOMC_API_KEY to one in the environment from which the assistant starts.
aider =
    Aider has no MCP client. Inside it, run TOMC and add the output to the chat:

      /run tomc handoff
      /run tomc recall NOTEBOOK --task "what you are doing"

    Or start it on a brief:

      tomc handoff > handoff.md && aider --read handoff.md
which_claude = "claude" was taken to mean { $client }. To choose, name claude-code or claude-desktop.
backup = Backup: { $backup }
that_path = That path
none_found = No assistant was found. Name one with --client.
    .window = No assistant was found.
already_set_up = Already set up: { $clients }.
nothing_to_remove = There was nothing of TOMC's to remove.
nothing_removed = Nothing was removed.
preview = Nothing has been changed. Add --write to make this change.
    .window = Nothing has been changed yet.
removed = Removed from { $clients }. Your notes and snapshots stay; `tomc erase-all` deletes them.
    .window = Removed from { $clients }. Your notes and snapshots stay.
done = Set up { $clients }. Restart it, then ask it to "try TOMC".
no_settings = TOMC knows no MCP settings of { $client }. It reads its sessions all the same: try `tomc handoff { $id }`.
    .window = TOMC knows no MCP settings of { $client }. It reads its sessions all the same.
shared_file = { $path } is linked to another of the settings files, so nothing was changed.
fix_shared_file = Set up the clients that share it one at a time.
all_or_none = The clients are changed together or not at all, so to do only one, name it with --client.
    .window = Or connect them one at a time.
no_such_client = TOMC knows no client of that name.
fix_no_such_client = Name one of { $clients }.
no_link = { $client } has no install links; only Cursor and TRAE do.
fix_no_link = Use --write instead.
    .window = Connect it instead.
link = Open this link, and { $client } asks to install TOMC.
no_remote = TOMC knows no way to have { $client } take a key from the environment.
fix_no_remote = Add the URL and the header Authorization: Bearer KEY in its own settings.
bad_url = That is not an HTTP address, or it holds a password or a query.
fix_bad_url = Give one such as http://127.0.0.1:8662/mcp.
file_of_one_client = A settings file belongs to one client.
fix_file_of_one_client = Name it with --client.
no_client_takes_skills = None of the assistants that were found takes skills. Others get them as MCP prompts, or from `tomc skills instructions`.
    .window = None of the assistants that were found takes skills. Others get them as MCP prompts, or from the instructions.
skills_installed = The skills are installed for { $clients }; { COUNT($files, "file") } changed. A skill that you have edited stays as it is.
skills_packaged = Wrote { COUNT($zips, "zip") }. Upload them in the web assistant's settings for skills.
