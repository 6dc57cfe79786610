// Generated from the operations in crates/ops by `make generate`.

export type Activity = { total: ActivityGroup,
/**
 * The oldest day comes first, and days of no use are included.
 */
days: Array<ActivityGroup>,
/**
 * In each of these lists, the group with the most tokens comes first.
 */
by_client: Array<ActivityGroup>, by_model: Array<ActivityGroup>, by_project: Array<ActivityGroup>,
/**
 * How many transcripts are not in the index yet.
 */
waiting: number, };

export type ActivityGroup = {
/**
 * It is empty for a model or a project that is not known.
 */
name: string,
/**
 * A subagent adds its tokens, and is no session of its own.
 */
sessions: number,
/**
 * These do not include the cached tokens.
 */
input_tokens: number, cached_tokens: number, output_tokens: number, };

export type AddKey = { name: string,
/**
 * By default it may read and write.
 */
scopes?: Array<Right>,
/**
 * By default it may use them all.
 */
notebooks?: Array<string>, };

export type AddVault = { folder: string,
/**
 * By default the folder's.
 */
name?: string,
/**
 * The folder in it that TOMC writes to from now on.
 */
base?: string, };

export type AddedVault = { name: string, folder: string, pages: number, problems: number, };

export type AdoptFolder = { folder: string,
/**
 * Files and folders within it. With none, the folder is only reported on.
 */
copy?: Array<string>,
/**
 * The vault that gets the copies. By default it is the folder itself.
 */
name?: string, reason?: string, };

export type Adoption = {
/**
 * These two are a report's. `files` has the first of those that could be copied.
 */
scan: Scan | null, files: Array<string>,
/**
 * The paths of the new sources.
 */
copied: Array<string>,
/**
 * How many of the chosen files were among the sources already.
 */
already_there: number, };

export type ApiKey = { name: string, path: string, created: string | null, rights: Rights, };

export type ApiKeys = { keys: Array<ApiKey>, };

export type BackUp = {
/**
 * How many of the newest to keep.
 */
keep?: number, };

export type Backup = { path: string, created: string, bytes: number, kind: BackupKind, };

export type BackupContents = { notebooks: number, entries: number, snapshots: number, };

export type BackupKind = "requested" | "scheduled" | "replaced" | "safety_copy";

export type BackupList = {
/**
 * Newest first.
 */
backups: Array<Backup>,
/**
 * The automatic daily copy, which can be restored like a backup.
 */
safety_copy: Backup | null, };

export type Block = { first: number, last: number,
/**
 * Its summary, an excerpt if it has none, or the one entry that it is.
 */
text: string,
/**
 * Whether the block still needs a summary. Until it has one, `text` is an excerpt.
 */
is_due: boolean, };

export type Blocks = { blocks: Array<Block>, };

export type BundleRecognition = {
/**
 * It has a bundle's files. They may yet turn out to be damaged.
 */
is_bundle: boolean, };

export type CancelInstall = Record<symbol, never>;

export type CancelJobs = {
/**
 * By default every job that is waiting or running.
 */
id?: number, };

export type CatchUp = {
/**
 * A span such as `7d`, `36h` or `2w`, or a day as YYYY-MM-DD.
 */
since?: string,
/**
 * Every project.
 */
all?: boolean, budget?: number, };

export type Categories = {
/**
 * With how many current entries each has, the largest first.
 */
categories: Array<[string, number]>, };

export type ChangeSettings = { enabled?: boolean, save_contexts?: boolean, save_mcp_results?: boolean, retention_days?: number, read_transcripts?: boolean, search_sessions?: boolean, keep_pruned_sessions?: boolean, language?: LanguageChoice, theme?: Theme, handoff_shortcut?: boolean, prominence?: Prominence, backup_hours?: number, resources?: Resources, };

export type Check = { kind: CheckKind, verdict: Verdict, message: string, fix: string | null, };

export type CheckKind = "database" | "lost_database" | "permissions" | "paused" | "reading_off" | "searching_off" | "server" | "hook_fault" | "tesseract" | "unreadable_settings" | "missing_program" | "other_program" | "other_database" | "disabled" | "twice" | "partial_hooks" | "outdated_hooks";

export type CheckPublicUrl = { url: string, };

export type CheckedUrl = {
/**
 * The address to give to an assistant.
 */
mcp_url: string, };

export type ClientState = {
/**
 * The client's id.
 */
host: string,
/**
 * The client's name for people.
 */
client: string,
/**
 * The client is on this computer.
 */
found: boolean,
/**
 * The client's settings name TOMC.
 */
configured: boolean, has_plugin: boolean,
/**
 * Whether TOMC's hooks are installed. It is null for a client that cannot have any.
 */
hooks: boolean | null,
/**
 * When the client last started the server, within the retention period.
 */
last_connected: string | null,
/**
 * When the client last ran a hook, within the retention period.
 */
last_hook: string | null, problems: Array<Check>,
/**
 * Setting the client up again mends a problem.
 */
can_repair: boolean, };

export type Clients = { clients: Array<ClientState>, };

export type Code = "invalid_argument" | "not_found" | "too_large" | "not_text" | "malformed_history" | "not_a_transcript" | "no_messages" | "budget_too_small" | "confirmation_required" | "saving_disabled" | "reading_disabled" | "paused" | "already_exists" | "folder_in_use" | "invalid_bundle" | "tampered_bundle" | "file_unusable" | "invalid_settings" | "database_busy" | "database_damaged" | "database_deleted" | "database_newer" | "database_unusable" | "page_changed" | "key_unavailable" | "model_unavailable" | "unauthorized" | "forbidden" | "timed_out" | "busy" | "invalid_backup" | "clipboard_unavailable" | "cannot_start" | "internal";

