### What `tomc tui` says.

## The frame

no_terminal = `tomc tui` needs a terminal for both its input and its output.
no_terminal_fix = Over SSH, use `ssh -t`. In a script, use the commands that `tomc --help` lists.
too_small = This terminal is too small. Enlarge it, or press Ctrl+C to quit.
tab_sessions = Sessions
tab_search = Search
tab_note = Write
tab_review = Review
tab_notebooks = Notebooks
tab_status = Settings
paused = TOMC is paused
loading = Loading…
cancel = Cancel
unsaved_title = Your note is not saved
unsaved_back = Go back to it
unsaved_discard = Discard it, and leave

## Beside a key, at the foot of the screen

hint_tab = next tab
hint_help = keys
hint_move = move
hint_choose = choose
hint_accept = accept
hint_complete = complete
hint_scroll = scroll
hint_back = back
hint_zoom = enlarge
hint_continue = continue
hint_actions = actions
hint_copy = copy
hint_allow = allow
hint_this_project = this project
hint_all_projects = all projects
hint_everywhere = everywhere
hint_save = save
hint_notebook = another notebook
hint_settle = settle
hint_dismiss = dismiss
hint_snooze = snooze
hint_undo = undo
hint_add_vault = add a vault
hint_change = change

## The page of keys

keys_title = Keys (^ means Ctrl)
key_tab = The next or the previous tab
key_number = A tab by its place
key_arrows = Move in the list
key_enter = Show what can be done with the chosen row
key_page = Scroll the preview
key_zoom = Enlarge the preview, or shrink it again
key_copy = Copy the handoff or the note
key_scope = This project or all; for a note, its notebook
key_task = Give the handoff a next task
key_save = Save the note
key_delete = Delete a word, to the start, or to the end
key_undo = Undo typing
key_suspend = Go to the shell; fg comes back
key_escape = Go back, clear the search, or quit
key_quit = Quit

## Sessions

sessions_placeholder = Type a title, a question or an error
in_project = In { $project }
in_all_projects = In all projects
sessions_unasked =
    TOMC can list your assistants' sessions here, and turn any of them into a handoff for the next assistant.
    It has read none of them yet. Press Enter to choose.
sessions_paused = TOMC is paused, so it reads no session. Press Enter for the settings.
sessions_none = No sessions yet. Chats with Claude Code, Codex, Gemini CLI and other assistants will show here.
sessions_none_here = No session of this project fits. Ctrl+R looks in all projects.
nothing_fits = Nothing fits. Try other words, such as a name that was used.
only_titles = Only titles are searched. Ctrl+G searches the text too.
not_indexed = Not indexed yet: { COUNT($count, "transcript") }
loose_fit = No session fits closely
unreadable = { COUNT($count, "file") } could not be read; tomc sessions says why
handoff = Handoff
sizes = { NUMBER($before) } → { NUMBER($after) } tokens
transcript_deleted = Its transcript has been deleted, so it can be read but not continued.
copy_handoff = Copy the handoff
continue_in = Start { $client } on the handoff
resume_in = Resume the session itself in { $client }
set_task = Give the handoff a next task…
print_handoff = Print the handoff, and leave
read_session = Read the session
task_title = The next task
task_help = The handoff gains the session's lines that bear on it.
copied_handoff = Copied the handoff, { COUNT($tokens, "token") }.
copied_by_terminal = It went through your terminal. If nothing pastes, allow OSC 52 there.
consent_title = Read your assistants' transcripts?
consent_reading = To list sessions, TOMC reads the transcripts in place and stores each one's title and path. Your assistants can then fetch handoffs too.
consent_searching = To search them, it keeps a copy of what was said and run, on this computer and without secrets. Your assistants can search it too. Turning the setting off deletes the copy.
consent_search = List and search them
consent_read = Only list them
consent_refuse = Not now
sessions_indexed = { COUNT($count, "session") } can be searched.

## Search

search_placeholder = Ask your notes and past sessions
everywhere = In all notebooks and sessions
in_notebook = In the notebook "{ $notebook }"
search_empty = There are no recent notes. Type to search everything, or press Tab to write one.
only_notes = Only notes are searched. Ctrl+G adds past sessions.
locked = Not searched without the key: { $notebooks }
kind_note = note
kind_page = page
whole_page = The whole page
copy_note = Copy its text
copied_note = Copied the text.
correct = Correct it…
correct_title = Correct { $entry }
correct_help = The old text stays in its history.
pin = Pin it
unpin = Unpin it
archive = Archive it
restore = Restore it
delete = Delete it…
delete_title = Delete { $entry }?
delete_consequence = It goes with its earlier wordings, and with the summaries and snapshots that hold it.
delete_for_good = Delete it for good

