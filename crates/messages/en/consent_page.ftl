### The page on which the user lets a web assistant in.

title = Let “{ $client }” use your TOMC Memory?
returns_to = Access goes to:
warning = The client chose its name itself. Go on only if you have just asked to connect it, and that is its address.
may = It may
may_read = Read your notes and snapshots
may_write = Add and change notes
may_delete = Delete notes for good
may_search_sessions = Read your past sessions with assistants, in every project
notebooks = Only these notebooks
notebooks_help = Part their names with commas. Leave it empty for all.
code = Pairing code
code_help = On your own computer, run “tomc auth pair”, or open Assistants in TOMC's window.
allow = Allow
deny = Deny
nothing_ticked = Tick at least one thing that it may do.
wrong_code = That code is wrong, used or expired. After five wrong tries, get a new one.
failed = Nothing was connected
not_own_page = This page works only in a tab of its own. Start again from your assistant.
unavailable = The server cannot read its grants just now. “tomc auth sessions” on its computer says why.