export type Context = { task: string, memory: string,
/**
 * Where the rest of a text that did not fit starts, in characters.
 */
next_offset: number | null, id: string, title: string,
/**
 * The assistant or door that asked for it.
 */
client: string | null,
/**
 * Given if the client is a part of TOMC.
 */
own_client?: OwnClient, session_id: string | null, notebook_name: string | null, input_tokens: number, output_tokens: number, created: string, expires: string, };

export type ContextRecord = { status: RecordStatus, id: string | null, };

export type Contexts = { contexts: Array<SnapshotCard>, total: number, };

export type ContinueIn = { handoff: WriteHandoff, client: string,
/**
 * Whether the assistant gets a terminal window of its own. If not, it runs in the caller's
 * terminal, and the call returns when it ends.
 */
in_new_window: boolean, };

export type DateOrder = "dmy" | "mdy" | "ymd";

export type DeleteContext = { context_id: string, };

export type Deleted = { notebooks: number, entries: number, contexts: number, sessions: number, preparations: number,
/**
 * How many entries of a deleted entry's history remain.
 */
history_remains: number,
/**
 * How many older entries have a value that the deleted one had changed. Those values stay out of date.
 */
outdated_remain: number,
/**
 * The backups that are left, which may hold it.
 */
backups_remain: number,
/**
 * Another process was reading, so the bytes go when the database is next opened.
 */
bytes_remain: boolean, };

export type DeliveryMode = "full" | "delta" | "unchanged";

export type DeliveryReceipt = { id: string, mode: DeliveryMode, };

export type DemoStep = { title: string,
/**
 * The command that does the same.
 */
command: string, summary: string, body: string, };

export type Demonstration = { task: string, days: number, messages: number, context_reduction: Reduction, values: Array<LatestValue>, memory: string, };

export type Details = {
/**
 * The method is `raw` if the whole history fits, and otherwise `selected`.
 */
method: string, lines: number, kept_lines: number, records: number, nothing_matches: boolean, hit_char_cap: boolean, rankings: Array<Ranking>, };

export type Diagnosis = {
/**
 * No check has failed.
 */
healthy: boolean,
/**
 * The checks of TOMC itself. Each client has its own problems.
 */
checks: Array<Check>, clients: Array<ClientState>, };

export type Download = { model: ModelChoice, bytes: number, arrived: number, };

export type Draft = { handoff: WriteHandoff | null, };

export type EmbedWaiting = Record<symbol, never>;

export type Encryption = { name: string, encrypted: boolean,
/**
 * Given when the key is made, or asked for.
 */
recovery_key: string | null,
/**
 * Backups that could not be rewritten, and may hold the notebook as plain text.
 */
plain_backups: Array<string>, bytes_remain: boolean, };

export type EntryCard = {
/**
 * Given when several notebooks were searched.
 */
notebook?: string, id: number, date: string, status: EntryStatus,
/**
 * The entry that has, or may have, replaced it or one of its values.
 */
replaced_by?: number, key?: string, category?: string, tags?: Array<string>, file?: string,
/**
 * For a vault's page: its title, and the heading, page or sheet within it.
 */
title?: string, heading?: string, speaker?: string,
/**
 * A part of a long one, with an ellipsis at each cut.
 */
text: string, pinned: boolean,
/**
 * The key whose value is in question, for a note that was not superseded as a whole.
 */
changed?: string, };

export type EntryStatus = "current" | "archived" | "uncertain" | "outdated" | "superseded";

export type EraseAllMemory = {
/**
 * Exactly `ERASE ALL`.
 */
confirm: string, };

export type ExcludeProject = {
/**
 * An absolute path. Everything below it is meant too.
 */
folder?: string, excluded: boolean, };

export type ExportContext = { context_id: string,
/**
 * A name that ends in `.zip` gives a zip, and any other a folder.
 */
path: string,
/**
 * Whether a bundle that is already there may be replaced.
 */
replace: boolean, };

export type ExportFormat = "json" | "toon" | "markdown";

export type ExportNotes = {
/**
 * By default it follows the path's ending, or is JSON.
 */
format?: ExportFormat,
/**
 * With none, the text is the result.
 */
path?: string, replace?: boolean, name?: string, };

export type ExportReport = { name: string, entries: number, text: string | null, };

export type Exported = { path: string, };

export type Failure = { code: Code,
/**
 * What happened.
 */
message: string,
/**
 * What to do next.
 */
fix: string, };

export type FindContexts = { query: string, };

export type ForgetEntry = {
/**
 * A number for one entry, or a key for its whole history.
 */
entry: string, name?: string, };

export type ForgetMemory = { name: string, };

export type ForgetSession = {
/**
 * The session's id, or enough of its start to tell it from the others.
 */
session: string, };

export type GetActivity = {
/**
 * How many days it covers, today included. They are those of the user's own time zone.
 */
days: number, };

export type GetContext = { context_id: string, offset?: number, };

export type GetDraft = { source: Source, };

export type GetInstallLink = { client: string, };

export type GetInstructions = {
/**
 * By default it is the setting.
 */
prominence?: Prominence, };

export type GetMeaning = Record<symbol, never>;

export type GetMediaModels = Record<symbol, never>;

export type GetPageAbilities = {
/**
 * The vault.
 */
name: string, path: string, };

export type GetSettings = Record<symbol, never>;

export type GetStatus = Record<symbol, never>;

export type GetThumbnail = { name: string, id: number, };

export type GetUsageByDay = {
/**
 * How many days the lists cover, today included.
 */
days: number, };

export type GetUsageStats = {
/**
 * In UTC days.
 */
period?: Period, };

export type GrantCard = { id: string,
/**
 * The client has chosen this name itself.
 */
client: string,
/**
 * The host that its code went to.
 */
host: string, rights: Rights, created: string,
/**
 * When it last got a token, which it does every hour while it is in use.
 */
refreshed: string, };

export type Grants = { grants: Array<GrantCard>, };

