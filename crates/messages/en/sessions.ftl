### Listing, pausing and resuming sessions.

not_found = There is no session with that id.
ambiguous_id = Several sessions match that id.
fix_ambiguous_id = Give more of it.
listed = { COUNT($in_all, "session") }, { $active } active.
unreadable = { COUNT($files, "file") } could not be read:
paused = Paused. TOMC will not prepare, recall or remember for that session.
resumed = Resumed.
fix_ambiguous_client = Give the whole id, and --client if two clients share it.
    .window = Choose it in Sessions.
fix_not_found = List them with `tomc sessions`.
    .window = Choose another.
no_command = That session is not paused, and TOMC knows no command that continues it.
fix_not_started = Use `tomc handoff` with the session's id instead.
    .window = Copy its handoff instead.
assistant_ended = The assistant has ended.
command = That session is not paused. This command continues it:
