### The help of each command. `crates/tomc/src/cli/help/mod.rs` says how the ids are made.

## Every command

tomc = Local memory for AI assistants: handoffs, past sessions and notes.
tomc--mcp = Serve MCP on stdin and stdout, as `tomc mcp` does
tomc--tools = With MCP, `core` serves only the twelve tools that the Python TOMC has
tomc--store = The database, in place of TOMC_MEMORY_PATH
tomc--json = Print one JSON object with the data or the error

## Arguments that several commands share

any--name = The notebook [default: this project's]
any--notebook = The notebook [default: this project's]
any--same_notebook = The same as the argument NAME
any--entry = An entry's number or key, or a vault page's path or title
any--category = decision, pattern, bug, knowledge, or your own
any--tags = Words to find it by
any--about = The file that the note is about
any--reason = For a vault's log: why the change is made
any--yes = Confirm it
any--budget = The most tokens to return [default: 2000]
any--max_chars = The most characters to return
any--task = What the context is needed for
any--save = Also keep the result as a snapshot
any--format = `messages` is a JSON list to send to a model's API
any--from = The first day, included
any--to = The last day, included
any--offset = Skip so many, for the next page

## Getting started

try = See a built-in 120-day chat shrink; saves nothing
try--examples = tomc try
try--language = The sample's language [default: your own]
setup = Connect an assistant to TOMC, or disconnect it
setup--examples =
    tomc setup
    tomc setup --client codex --write --hooks
    tomc setup --remove --write
setup--client = claude-code, codex, gemini, opencode, cursor, claude-desktop, vscode, copilot, trae, workbuddy, windsurf, cline, continue, zed, roo, kilo, qwen, kimi, codebuddy, goose, amp, droid, aider, or all [default: ask about those that are found]
setup--yes = Ask nothing: connect every assistant that is found, with its hooks and skills
setup--write = Make the change, rather than only show it
setup--config = Another settings file than the client's usual one
setup--hooks = Also add the hooks that register sessions and usage limits
setup--skill = Also add the skills that tell the assistant when and how to use TOMC
setup--remove = Take out what setup added, from one client or from all; your data stays
setup--mcp_url = Point the client at a `tomc serve`, with the key from its TOMC_API_KEY
setup--link = Print Cursor's or TRAE's install link
tui = Search, continue sessions and write notes, in this terminal
tui--examples = tomc tui
open = Open the window
open--examples = tomc open

## Continuing work

handoff = Brief the next assistant on a session, from its transcript
handoff--examples =
    tomc handoff --to codex
    tomc handoff codex --copy
    tomc handoff export.zip --chat billing --task "finish the tests"
handoff--source = A transcript or export (`-` reads stdin), a session's or snapshot's id, or an assistant's name [default: the latest session in this worktree]
handoff--task = The next assistant's task; adds the session's lines that are relevant to it
handoff--budget = The most tokens to return [default for a session: 3000, unless --max-chars is given]
handoff--chat = Which chat of an export, by a word of its title or its id [default: the newest]
handoff--to = Start this assistant on it, in the project's folder: claude-code, codex, gemini or opencode
handoff--copy = Put it on the clipboard instead of printing it; also works over SSH
sessions = List, search, read, pause or resume the assistants' sessions
sessions--examples =
    tomc sessions search "what fixed the linker error?"
    tomc sessions
sessions_index = Turn the search of past sessions on, and wait until all of them are indexed
sessions_index--examples = tomc sessions index
sessions_search = Search the past sessions of this project, or list the newest
sessions_search--examples =
    tomc sessions search "why did we drop the Redis queue?"
    tomc sessions search --file src/upload.rs
sessions_search--query = A question, some words or a pasted error
sessions_search--file = Only sessions that changed this file
sessions_search--client = Only sessions of this assistant
sessions_search--all = Search every project
sessions_show = Show a past session around one of its turns
sessions_show--examples = tomc sessions show 019c4e7a --turn 7
sessions_show--id = The session's id, or the start of it
sessions_show--turn = The number in brackets beside a passage [default: 1]
sessions_pause = Stop preparing, recalling and remembering for a session, and keep it out of searches
sessions_pause--examples = tomc sessions pause 019c4e7a
sessions_pause--id = { sessions_show--id }
sessions_pause--client = Needed only when two clients use the same id
sessions_resume = Undo a pause; or, if the session is not paused, continue it in its own assistant
sessions_resume--examples = tomc sessions resume 019c4e7a
sessions_resume--id = { sessions_show--id }
sessions_resume--client = { sessions_pause--client }
sessions_forget = Delete a session from the index of past sessions, and keep it out for good
sessions_forget--examples = tomc sessions forget 019c4e7a
sessions_forget--id = { sessions_show--id }
sessions_exclude = Keep a project's sessions out of the index
sessions_exclude--examples = tomc sessions exclude ~/clients
sessions_exclude--folder = The project, or a folder above several [default: the current folder]
sessions_exclude--list = Only list the excluded projects
sessions_include = Undo an exclusion
sessions_include--examples = tomc sessions include ~/clients
sessions_include--folder = The excluded folder [default: the current folder]
catch-up = Tell what has happened in this project lately, across assistants
catch-up--examples = tomc catch-up --since 36h
catch-up--since = A span such as 36h or 2w, or a day as YYYY-MM-DD [default: 7d]
catch-up--all = Tell of every project
catch-up--budget = The most tokens to return [default: 3000]
prepare = Reduce a history to the lines that matter for a task
prepare--examples = tomc prepare chat.json --task "Which database did we pick?"
prepare--file = Plain text, message JSON, a document, or an assistant's transcript or export; `-` reads stdin
prepare--budget = The most tokens to return [default: 60-80% of the history, at least 1024]
contexts = List, read, rename, delete, export and import snapshots
contexts--examples = tomc contexts
contexts_list = List the snapshots, newest first
contexts_list--examples = tomc contexts list --search invoice
contexts_list--search = Only those that hold this text
contexts_show = Print a snapshot
contexts_show--examples = tomc contexts show 3f9a1c
contexts_show--id = The snapshot's id, or the start of it
contexts_rename = Give a snapshot a new title
contexts_rename--examples = tomc contexts rename 3f9a1c "Release notes"
contexts_rename--id = { contexts_show--id }
contexts_rename--title = The new title
contexts_delete = Delete a snapshot for good
contexts_delete--examples = tomc contexts delete 3f9a1c
contexts_delete--id = { contexts_show--id }
contexts_export = Write a snapshot as a bundle
contexts_export--examples = tomc contexts export 3f9a1c context.zip
contexts_export--id = { contexts_show--id }
contexts_export--path = A name that ends in .zip gives a zip, and any other a folder
contexts_export--force = Replace a bundle that is already there
contexts_import = Verify a bundle and add its snapshot
contexts_import--examples = tomc contexts import context.zip
contexts_import--path = The bundle's zip or folder

## Notes

remember = Add a note, or a file's text, to a notebook
remember--examples =
    tomc remember "Staging runs on port 7002."
    tomc remember "We use Postgres." --name shop --key database
    git log -5 | tomc remember -
remember--name_or_text = The notebook. A lone argument is the note, unless --file is given
remember--text = The note; `-` reads stdin
remember--file = Plain text, message JSON, or an assistant's transcript or export
remember--key = Replaces the entry that has this key, and keeps its history
remember--replaces = The numbers of entries that the note makes out of date, such as 3,7
search = Find entries, or with no query list the newest
search--examples =
    tomc search staging port
    tomc search --all --category decision --from 2026-03-01
search--query = Words or a question
search--all = Search every notebook
search--regex = The query is a regular expression
search--category = Only entries of this category
search--tags = Entries must have all of these
search--archived = Only archived and replaced entries
search--limit = The most entries to show [default: 10]
search--format = `toon` is a compact table for a model
recall = Get what a notebook says about a question or a task
recall--examples =
    tomc recall "Which port does staging use?"
    tomc recall "Plan the migration" --name shop --budget 1000
recall--question = The question or the task. A notebook's name may stand before it
recall--task = The question, as an option; an argument then names the notebook
recall--budget = The most tokens to return [default: 4000]
read = Read an entry with its history, or a range such as 16-31
read--examples =
    tomc read 12
    tomc read database --name shop
revise = Correct, pin, archive or restore an entry
revise--examples =
    tomc revise 12 correct "Staging runs on port 7003."
    tomc revise 12 pin
revise--action = What to do
revise--replaces = In place of an action: the numbers of entries that this one makes out of date
revise--text = The corrected text; `-` reads stdin
revise--version = For a vault's page, the version that `tomc read` gave
wake = Read a whole notebook within a budget
wake--examples = tomc wake --budget 1000
wake--lines = Print the log alone, in so many lines
review = List conflicts, duplicates, broken links and stale notes
review--examples =
    tomc review
    tomc review --dismiss 5c1e9a07
review--notebook = The notebook [default: all that are not encrypted]
review--dismiss = Leave an item out from now on
review--snooze = Leave an item out for 30 days
review--reopen = Undo either
review--pin = Save a repeated instruction as a pinned note

## Notebooks

vault = Use a folder of Markdown and documents as a notebook
vault--examples = tomc vault add ~/Notes
vault_scan = Report what a folder holds; stores and changes nothing
vault_scan--examples = tomc vault scan ~/Notes
vault_scan--folder = The folder of notes and documents
vault_add = Index a folder in place, as a notebook
vault_add--examples = tomc vault add ~/Notes --name notes
vault_add--folder = { vault_scan--folder }
vault_add--name = The notebook's name [default: the folder's]
vault_add--base = The folder in it that TOMC writes to [default: Knowledge Base]
vault_move = Move or rename a page, and rewrite the links to it
vault_move--examples = tomc vault move "Retry policy" "Knowledge Base/Notes/Retries"
vault_move--page = The page's path or title
vault_move--to = A new name, a folder, or a path from the vault's top
vault_move--yes = Allow files outside TOMC's own folder to change
vault_move--name = The vault [default: the only one]
vault_adopt = Report on a folder, or copy chosen files of it into a vault's Sources
vault_adopt--examples =
    tomc vault adopt ~/Reading
    tomc vault adopt ~/Reading --copy papers intro.md --name notes
vault_adopt--folder = { vault_scan--folder }
vault_adopt--copy = The files and folders within it to copy; the originals stay
vault_adopt--name = The vault that gets the copies [default: the folder itself]
vault_plan = Outline a note from its sources, or check a draft for links and duplicates
vault_plan--examples =
    tomc vault plan "Queue paper" "Incident 12"
    tomc vault plan --draft "Jobs are retried three times."
vault_plan--sources = The paths or titles of the pages to write from
vault_plan--draft = The note as it stands; `-` reads stdin
vault_plan--name = { vault_move--name }
vault_query = Get exact rows or figures from a table, or from a folder of pages
vault_query--examples =
    tomc vault query costs.csv --where "date = 2026-03" --order -amount
    tomc vault query costs.csv --group-by "date month" --aggregate "sum amount"
vault_query--table = A CSV, TSV, workbook or JSON file, FILE#SHEET, or a folder
vault_query--filters = Such as "amount >= 100", "who contains li" or "paid is empty"; repeat it for more
vault_query--columns = The columns to show [default: all]
vault_query--aggregate = count, or sum, avg, min, max or distinct and a column; repeat it for more
vault_query--group_by = A column, or a column of dates and day, month or year
vault_query--order = The column to sort by; a minus before it descends
vault_query--dates = How to read a date such as 02/03/2026, if the table does not show it
vault_query--limit = The most rows, up to 1000 [default: 50]
vault_query--offset = The rows to skip
vault_query--name = { vault_move--name }
vault_demo = See what a vault can do, on a temporary sample
vault_demo--examples = tomc vault demo
vault_demo--keep = Keep the sample's folder
vault_remove = Drop a vault's index; its files stay
vault_remove--examples = tomc vault remove notes
vault_remove--notebook = The vault's name
vault_trash = List a vault's deleted pages
vault_trash--examples = tomc vault trash notes
vault_trash--notebook = { vault_remove--notebook }
list = List the notebooks, or count one's entries by category
list--examples =
    tomc list
    tomc list shop
list--notebook = The notebook whose categories to count
notebook = Rename, merge or share notebooks, or link one to a project
notebook--examples = tomc notebook rename shop store
notebook_rename = Give a notebook a new name; it keeps its project and its snapshots
notebook_rename--examples = tomc notebook rename shop store
notebook_rename--old = The notebook
notebook_rename--new = Its new name
notebook_rename--name = The notebook, in place of the first argument
notebook_merge = Move everything from one notebook into another, and delete the first
notebook_merge--examples = tomc notebook merge drafts shop
notebook_merge--from = The notebook that goes
notebook_merge--into = The notebook that stays
notebook_merge--name = { notebook_rename--name }
notebook_link = Make a notebook the one that a project uses
notebook_link--examples = tomc notebook link shop
notebook_link--linked = The notebook
notebook_link--folder = The project's folder [default: the current folder]
notebook_link--name = { notebook_rename--name }
notebook_link--new = Make the notebook, to part this project from one whose notes it shares
notebook_share = Keep a notebook in a folder that Git, Syncthing or Dropbox carries, or join one
notebook_share--examples =
    tomc notebook share shop docs/memory
    tomc notebook share personal ~/Dropbox/memory
    tomc notebook share shop --stop
notebook_share--shared = The notebook; a new name joins a folder that is shared already
notebook_share--folder = The folder, which is made if it is missing
notebook_share--name = { notebook_rename--name }
notebook_share--stop = Stop sharing; the notebook and the folder stay as they are
notebook_personal = Offer the notebook "personal" in every project, or stop that
notebook_personal--examples = tomc notebook personal on
notebook_personal--is_on = Whether to offer it
import = Take in another memory tool's notes, an export or a bundle
import--examples = tomc import memory.jsonl --name shop
import--path = A file or a folder of toon-memory, OptMem or the MCP memory server, dated lines, an export or a bundle; its kind is told from what it holds
import--encrypt = Encrypt the notebook before the notes are written to it
import--plain = Store the notes of an encrypted source as plain text
export = Write a notebook out, neither redacted nor encrypted
export--examples = tomc export shop --format markdown --output shop.md
export--format = JSON, the default, and TOON can be imported again
export--output = Write an owner-only file instead of printing
export--force = Replace a file that is already there
summarize = Write the summary that wake shows for a range such as 16-31
summarize--examples = tomc summarize 16-31 "We moved the orders to Postgres."
summarize--range = The first and last entry, as a wake or a write named them
summarize--summary = What those entries say, in short
encrypt = Encrypt a notebook, with its summaries and snapshots
encrypt--examples = tomc encrypt personal
encrypt--show_key = Print the recovery key again
decrypt = Undo a notebook's encryption
decrypt--examples = tomc decrypt personal

## Looking after TOMC

settings = Show the settings, or change some
settings--examples =
    tomc settings --read-transcripts on
    tomc settings
settings--enabled = Off pauses TOMC for every session
settings--save_contexts = Allow snapshots to be saved
settings--save_mcp_results = Save each result that an assistant asks for; needs --save-contexts too
settings--retention_days = How long snapshots are kept, 1 to 3650; older ones are deleted at once
settings--read_transcripts = Allow assistants' transcripts to be read without being given a path
settings--search_sessions = Keep an index of past sessions, and allow searching it; off deletes the index
settings--keep_pruned_sessions = Keep a session searchable when its transcript is deleted, as some assistants do after 30 days
settings--language = Of the command line, the window and the tray
settings--theme = Of the window
settings--handoff_shortcut = Have Ctrl+Alt+Shift+H copy the latest handoff, while the tray app runs
settings--prominence = How much the hooks offer of a project's notebook, and how eagerly they ask the assistant to save
settings--backup_hours = How often the tray app backs up; 0 for never
settings--resources = How hard embedding works in the background: a quarter of a core, half of the cores, or all
status = Show the settings, what is stored and the last preparation
status--examples = tomc status
skills = Give assistants the skills that teach them TOMC's workflows
skills--examples = tomc skills install
skills_install = Install the skills for every assistant that is found and takes them
skills_install--examples = tomc skills install
skills_package = Write each skill as a zip, to upload to a web assistant
skills_package--examples = tomc skills package ~/Downloads/tomc-skills
skills_package--folder = The folder for the zips
skills_instructions = Print a block for AGENTS.md, or for a web assistant's instructions
skills_instructions--examples = tomc skills instructions --prominence balanced
skills_instructions--prominence = How eagerly to use memory [default: the setting]
doctor = Check the database, the server and each assistant
doctor--examples = tomc doctor
doctor--public_url = In place of that, try this public address as a web assistant would
upgrade = Install the newest release, also while assistants are running
upgrade--examples = tomc upgrade
upgrade--from = A mirror of the release's files, to use from now on [default: where TOMC was installed from]
model = Show, install or remove the models for meaning, speech and pictures
model--examples = tomc model install
model_install = Download a model, and start to use it
model_install--examples = tomc model install multilingual
model_install--model = For search by meaning, english (91 MB) or multilingual, which has Chinese (480 MB). For recordings, speech (293 MB), speech-tiny (154 MB) or speech-small (970 MB). pictures is 1.5 GB
model_install--from = A mirror of Hugging Face, or a folder that holds the model's files
model_embed = Embed all that is waiting now, on every core
model_embed--examples = tomc model embed
model_remove = Delete a model and what it has made; your notes and files stay
model_remove--model = Which one [default: the one for search by meaning]
model_remove--examples = tomc model remove
jobs = List, cancel or retry background indexing and embedding
jobs--examples = tomc jobs
jobs_retry = Restart jobs that were cancelled or have failed
jobs_retry--examples = tomc jobs retry
jobs_retry--id = The job's number [default: all]
jobs_cancel = Stop jobs until they are retried; what they have done is kept
jobs_cancel--examples = tomc jobs cancel 3
jobs_cancel--id = { jobs_retry--id }
stats = Estimate how much context has been spared
stats--examples = tomc stats --period 7d
stats--period = In UTC days
backup = Keep a compressed copy of the database
backup--examples =
    tomc backup
    tomc backup --list
backup--watch = Go on, and make another every so many minutes if anything has changed
backup--keep = How many of the newest to keep [default: 10]
backup--list = Only list the backups
restore = Go back to a backup, keeping what it replaces
restore--examples = tomc restore memory.sqlite3.gz
restore--file = A backup, as `tomc backup --list` names it; it is verified first

## Deleting

forget-entry = Delete an entry and its earlier wordings for good
forget-entry--examples = tomc forget-entry 12 --yes
forget-entry--entry = A number for one entry, a key for its whole history, or a vault page's path or title
forget = Delete a notebook and its snapshots for good
forget--examples = tomc forget drafts --yes
forget--notebook = The notebook
erase-all = Delete every notebook, snapshot, session, statistic and backup
erase-all--examples = tomc erase-all --yes

## For other programs

serve = Serve the tools over HTTP, or manage the keys for that
serve--examples = tomc serve --port 8662
serve--port = 0 takes any free one
serve--host = The address to listen on; 0.0.0.0 lets other computers in
serve--allow_host = A host name by which clients reach the server, or its proxy
serve_keys = List the keys, without showing them
serve_keys--examples = tomc serve keys
serve_add-key = Make a key for one client, and print it
serve_add-key--examples = tomc serve add-key laptop
serve_add-key--name = The key's name
serve_revoke-key = Delete a key, also for a server that is running
serve_revoke-key--examples = tomc serve revoke-key laptop
serve_revoke-key--name = { serve_add-key--name }
serve--public_url = The HTTPS address of your tunnel or proxy, at which web assistants can sign in
serve_add-key--scopes = What it may do [default: read,write]
serve_add-key--notebooks = The only notebooks that it may use [default: all]
serve_install = Keep the server running as your own service, from each login
serve_install--examples = tomc serve install --public-url https://memory.example.com
serve_install--port = The port to listen on
serve_install--host = { serve--host }
serve_install--allow_host = { serve--allow_host }
serve_install--public_url = { serve--public_url }
serve_uninstall = Stop that service, and remove it
serve_uninstall--examples = tomc serve uninstall
auth = Let web assistants such as claude.ai and ChatGPT in, or shut them out
auth--examples = tomc auth pair
auth_pair = Get the code to type in after you add your server's /mcp address to a web assistant
auth_pair--examples = tomc auth pair
auth_sessions = List the web assistants that are connected
auth_sessions--examples = tomc auth sessions
auth_revoke = End a web assistant's access at once
auth_revoke--examples = tomc auth revoke 3fa1c09e
auth_revoke--id = An id from `tomc auth sessions`
auth_revoke--all = End them all
mcp = Serve MCP on stdin and stdout
mcp--examples = tomc mcp --tools core
hook = Register a session from an assistant's hook event on stdin
hook--examples = tomc hook --client codex
hook--client = claude-code, codex, gemini or cursor; by default, told from the event
hook--memory_path = { tomc--store }
completions = Print a completion script for a shell
completions--examples = tomc completions fish > ~/.config/fish/completions/tomc.fish
completions--shell = The shell