export type HandedSession = { host: string, id: string | null, folder: string | null, last_active: string, user_turns: number, assistant_turns: number, };

export type Handoff = { prompt: string, tokens: number, context_id: string | null, session: HandedSession | null, };

export type ImportContext = { path: string, };

export type ImportNotes = { path: string,
/**
 * Opens an encrypted toon-memory store.
 */
toon_key?: string,
/**
 * Whether to encrypt the notebook. An encrypted store needs an answer, unless the notebook is encrypted already.
 */
encrypted?: boolean, name?: string, };

export type ImportReport = { format: string,
/**
 * Nothing for a bundle, which is a snapshot.
 */
name: string | null, added: number, added_summaries: number, already_here: number, skipped: number,
/**
 * What was skipped and why, and what is uncertain.
 */
remarks: Array<string>,
/**
 * Given if the import encrypted its notebook with a key that has just been made.
 */
recovery_key?: string, };

export type Imported = {
/**
 * This is false when the same snapshot was already here.
 */
imported: boolean, id: string, title: string,
/**
 * The assistant or door that asked for it.
 */
client: string | null,
/**
 * Given if the client is a part of TOMC.
 */
own_client?: OwnClient, session_id: string | null, notebook_name: string | null, input_tokens: number, output_tokens: number, created: string, expires: string, };

export type IndexSessions = Record<symbol, never>;

export type IndexSize = { sessions: number,
/**
 * How many transcripts could not be read.
 */
unreadable: number, };

export type InspectBackup = { path: string, };

export type InstallLink = { link: string, };

export type InstallMediaModel = { model: MediaModel,
/**
 * A mirror of Hugging Face, or a folder that holds the model's files.
 */
from?: string, };

export type InstallModel = { model: ModelChoice,
/**
 * A mirror of Hugging Face, or a folder that holds the model's files.
 */
from?: string, };

export type InstallService = { port?: number, host?: string, allow_hosts?: Array<string>, public_url?: string, };

export type InstallSkills = Record<symbol, never>;

export type Instructions = { text: string, };

export type JobList = {
/**
 * The jobs that are not done, the most urgent first.
 */
jobs: Array<ListedJob>, };

export type JobState = "waiting" | "running" | "cancelled" | "failed";

export type KeepDraft = { handoff: WriteHandoff, };

export type KeptLine = { place: number, why: Why, };

export type LanguageChoice = "system" | "en" | "zh";

export type LastPreparation = { at: string, client: string, method: string, input_tokens: number, output_tokens: number,
/**
 * Negative when more went out than came in.
 */
reduced_tokens: number, percent: number, };

export type LatestValue = { key: string, value: string,
/**
 * The label of the line that the value comes from.
 */
line: string,
/**
 * What that line says.
 */
quote: string,
/**
 * The values before it, oldest first.
 */
replaced: Array<string>, };

export type Launcher = {
/**
 * The client's id.
 */
host: string,
/**
 * The client's name for people.
 */
client: string, is_installed: boolean, };

export type Launchers = { launchers: Array<Launcher>, };

export type LeftOut = {
/**
 * How many sessions this call has deleted from the index.
 */
deleted: number,
/**
 * A resumed chat still has some of their turns.
 */
has_copies: boolean,
/**
 * The folders of the excluded projects.
 */
excluded: Array<string>, };

export type LinkNotebook = { name: string, folder: string, create?: boolean, };

export type ListBackups = Record<symbol, never>;

export type ListBlocks = { range?: string, name?: string, };

export type ListCategories = { name?: string, };

export type ListClients = {
/**
 * A project whose own settings count too.
 */
folder?: string, };

export type ListContexts = {
/**
 * 100 by default.
 */
limit?: number, };

export type ListFormat = "text" | "toon";

export type ListGrants = Record<symbol, never>;

export type ListJobs = Record<symbol, never>;

export type ListKeys = Record<symbol, never>;

export type ListLaunchers = Record<symbol, never>;

export type ListMemories = Record<symbol, never>;

export type ListReview = { name: string, };

export type ListSessions = {
/**
 * Whether to look on disk, whatever the read-transcripts switch says.
 */
from_disk?: boolean, };

export type ListTables = { name: string, };

export type ListTrash = { name: string, };

export type ListedJob = { id: number,
/**
 * `indexing`, `session-indexing`, `extraction`, `embedding` or `media`.
 */
kind: string,
/**
 * The vault that it works on. Embedding is for all notebooks.
 */
notebook: string | null, state: JobState,
/**
 * How many of `total` files or entries it has done. Both are 0 until it has begun.
 */
done: number, total: number,
/**
 * Why it failed.
 */
cause: string | null, };

export type MakeHandoff = {
/**
 * `latest` in this project, an assistant such as `codex`, a session's id, or its subject.
 */
session?: string,
/**
 * Or a snapshot.
 */
context_id?: string,
/**
 * What comes next, to add its evidence.
 */
task?: string, };

export type MakeSafetyCopy = Record<symbol, never>;

export type Meaning = { model: ModelChoice | null,
/**
 * The model is on, and its files are there.
 */
is_ready: boolean, embedded: number, waiting: number, is_embedding: boolean, downloads: Array<Download>,
/**
 * The model that this process is downloading.
 */
installing?: ModelChoice, };

export type MediaDownload = { model: MediaModel, bytes: number, arrived: number, };

export type MediaModel = "speech-tiny" | "speech" | "speech-small" | "pictures";

export type MediaModels = { installed: Array<MediaModel>,
/**
 * The model that this process is downloading.
 */
installing: MediaModel | null, downloads: Array<MediaDownload>, has_ffmpeg: boolean, };

export type MergeNotebooks = { from: string, into: string, };

export type ModelChoice = "english" | "multilingual";

export type MovePage = { page: string,
/**
 * A path from the vault's root, a folder, or a new name within the page's own folder.
 */
to: string,
/**
 * The user allows files outside TOMC's own folder to change.
 */
outside?: boolean, reason?: string,
/**
 * The vault, unless there is only one.
 */
name?: string, };