## Writing a note

note_to = A note for "{ $notebook }"
note_to_project = A note for the project { $project }
note_placeholder = Write a value that may change as: port = 7002
latest_notes = Latest notes
no_notes_yet = None yet.
note_paused = TOMC is paused, so the note was not saved. Turn TOMC on under Settings.
choose_notebook = Which notebook?
projects_notebook = This project's
new_notebook = A new one…
name_title = The notebook's name
name_help = The notebook is made when you save its first note.

## The review

to_review = { COUNT($count, "item") } to review
review_empty = Nothing to review. Conflicts, duplicates, broken links and stale notes will show here.
keep_one = Keep { $kept }, and mark { $old } as replaced
save_and_pin = Save it as a pinned note
dismiss = Dismiss
snooze = Snooze for 30 days

## Notebooks and vaults

notebooks_title = Notebooks and vaults
none_recent = No entry is recent. A search also finds the archived ones.
search_it = Search it
write_in_it = Write a note in it
add_vault = + Add a vault…
vault_help = A vault is a folder of Markdown and documents, such as Obsidian's. TOMC indexes it in place, so that you and your assistants can search it.
vault_title = Add a vault
vault_folder = Its folder, such as ~/Notes. You see what it holds before anything is stored.
vault_holds = It holds { COUNT($notes, "note") }, { COUNT($documents, "document") } and { COUNT($images, "image") }, with { COUNT($problems, "problem") }. Indexing changes none of them.
vault_index = Index it
vault_name = Index it under another name…
vault_name_help = You and your assistants will know the vault by it.
vault_indexing = Indexing the vault
name_taken = There is already a notebook of that name.
still_indexing = Wait until the indexing has finished.
remove_vault = Remove the vault…
remove_vault_title = Remove "{ $notebook }"?
remove_vault_consequence = Only TOMC's index of it, and its snapshots, go. Your files stay.
remove = Remove it

## Settings and jobs

settings_title = Settings and status
stop_job = Stop it; what it has done is kept
retry_job = Start it again
on = On
off = Off
turn_off = Turn it off
enabled = TOMC is on
enabled_help = Off pauses TOMC for every session: nothing is read or saved.
read_transcripts = Read transcripts
read_transcripts_help = Reads assistants' chat files in place, for handoffs. Stores each one's path and title.
read_transcripts_off = This deletes the list of sessions and their index, with any kept session whose transcript is gone. The transcripts themselves stay.
search_sessions = Search sessions
search_sessions_help = Keeps a copy of what was said and run in your assistants' chats, on this computer and without secrets, for you and them to search.
search_sessions_off = This deletes the index of past sessions, with any kept session whose transcript is gone. The transcripts themselves stay.
keep_pruned = Keep deleted sessions
keep_pruned_help = Claude Code and Gemini CLI delete a chat after 30 days. With this on, it can still be searched.
keep_pruned_off = Sessions whose transcripts are gone exist only in the index. This deletes them for good.
prominence = Offer project notes
prominence_help = How much of a project's notebook the hooks offer a chat, and how eagerly they ask it to save.
light = Light
balanced = Balanced
maximal = Maximal
save_contexts = Save contexts
save_contexts_help = Allows snapshots: a task and its prepared lines, with secrets removed.
save_results = Save MCP results
save_results_help = Keeps a snapshot of each result that an assistant asks for. Needs Save contexts.
retention = Keep snapshots for
retention_help = From 1 to 3650 days. Older snapshots are deleted. Notes never expire.
retention_shorter = Snapshots older than { COUNT($count, "day") } are deleted now, for good.
days = { COUNT($count, "day") }
shorten = Shorten it
not_a_number = Give a number of days, such as 30.
resources = Background work
resources_help = How hard search by meaning works on new entries: a quarter of a core, half of the cores, or all.
quiet = Quiet
normal = Normal
performance = Performance
language = Language · 语言
language_help = Of this screen, the command line, the window and the tray.
system = The system's
english = English
chinese = 简体中文
