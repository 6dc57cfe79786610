### What the command line, the MCP server and the HTTP server say about themselves.

no_home = The home folder is unknown.