export type Moved = { path: string, links: number,
/**
 * The files in which those links were rewritten.
 */
rewritten: Array<string>, };

export type NamedUsage = { name: string,
/**
 * Given if the client is a part of TOMC.
 */
own_client?: OwnClient, preparations: number, input_tokens: number, output_tokens: number,
/**
 * Negative when more went out than came in.
 */
reduced_tokens: number, percent: number, };

export type NewKey = { key: string, path: string, };

export type NotePlan = { sources: Array<PlannedSource>,
/**
 * A note to fill in, which cites the sources.
 */
outline: string | null,
/**
 * Links to the pages that are like the sources or the draft.
 */
links: Array<string>,
/**
 * Links to the pages that say nearly what the draft does.
 */
duplicates: Array<string>, };

export type Notebook = { name: string, entries: number, created: string, updated: string, encrypted: boolean,
/**
 * The Git folder of the repository whose notebook it is, or the folder of a project without Git.
 */
project: string | null,
/**
 * These three are a vault's. The base is the folder in it that TOMC writes to.
 */
base: string | null, folder: string | null, offline: boolean,
/**
 * The folder that it is shared in.
 */
shared: string | null,
/**
 * Only the notebook `personal` has this: whether it is offered in every project.
 */
everywhere: boolean | null, };

export type Notebooks = { memories: Array<Notebook>, total: number, };

export type OfferPersonal = { is_on: boolean, };

export type Organised = { name: string, };

export type OwnClient = "command_line" | "window";

export type OwnSession = { host: string, id: string, paused: boolean, };

export type PackageSkills = { folder: string, };

export type PageAbilities = { can_delete: boolean,
/**
 * It can be pinned and archived, and those can be undone.
 */
can_mark: boolean, can_correct: boolean, can_move: boolean,
/**
 * The page that each link leads to, or null for a link that leads to none.
 */
link_targets: { [key in string]: string | null }, };

export type PageFacts = { path: string, title: string,
/**
 * What an edit must give, to show that it has seen the page as it is.
 */
version: string | null, properties: Array<string>, outline: Array<string>, links: Array<string>, backlinks: Array<string>, };

export type Pairing = { code: string, expires: string, };

export type PasteHistory = { text: string, };

export type Pasted = { source: Source, };

export type PauseSession = {
/**
 * The session's id, or enough of its start to tell it from the others.
 */
id: string,
/**
 * The client is needed only when two clients use the same id.
 */
host?: string, paused: boolean, };

export type Period = "all" | "today" | "7d";

export type PlanNote = {
/**
 * Pages to write it from.
 */
sources?: Array<string>, draft?: string, name?: string, };

export type PlannedSource = { link: string, opening: string, headings: Array<string>,
/**
 * Links to the pages that cite it already.
 */
cited_by: Array<string>, };

export type Preparation = { status: PreparationStatus,
/**
 * The prepared text.
 */
memory: string,
/**
 * The result as a message list, when that was asked for.
 */
messages?: unknown[], budget: number | null, max_chars: number | null, delivery: DeliveryReceipt | null, context_reduction: Reduction | null, context_record: ContextRecord, details: Details | null, };

export type PreparationStatus = "prepared" | "paused";

export type Prepare = { input: Source, task: string, budget?: number, max_chars?: number, save: boolean,
/**
 * Also gives the result as messages to send in place of the history.
 */
as_messages: boolean, };

export type PrepareContext = {
/**
 * Plain text, or a JSON string of messages with role, content and optional name and time.
 */
history: string,
/**
 * In the history's words and language.
 */
task: string,
/**
 * Most tokens; 2000 is usual.
 */
budget?: number,
/**
 * For changes only, while that delivery is in context.
 */
since_delivery_id?: string, };

export type Preview = {
/**
 * The handoff's own lines, in order.
 */
rows: Array<PreviewRow>,
/**
 * The lines of the source that were kept, in the order of their places.
 */
kept: Array<KeptLine>, source_lines: number, sizes: Reduction,
/**
 * The task that was used, if the source is prepared for one.
 */
task: string | null,
/**
 * How many pinned lines the budget had no room for.
 */
unfitted_pins: number,
/**
 * Names the parts of a document that were not read.
 */
unread: string | null, };

export type PreviewHandoff = { handoff: WriteHandoff, };

export type PreviewRow = { text: string,
/**
 * Pinning or removing the row acts on these ids. A row of the prompt's own words has none.
 */
ids: Array<string>,
/**
 * The first line of the source that the row comes from.
 */
place: number | null, why: Why | null, is_record: boolean,
/**
 * The values that a record replaced, oldest first.
 */
replaced: Array<ReplacedValue>, };

export type Prominence = "off" | "light" | "balanced" | "maximal";

export type QueryTable = {
/**
 * A file, file#sheet or folder.
 */
table: string,
/**
 * Like `amount >= 100`, `date = 2026-03`, `who contains li`, `paid is empty`.
 */
where?: Array<string>, columns?: Array<string>,
/**
 * `count`, or sum, avg, min, max or distinct and a column.
 */
aggregate?: Array<string>,
/**
 * A column, or `date month`.
 */
group_by?: Array<string>,
/**
 * `-amount` descends.
 */
order?: Array<string>, dates?: DateOrder, limit?: number, offset?: number, name?: string, };

export type QuotedPassage = { turn: number,
/**
 * A command is `succeeded`, `failed`, `declined`, or `ran` if its outcome is not known.
 */
kind: "title" | "user" | "assistant" | "plan" | "summary" | "report" | "ran" | "succeeded" | "failed" | "declined" | "error" | "edited", text: string, };

export type Ranking = "words" | "meaning";

export type ReadMemory = {
/**
 * A number, key or page, or a range like 16-31.
 */
entry: string, offset?: number, name?: string, };

