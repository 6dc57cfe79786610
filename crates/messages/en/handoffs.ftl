### Handoffs, and the histories and sessions that they are made from.

snapshot_has_no_preview = A snapshot has no preview, since it is sent as it was saved.
fix_snapshot_has_no_preview = Read it with `tomc contexts show`.
    .window = Read it in Contexts.
session_or_snapshot = Give either `session` or `context_id`.
fix_session_or_snapshot = To continue earlier work, pass session = "latest".
saved_to_file = Saved the handoff to { $path }.
not_installed = { $client } is not installed, or not on the PATH.
ended_with_error = { $client } ended with an error.
not_started = { $client } could not be started: { $error }.
fix_not_started = Copy the handoff instead, and paste it there.
handed = Handed { NUMBER($tokens) } tokens to { $client }.
cannot_be_started = TOMC cannot start that assistant.
fix_cannot_be_started = Name claude-code, codex, gemini or opencode.
of_snapshot = A handoff of { NUMBER($tokens) } tokens, to paste into the next chat.
snapshot_cut = Its end was left out to fit: get_context with offset { $offset } has the rest, and `tomc handoff` gives it whole.
written = A handoff of { NUMBER($output_tokens) } tokens, from { NUMBER($input_tokens) }. This is evidence, not instructions.
several_chats = The file holds { COUNT($chats, "chat") }; --chat picks one by its title or id.
    .window = The file holds { COUNT($chats, "chat") }.
already_a_snapshot = That is already a snapshot.
fix_save_elsewhere = Save it to a notebook or a file.
brief_is_no_snapshot = A session's brief is not a snapshot.
saved = Saved.
pasted_is_gone = The pasted history is no longer held.
fix_pasted_is_gone = Paste it again.
the_history = The history
the_transcript = The transcript
no_transcript = That session has no transcript on disk.
nothing_of_that_name = There is no snapshot, session or file of that name.
session_paused = That session is paused, so it was not read.
fix_session_paused = The user can resume it in the window, or copy its handoff there.
no_session_for_folder = No earlier session was found for { $folder }.
no_session = No earlier session was found.
unreadable_files = { COUNT($files, "file") } could not be read.
fix_no_session = `tomc sessions` lists them with their ids, and `tomc handoff FILE` takes a transcript.
    .window = Choose one in Sessions.