export type ReadSession = { session: string, turn?: number, budget?: number, };

export type ReadSource = { source: Source, offset: number, limit: number, };

export type Reading = { name: string, entry: EntryCard | null, next_offset: number | null,
/**
 * The other entries that have had its key or its values, newest first.
 */
history: Array<EntryCard>, page: PageFacts | null,
/**
 * A range's lines.
 */
memory: string | null, };

export type RecallMemory = {
/**
 * Notebook, if not the project's.
 */
name?: string,
/**
 * In the history's words and language.
 */
task: string,
/**
 * Most tokens; 2000 is usual.
 */
budget?: number,
/**
 * For changes only, while that delivery is in context.
 */
since_delivery_id?: string, };

export type RecentWork = {
/**
 * The oldest session comes first.
 */
sessions: Array<SessionHit>,
/**
 * How many sessions of that time had no room.
 */
left_out: number, };

export type RecogniseBundle = { path: string, };

export type RecordStatus = "saved" | "disabled" | "failed";

export type Reduction = { input_tokens: number, output_tokens: number,
/**
 * Negative when more went out than came in.
 */
reduced_tokens: number, percent: number, };

export type RememberFile = { path: string,
/**
 * The file's text, where the door has already read it from a pipe.
 */
text?: string, key?: string, replaces?: Array<number>, reason?: string,
/**
 * decision, bug…; in a vault also source, evidence, person.
 */
category?: string, tags?: Array<string>,
/**
 * A file it is about.
 */
file?: string, name?: string, };

export type RememberFromSession = { session: string, content: string, };

export type RememberHandoff = { handoff: WriteHandoff, name: string, };

export type RememberMemory = {
/**
 * The note, or a JSON string of messages.
 */
content: string,
/**
 * A short name, or a vault page's title. Reusing one replaces the entry.
 */
key?: string,
/**
 * Entries that it makes out of date.
 */
replaces?: Array<number>,
/**
 * For a vault's log.
 */
reason?: string,
/**
 * decision, bug…; in a vault also source, evidence, person.
 */
category?: string, tags?: Array<string>,
/**
 * A file it is about.
 */
file?: string, name?: string, };

export type RememberStatus = "saved" | "already_saved" | "paused";

export type Remembered = { status: RememberStatus, name: string, added_entries: number,
/**
 * The number of the last one.
 */
id: number | null,
/**
 * In a vault: the page, and others that it might link to.
 */
path: string | null, links: Array<string>,
/**
 * The entry that had its key.
 */
supersedes: number | null,
/**
 * Entries with a value that it seems to change.
 */
replaces: Array<Replaced>,
/**
 * Other entries that it may bear on, and those with similar keys.
 */
related: Array<Replaced>,
/**
 * The entries that the call said it replaces.
 */
replaced: Array<number>,
/**
 * A range that `summarize_memory` should be given a summary of.
 */
summary_due: string | null,
/**
 * The note looks as if it holds a secret.
 */
has_secret: boolean, };

export type RemoveMediaModel = { model: MediaModel, };

export type RemoveModel = Record<symbol, never>;

export type RemoveVault = { name: string, };

export type RenameContext = { context_id: string, title: string, };

export type RenameNotebook = { name: string, new_name: string, };

export type Replaced = { id: number,
/**
 * What it said: a key and its value, or its first words.
 */
said: string, };

export type ReplacedValue = { value: string, place: number, };

export type Resources = "quiet" | "normal" | "performance";

export type RestoreBackup = { path: string, };

export type Restored = { notebooks: number,
/**
 * A backup of what was there before.
 */
replaced: string, };

export type Results = { results: Array<EntryCard>, next_offset: number | null,
/**
 * Empty for a list or a regex, which are not ranked.
 */
rankings: Array<Ranking>,
/**
 * The encrypted notebooks that could not be searched.
 */
locked: Array<string>, };

export type ResumeSession = {
/**
 * The session's id, or enough of its start to tell it from the others.
 */
id: string,
/**
 * The client is needed only when two clients use the same id.
 */
host?: string,
/**
 * Whether to run the assistant in the caller's terminal until it ends. If not, the reply only
 * gives the command.
 */
in_this_terminal: boolean, };

export type ResumedSession = {
/**
 * The shell command that continues the session, if its assistant has one.
 */
command: string | null, id: string,
/**
 * The client's id.
 */
host: string,
/**
 * The client's name for people.
 */
client: string,
/**
 * The title is set when the transcript was found, so that the session can be handed off.
 */
title: string | null, folder: string | null, project: string | null, state: SessionState,
/**
 * When it reached its limit, while that is its state.
 */
limited_at: string | null, paused: boolean,
/**
 * Whether this is an MCP connection, which may serve several chats.
 */
is_connection: boolean, has_hook: boolean, first_seen: string | null, last_seen: string, usage: Usage, };

export type RetryJobs = {
/**
 * By default every such job.
 */
id?: number, };

export type Review = { items: Array<ReviewItem>, total: number, next_offset: number | null, };

export type ReviewItem = { kind: ReviewItemKind,
/**
 * A page's path or an entry's number, or how many sessions repeat an instruction.
 */
entry: string,
/**
 * The other page or entry, the link, the cause, or the instruction.
 */
other: string,
/**
 * The values in question, or the entry's first words.
 */
detail: string, id: string, notebook: string, };

export type ReviewItemKind = "unreadable" | "broken_supersession" | "conflict" | "repeated_instruction" | "broken_link" | "near_duplicate" | "uncited_source" | "stale";

export type ReviewMemory = { item?: string, action?: Triage, offset?: number, name?: string, };

export type ReviseMemory = {
/**
 * An entry's number or key.
 */
entry: string, action?: Revision, content?: string,
/**
 * Alone: entries that this one makes out of date.
 */
replaces?: Array<number>,
/**
 * A vault page's, from read_memory.
 */
version?: string,
/**
 * The new path or name, for move.
 */
to?: string, reason?: string,
/**
 * decision, bug…; in a vault also source, evidence, person.
 */
category?: string, tags?: Array<string>,
/**
 * A file it is about.
 */
file?: string, name?: string, };

export type Revised = { name: string,
/**
 * A correction has a new number.
 */
id: number | null,
/**
 * In a vault.
 */
path: string | null, };

export type Revision = "correct" | "supersede" | "pin" | "unpin" | "archive" | "restore" | "move";

export type RevokeGrants = { id: string | null, };

export type RevokeKey = { name: string, };

export type Revoked = { revoked: number, };

export type Right = "read" | "write" | "delete" | "sessions";

export type Rights = { scopes: Array<Right>,
/**
 * If this is not empty, the holder may use only these notebooks, and no snapshot.
 */
notebooks: Array<string>, };

export type RunDoctor = {
/**
 * A project whose own settings count too.
 */
folder?: string, };

export type RunJobs = Record<symbol, never>;

export type SampleLanguage = "en" | "zh";

export type SaveHandoff = { handoff: WriteHandoff, path: string, };

export type SaveSnapshot = { handoff: WriteHandoff, };

export type Scan = { notes: number, documents: number, images: number,
/**
 * Of kinds that are not read.
 */
other_files: number, symbolic_links: number, bytes: number, links: number, tags: number,
/**
 * How many files each top folder has.
 */
folders: { [key in string]: number }, problems: Array<string>, };

export type ScanVault = { folder: string, };

export type SearchMemory = {
/**
 * Words or a question; omit to list.
 */
query?: string, regex?: boolean,
/**
 * Search every notebook.
 */
all?: boolean, category?: string, tags?: Array<string>,
/**
 * YYYY-MM-DD
 */
from?: string, to?: string,
/**
 * Only archived or replaced.
 */
archived?: boolean, limit?: number, offset?: number, format?: ListFormat, name?: string, };

export type SearchSessions = {
/**
 * A question or a pasted error; omit for the newest.
 */
query?: string,
/**
 * A file that they changed.
 */
file?: string, client?: string,
/**
 * YYYY-MM-DD
 */
from?: string, to?: string,
/**
 * Every project.
 */
all?: boolean, budget?: number, offset?: number, };

export type ServiceFile = { path: string, };

export type SessionCard = { id: string,
/**
 * The client's id.
 */
host: string,
/**
 * The client's name for people.
 */
client: string,
/**
 * The title is set when the transcript was found, so that the session can be handed off.
 */
title: string | null, folder: string | null, project: string | null, state: SessionState,
/**
 * When it reached its limit, while that is its state.
 */
limited_at: string | null, paused: boolean,
/**
 * Whether this is an MCP connection, which may serve several chats.
 */
is_connection: boolean, has_hook: boolean, first_seen: string | null, last_seen: string, usage: Usage, };

export type SessionHit = {
/**
 * The assistant's own id for the session.
 */
session: string,
/**
 * The client's id.
 */
client: string, project: string | null,
/**
 * The day on which it was last active.
 */
date: string, title: string, turns: number,
/**
 * The turn that matches best, or that was asked for.
 */
turn: number | null,
/**
 * Some of the files that it changed, and that have been changed or deleted since.
 */
changed_since: Array<string>, passages: Array<QuotedPassage>, };

export type SessionResults = { results: Array<SessionHit>, next_offset: number | null,
/**
 * No session fits the query closely.
 */
is_loose: boolean,
/**
 * How many transcripts are not in the index yet.
 */
waiting: number, };

export type SessionState = "limited" | "active" | "idle" | "ended";

export type Sessions = { sessions: Array<SessionCard>,
/**
 * How many of the sessions are active.
 */
active: number,
/**
 * The transcripts that could not be read.
 */
unreadable: Array<Unreadable>, };

export type SetEncryption = { encrypted: boolean,
/**
 * Gives the recovery key again.
 */
show_key?: boolean, name?: string, };

export type SetUpClient = {
/**
 * A client's id, or `all` for each one that is found.
 */
client: string,
/**
 * Unless this is set, the changes are only shown.
 */
write: boolean,
/**
 * Whether to add the hooks as well as the server.
 */
hooks: boolean,
/**
 * Whether to add the skills, which tell the assistant when and how to use TOMC.
 */
skill?: boolean,
/**
 * Whether to take TOMC out, rather than add it.
 */
remove: boolean,
/**
 * Another settings file than the client's usual one.
 */
config?: string,
/**
 * The address of a `tomc serve`, for the client to use in place of starting its own server.
 */
mcp_url?: string, };

export type Settings = { enabled: boolean, save_contexts: boolean, save_mcp_results: boolean, retention_days: number, read_transcripts: boolean,
/**
 * It is on only while `read_transcripts` is.
 */
search_sessions: boolean,
/**
 * A session stays searchable when its transcript is deleted.
 */
keep_pruned_sessions: boolean, language: LanguageChoice, theme: Theme, handoff_shortcut: boolean, prominence: Prominence,
/**
 * How often the tray backs up; 0 for never.
 */
backup_hours: number,
/**
 * Changed only by installing or removing one.
 */
model: ModelChoice | null, resources: Resources, };

export type SettingsChange = { host: string, path: string,
/**
 * The diff hides every value that is the user's own, since it may be a key.
 */
diff: string, backup: string | null, };

export type Setup = { written: boolean, changes: Array<SettingsChange>,
/**
 * What the user still has to do.
 */
notes: Array<string>, };

export type ShareNotebook = { name: string, folder: string, };

export type Shared = { name: string, folder: string, sent: number, received: number,
/**
 * The numbers of the entries that stay on this computer.
 */
left_behind: Array<number>, conflicts: number, };

export type SkillFiles = {
/**
 * The files that were written.
 */
paths: Array<string>, };

export type SnapshotCard = { id: string, title: string,
/**
 * The assistant or door that asked for it.
 */
client: string | null,
/**
 * Given if the client is a part of TOMC.
 */
own_client?: OwnClient, session_id: string | null, notebook_name: string | null, input_tokens: number, output_tokens: number, created: string, expires: string, };

export type Source = { "text": string } | { "pasted": string } | { "file": string } | { "notebook": string | null } | { "sample": SampleLanguage } | { "snapshot": string } | { "session": { host: string, id: string, } } | { "transcript": { text: string, chat: string | null, } } | { "named": { name: string | null, folder: string, chat: string | null, } };

export type SourceLine = { id: string,
/**
 * What the handoff calls the line when it cites it.
 */
label: string,
/**
 * The speaker and the date are given only on the first line of a turn.
 */
speaker: string | null, date: string | null, text: string, is_outdated: boolean, };

export type SourceLines = { lines: Array<SourceLine>, };

export type StartPairing = Record<symbol, never>;

export type Status = { version: string, database: string, settings: Settings,
/**
 * The caller's session, if it has one.
 */
session: OwnSession | null, notebooks: number, contexts: number, sessions: number, active_sessions: number,
/**
 * The clients whose hooks have registered a session.
 */
hooks_seen: Array<string>, hook_fault: string | null, meaning: Meaning,
/**
 * The cap on the caller's results, if it has one.
 */
max_chars: number | null, last_preparation: LastPreparation | null, };

export type StopSharing = { name: string, };

export type SummarizeMemory = {
/**
 * As wake_memory names it.
 */
range: string,
/**
 * What will still matter, in up to 400 characters.
 */
summary: string, name?: string, };

export type Summarized = { name: string, range: string, };

export type TableAnswer = { table: string, columns: Array<string>,
/**
 * A cell is a text, a number, or null if it is empty.
 */
rows: Array<Array<string | number | null>>,
/**
 * How many rows the whole answer has.
 */
total: number, next_offset: number | null, };

export type Tables = {
/**
 * A folder's name ends with a slash.
 */
tables: Array<string>, };

export type Theme = "system" | "light" | "dark";

export type Thumbnail = {
/**
 * A `data:` address of a JPEG.
 */
url: string, };

export type Trash = {
/**
 * Where each page was, the last deleted first.
 */
paths: Array<string>, };

export type Triage = "dismiss" | "snooze" | "reopen" | "pin";

export type TryTomc = { language?: SampleLanguage, };

export type TryVault = { language: SampleLanguage,
/**
 * The sample's folder stays afterwards.
 */
keep: boolean, };

export type UninstallService = Record<symbol, never>;

export type Unlocked = {
/**
 * How many notebooks the key opens.
 */
notebooks: number, };

export type Unreadable = { path: string, failure: Failure, };

export type Usage = { preparations: number, input_tokens: number, output_tokens: number,
/**
 * Negative when more went out than came in.
 */
reduced_tokens: number, percent: number, };

export type UsageByDay = { today: Usage, week: Usage, all: Usage,
/**
 * The oldest day comes first, and days of no use are included.
 */
days: Array<NamedUsage>, by_client: Array<NamedUsage>, by_project: Array<NamedUsage>, };

export type UsageStats = { period: Period, by_client: Array<NamedUsage>, preparations: number, input_tokens: number, output_tokens: number,
/**
 * Negative when more went out than came in.
 */
reduced_tokens: number, percent: number, };

export type UseRecoveryKey = { recovery_key: string, };

export type VaultDemo = { steps: Array<DemoStep>,
/**
 * This is set if the sample is kept.
 */
folder: string | null, };

export type Verdict = "ok" | "warning" | "failed";

export type WakeMemory = {
/**
 * Most tokens; 2000 by default.
 */
budget?: number,
/**
 * As in next_page.
 */
page?: string,
/**
 * Gives the log alone in so many lines, in place of a budget. It is not offered to a model.
 */
lines?: number, name?: string, };

export type Why = "fits" | "pinned" | "sets_value" | "may_change_value" | "rule" | "matches_task" | "near_match" | "linked" | "named_date" | "named_speaker" | "same_topic" | "recent" | "coverage" | "last_request" | "stopped" | "approved" | "likely_rule" | "earlier_task" | "open" | "selected";

export type Woken = { memory: string, name: string | null, entries: number, tokens: number, next_page: string | null,
/**
 * The ranges for which excerpts stand in, smallest first.
 */
summaries_due: Array<string>, };

export type WriteHandoff = { source: Source, task?: string, budget?: number, max_chars?: number,
/**
 * The lines to keep before any other, by the ids that a preview gave them.
 */
pinned?: Array<string>,
/**
 * The lines to leave out, by the same ids.
 */
removed?: Array<string>, };

export interface Operations {
  try_tomc: { input: TryTomc; output: Demonstration };
  prepare_context: { input: PrepareContext; output: Preparation };
  remember_memory: { input: RememberMemory; output: Remembered };
  recall_memory: { input: RecallMemory; output: Preparation };
  list_memories: { input: ListMemories; output: Notebooks };
  forget_memory: { input: ForgetMemory; output: Deleted };
  erase_all_memory: { input: EraseAllMemory; output: Deleted };
  get_status: { input: GetStatus; output: Status };
  get_usage_stats: { input: GetUsageStats; output: UsageStats };
  list_contexts: { input: ListContexts; output: Contexts };
  get_context: { input: GetContext; output: Context };
  make_handoff: { input: MakeHandoff; output: Handoff };
  search_memory: { input: SearchMemory; output: Results };
  read_memory: { input: ReadMemory; output: Reading };
  revise_memory: { input: ReviseMemory; output: Revised };
  forget_entry: { input: ForgetEntry; output: Deleted };
  wake_memory: { input: WakeMemory; output: Woken };
  summarize_memory: { input: SummarizeMemory; output: Summarized };
  review_memory: { input: ReviewMemory; output: Review };
  search_sessions: { input: SearchSessions; output: SessionResults };
  read_session: { input: ReadSession; output: SessionHit };
  query_table: { input: QueryTable; output: TableAnswer };
  plan_note: { input: PlanNote; output: NotePlan };
  catch_up: { input: CatchUp; output: RecentWork };
  get_activity: { input: GetActivity; output: Activity };
  index_sessions: { input: IndexSessions; output: IndexSize };
  forget_session: { input: ForgetSession; output: LeftOut };
  exclude_project: { input: ExcludeProject; output: LeftOut };
  list_review: { input: ListReview; output: Review };
  scan_vault: { input: ScanVault; output: Scan };
  add_vault: { input: AddVault; output: AddedVault };
  remove_vault: { input: RemoveVault; output: Deleted };
  list_tables: { input: ListTables; output: Tables };
  move_page: { input: MovePage; output: Moved };
  adopt_folder: { input: AdoptFolder; output: Adoption };
  try_vault: { input: TryVault; output: VaultDemo };
  get_page_abilities: { input: GetPageAbilities; output: PageAbilities };
  list_trash: { input: ListTrash; output: Trash };
  prepare: { input: Prepare; output: Preparation };
  remember_file: { input: RememberFile; output: Remembered };
  list_categories: { input: ListCategories; output: Categories };
  rename_notebook: { input: RenameNotebook; output: Organised };
  merge_notebooks: { input: MergeNotebooks; output: Organised };
  link_notebook: { input: LinkNotebook; output: Organised };
  offer_personal: { input: OfferPersonal; output: Organised };
  share_notebook: { input: ShareNotebook; output: Shared };
  stop_sharing: { input: StopSharing; output: Organised };
  list_blocks: { input: ListBlocks; output: Blocks };
  import_notes: { input: ImportNotes; output: ImportReport };
  export_notes: { input: ExportNotes; output: ExportReport };
  set_encryption: { input: SetEncryption; output: Encryption };
  use_recovery_key: { input: UseRecoveryKey; output: Unlocked };
  back_up: { input: BackUp; output: Backup };
  make_safety_copy: { input: MakeSafetyCopy; output: BackupList };
  list_backups: { input: ListBackups; output: BackupList };
  inspect_backup: { input: InspectBackup; output: BackupContents };
  restore_backup: { input: RestoreBackup; output: Restored };
  find_contexts: { input: FindContexts; output: Contexts };
  rename_context: { input: RenameContext; output: SnapshotCard };
  delete_context: { input: DeleteContext; output: Deleted };
  write_handoff: { input: WriteHandoff; output: Handoff };
  save_handoff: { input: SaveHandoff; output: Handoff };
  remember_handoff: { input: RememberHandoff; output: Remembered };
  paste_history: { input: PasteHistory; output: Pasted };
  preview_handoff: { input: PreviewHandoff; output: Preview };
  get_draft: { input: GetDraft; output: Draft };
  keep_draft: { input: KeepDraft; output: Draft };
  read_source: { input: ReadSource; output: SourceLines };
  save_snapshot: { input: SaveSnapshot; output: SnapshotCard };
  continue_in: { input: ContinueIn; output: Handoff };
  list_launchers: { input: ListLaunchers; output: Launchers };
  export_context: { input: ExportContext; output: Exported };
  recognise_bundle: { input: RecogniseBundle; output: BundleRecognition };
  import_context: { input: ImportContext; output: Imported };
  list_sessions: { input: ListSessions; output: Sessions };
  pause_session: { input: PauseSession; output: SessionCard };
  resume_session: { input: ResumeSession; output: ResumedSession };
  remember_from_session: { input: RememberFromSession; output: Remembered };
  get_settings: { input: GetSettings; output: Settings };
  change_settings: { input: ChangeSettings; output: Settings };
  get_meaning: { input: GetMeaning; output: Meaning };
  install_model: { input: InstallModel; output: Meaning };
  cancel_install: { input: CancelInstall; output: Meaning };
  remove_model: { input: RemoveModel; output: Meaning };
  embed_waiting: { input: EmbedWaiting; output: Meaning };
  get_media_models: { input: GetMediaModels; output: MediaModels };
  install_media_model: { input: InstallMediaModel; output: MediaModels };
  remove_media_model: { input: RemoveMediaModel; output: MediaModels };
  get_thumbnail: { input: GetThumbnail; output: Thumbnail };
  list_jobs: { input: ListJobs; output: JobList };
  cancel_jobs: { input: CancelJobs; output: JobList };
  retry_jobs: { input: RetryJobs; output: JobList };
  run_jobs: { input: RunJobs; output: JobList };
  list_keys: { input: ListKeys; output: ApiKeys };
  add_key: { input: AddKey; output: NewKey };
  revoke_key: { input: RevokeKey; output: ApiKeys };
  start_pairing: { input: StartPairing; output: Pairing };
  list_grants: { input: ListGrants; output: Grants };
  revoke_grants: { input: RevokeGrants; output: Revoked };
  check_public_url: { input: CheckPublicUrl; output: CheckedUrl };
  install_service: { input: InstallService; output: ServiceFile };
  uninstall_service: { input: UninstallService; output: ServiceFile };
  get_usage_by_day: { input: GetUsageByDay; output: UsageByDay };
  set_up_client: { input: SetUpClient; output: Setup };
  get_install_link: { input: GetInstallLink; output: InstallLink };
  install_skills: { input: InstallSkills; output: SkillFiles };
  package_skills: { input: PackageSkills; output: SkillFiles };
  get_instructions: { input: GetInstructions; output: Instructions };
  list_clients: { input: ListClients; output: Clients };
  run_doctor: { input: RunDoctor; output: Diagnosis };
}
