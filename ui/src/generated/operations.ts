// Generated from the operations in crates/ops by `make generate`.

export type ChangeSettings = { enabled?: boolean, save_contexts?: boolean, save_mcp_results?: boolean, retention_days?: number, read_transcripts?: boolean, language?: LanguageChoice, theme?: Theme, handoff_shortcut?: boolean, };

export type Check = { kind: CheckKind, verdict: Verdict, message: string, fix: string | null, };

export type CheckKind = "database" | "permissions" | "paused" | "server" | "hook_fault" | "unreadable_settings" | "missing_program" | "other_program" | "other_database" | "disabled" | "twice" | "partial_hooks";

export type ClientState = { host: string, client: string, found: boolean, configured: boolean, has_plugin: boolean,
/**
 * Null for a client that has no hooks.
 */
hooks: boolean | null,
/**
 * When it last started the server, and last ran a hook, within the retention period.
 */
last_connected: string | null, last_hook: string | null, problems: Array<Check>,
/**
 * Setting it up again mends a problem.
 */
can_repair: boolean, };

export type Clients = { clients: Array<ClientState>, };

export type Code = "invalid_argument" | "not_found" | "too_large" | "not_text" | "malformed_history" | "not_a_transcript" | "no_messages" | "budget_too_small" | "confirmation_required" | "saving_disabled" | "reading_disabled" | "paused" | "already_exists" | "invalid_bundle" | "tampered_bundle" | "file_unusable" | "invalid_settings" | "database_busy" | "database_damaged" | "database_newer" | "database_unusable" | "clipboard_unavailable" | "cannot_start" | "internal";

export type Context = { task: string, memory: string,
/**
 * Where the rest of a text that did not fit starts, in characters.
 */
next_offset: number | null, id: string, title: string,
/**
 * The assistant or door that asked for it.
 */
client: string | null, session_id: string | null, notebook_name: string | null, input_tokens: number, output_tokens: number, created: string, expires: string, };

export type ContextCard = { id: string, title: string,
/**
 * The assistant or door that asked for it.
 */
client: string | null, session_id: string | null, notebook_name: string | null, input_tokens: number, output_tokens: number, created: string, expires: string, };

export type ContextRecord = { status: RecordStatus, id: string | null, };

export type Contexts = { contexts: Array<ContextCard>, total: number, };

export type ContinueIn = { handoff: WriteHandoff, client: string,
/**
 * In a terminal window of its own, rather than in the caller's terminal until it ends.
 */
in_new_window: boolean, };

export type DeleteContext = { context_id: string, };

export type Deleted = { notebooks: number, entries: number, contexts: number, sessions: number, preparations: number,
/**
 * Another process was reading, so the bytes go when the database is next opened.
 */
bytes_remain: boolean, };

export type DeliveryMode = "full" | "delta" | "unchanged";

export type DeliveryReceipt = { id: string, mode: DeliveryMode, };

export type Demonstration = { task: string, days: number, messages: number, context_reduction: Reduction, values: Array<LatestValue>, memory: string, };

export type DeskSource = { "pasted": string } | { "file": string } | { "notebook": string } | { "sample": SampleLanguage };

export type Details = {
/**
 * `raw` or `selected`.
 */
method: string, lines: number, kept_lines: number, records: number, nothing_matches: boolean, hit_char_cap: boolean, };

export type Diagnosis = {
/**
 * No check has failed.
 */
healthy: boolean, checks: Array<Check>, clients: Array<ClientState>, };

export type Entries = { entries: Array<EntryCard>, };

export type EntryCard = { speaker: string | null,
/**
 * Only its start, if it is long.
 */
text: string, is_cut: boolean, created: string, };

export type EraseAllMemory = {
/**
 * Exactly `ERASE ALL`.
 */
confirm: string, };

export type ExportContext = { context_id: string,
/**
 * A name that ends in `.zip` gives a zip, and any other a folder.
 */
path: string, replace: boolean, };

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

export type ForgetMemory = {
/**
 * The notebook.
 */
name: string, };

export type GetContext = {
/**
 * From list_contexts.
 */
context_id: string,
/**
 * Where to go on from, when a reply gave `next_offset`.
 */
offset?: number, };

export type GetInstallLink = { client: string, };

export type GetSettings = Record<symbol, never>;

export type GetStatus = {
/**
 * As given by TOMC's hook, if it gave one.
 */
tomc_host?: string,
/**
 * As given by TOMC's hook, if it gave one.
 */
tomc_session_id?: string, };

export type GetUsageByDay = {
/**
 * How many days the lists cover, today included.
 */
days: number, };

export type GetUsageStats = {
/**
 * In UTC days; `all` by default.
 */
period?: Period, };

export type HandedSession = { host: string, id: string | null, folder: string | null, last_active: string, user_turns: number, assistant_turns: number, };

export type Handoff = { prompt: string, tokens: number, context_id: string | null, session: HandedSession | null, };

export type HandoffSource = { "context": string } | { "session": { host: string, id: string, } } | { "named": { name: string | null, folder: string, chat: string | null, } } | { "history": DeskSource } | { "text": { text: string, chat: string | null, } };

export type ImportContext = { path: string, };

export type Imported = {
/**
 * False when the same snapshot was already here.
 */
imported: boolean, id: string, title: string,
/**
 * The assistant or door that asked for it.
 */
client: string | null, session_id: string | null, notebook_name: string | null, input_tokens: number, output_tokens: number, created: string, expires: string, };

export type Input = { "text": string } | { "file": string } | { "notebook": string };

export type InstallLink = { link: string, };

export type KeptLine = { place: number, why: Why, };

export type LanguageChoice = "system" | "en" | "zh";

export type LastPreparation = { at: string, client: string, method: string, input_tokens: number, output_tokens: number,
/**
 * Negative when more went out than came in.
 */
reduced_tokens: number, percent: number, };

export type LatestValue = { key: string, value: string,
/**
 * Where it comes from, and what that line says.
 */
line: string, quote: string,
/**
 * The values before it, oldest first.
 */
replaced: Array<string>, };

export type Launcher = { host: string, client: string, is_installed: boolean, };

export type Launchers = { launchers: Array<Launcher>, };

export type ListClients = {
/**
 * A project whose own settings count too.
 */
folder?: string, };

export type ListContexts = {
/**
 * 1 to 1000; 100 by default.
 */
limit?: number, };

export type ListEntries = { name: string, offset: number, limit: number, };

export type ListLaunchers = Record<symbol, never>;

export type ListMemories = Record<symbol, never>;

export type ListSessions = {
/**
 * Whether to look on disk, whatever the read-transcripts switch says.
 */
from_disk?: boolean, };

export type MakeHandoff = {
/**
 * `latest` for the previous session in this project, an assistant's name such as `codex` for its latest, or a session's id.
 */
session?: string,
/**
 * A snapshot from list_contexts, in place of a session.
 */
context_id?: string,
/**
 * What comes next, to add the evidence for it.
 */
task?: string,
/**
 * As given by TOMC's hook, if it gave one.
 */
tomc_host?: string,
/**
 * As given by TOMC's hook, if it gave one.
 */
tomc_session_id?: string, };

export type NamedUsage = { name: string, preparations: number, input_tokens: number, output_tokens: number,
/**
 * Negative when more went out than came in.
 */
reduced_tokens: number, percent: number, };

export type Notebook = { name: string, entries: number, created: string, updated: string, };

export type Notebooks = { memories: Array<Notebook>, total: number, };

export type OwnSession = { host: string, id: string, paused: boolean, };

export type PasteHistory = { text: string, };

export type Pasted = { source: DeskSource, };

export type PauseSession = {
/**
 * The session's id, or enough of its start to tell it from the others.
 */
id: string,
/**
 * Needed only when two clients use the same id.
 */
host?: string, paused: boolean, };

export type Period = "all" | "today" | "7d";

export type Preparation = { status: PreparationStatus, memory: string,
/**
 * The result as a message list, when that was asked for.
 */
messages?: unknown[], budget: number | null, max_chars: number | null, delivery: DeliveryReceipt | null, context_reduction: Reduction | null, context_record: ContextRecord, details: Details | null, };

export type PreparationStatus = "prepared" | "paused";

export type Prepare = { input: Input, task: string, budget?: number, max_chars?: number, save: boolean,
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
 * What the context is needed for, in the history's own words and language.
 */
task: string,
/**
 * The most tokens to return; a positive integer. 2000 suits most tasks.
 */
budget?: number,
/**
 * The last delivery id for this source, to get only what changed. Omit it if that result is no longer in your context.
 */
since_delivery_id?: string,
/**
 * As given by TOMC's hook, if it gave one.
 */
tomc_host?: string,
/**
 * As given by TOMC's hook, if it gave one.
 */
tomc_session_id?: string, };

export type Preview = {
/**
 * The handoff's own lines, in order.
 */
rows: Array<PreviewRow>,
/**
 * By their place in the source.
 */
kept: Array<KeptLine>, source_lines: number, sizes: Reduction,
/**
 * The task that was used, if the source is prepared for one.
 */
task: string | null,
/**
 * How many pinned lines the budget had no room for.
 */
unfitted_pins: number, };

export type PreviewHandoff = { handoff: WriteHandoff, };

export type PreviewRow = { text: string,
/**
 * What pinning or removing it acts on. The prompt's own words have nothing.
 */
ids: Array<string>,
/**
 * The first line of the source that it comes from.
 */
place: number | null, why: Why | null, is_record: boolean,
/**
 * The values that a record replaced, oldest first.
 */
replaced: Array<ReplacedValue>, };

export type ReadSource = { source: HandoffSource, offset: number, limit: number, };

export type RecallMemory = {
/**
 * The notebook.
 */
name: string,
/**
 * What the context is needed for, in the history's own words and language.
 */
task: string,
/**
 * The most tokens to return; a positive integer. 2000 suits most tasks.
 */
budget?: number,
/**
 * The last delivery id for this source, to get only what changed. Omit it if that result is no longer in your context.
 */
since_delivery_id?: string,
/**
 * As given by TOMC's hook, if it gave one.
 */
tomc_host?: string,
/**
 * As given by TOMC's hook, if it gave one.
 */
tomc_session_id?: string, };

export type RecordStatus = "saved" | "disabled" | "failed";

export type Reduction = { input_tokens: number, output_tokens: number,
/**
 * Negative when more went out than came in.
 */
reduced_tokens: number, percent: number, };

export type RememberFile = { name: string, path: string, };

export type RememberHandoff = { handoff: WriteHandoff, name: string, };

export type RememberMemory = {
/**
 * The notebook, 1 to 120 characters. It is created if need be.
 */
name: string,
/**
 * The note, or a JSON string of messages. Write a value that may change as `key = value`.
 */
content: string,
/**
 * As given by TOMC's hook, if it gave one.
 */
tomc_host?: string,
/**
 * As given by TOMC's hook, if it gave one.
 */
tomc_session_id?: string, };

export type RememberStatus = "saved" | "already_saved" | "paused";

export type Remembered = { status: RememberStatus, name: string, added_entries: number,
/**
 * The note looks as if it holds a secret.
 */
has_secret: boolean, };

export type RenameContext = { context_id: string, title: string, };

export type ReplacedValue = { value: string, place: number, };

export type RunDoctor = { folder?: string, };

export type SampleLanguage = "en" | "zh";

export type SaveHandoff = { handoff: WriteHandoff, path: string, };

export type SaveSnapshot = { handoff: WriteHandoff, };

export type SessionCard = { id: string,
/**
 * The client's id, and its name for people.
 */
host: string, client: string,
/**
 * Set when its transcript was found, so that it can be handed off.
 */
title: string | null, folder: string | null, project: string | null, state: SessionState, paused: boolean,
/**
 * An MCP connection, which may serve several chats.
 */
is_connection: boolean, has_hook: boolean, first_seen: string | null, last_seen: string, usage: Usage, };

export type SessionState = "limited" | "active" | "idle" | "ended";

export type Sessions = { sessions: Array<SessionCard>, active: number, unreadable: Array<Unreadable>, };

export type SetUpClient = {
/**
 * A client's id, or `all` for each one that is found.
 */
client: string,
/**
 * Without it, nothing is changed.
 */
write: boolean, hooks: boolean, remove: boolean,
/**
 * Another settings file than the client's usual one.
 */
config?: string, };

export type Settings = { enabled: boolean, save_contexts: boolean, save_mcp_results: boolean, retention_days: number, read_transcripts: boolean, language: LanguageChoice, theme: Theme, handoff_shortcut: boolean, };

export type SettingsChange = { host: string, path: string,
/**
 * Redacted, since the lines around ours may hold another server's key.
 */
diff: string, backup: string | null, };

export type Setup = { written: boolean, changes: Array<SettingsChange>,
/**
 * What the user still has to do.
 */
notes: Array<string>, };

export type SourceLine = { id: string, label: string,
/**
 * These two are given on the first line of a turn.
 */
speaker: string | null, date: string | null, text: string, is_outdated: boolean, };

export type SourceLines = { lines: Array<SourceLine>, };

export type Status = { version: string, database: string, settings: Settings,
/**
 * The caller's session, if it has one.
 */
session: OwnSession | null, notebooks: number, contexts: number, sessions: number, active_sessions: number,
/**
 * The clients whose hooks have registered a session.
 */
hooks_seen: Array<string>, hook_fault: string | null, max_chars: number | null, last_preparation: LastPreparation | null, };

export type Theme = "system" | "light" | "dark";

export type TryTomc = {
/**
 * The user's language; `en` by default.
 */
language?: SampleLanguage, };

export type Unreadable = { path: string, failure: Failure, };

export type Usage = { preparations: number, input_tokens: number, output_tokens: number,
/**
 * Negative when more went out than came in.
 */
reduced_tokens: number, percent: number, };

export type UsageByDay = { today: Usage, week: Usage, all: Usage,
/**
 * Oldest first, with the days of no use.
 */
days: Array<NamedUsage>, by_client: Array<NamedUsage>, by_project: Array<NamedUsage>, };

export type UsageStats = { period: Period, by_client: Array<NamedUsage>, preparations: number, input_tokens: number, output_tokens: number,
/**
 * Negative when more went out than came in.
 */
reduced_tokens: number, percent: number, };

export type Verdict = "ok" | "warning" | "failed";

export type Why = "fits" | "pinned" | "sets_value" | "may_change_value" | "rule" | "matches_task" | "near_match" | "linked" | "named_date" | "named_speaker" | "same_topic" | "recent" | "coverage" | "last_request" | "stopped" | "goal" | "decision" | "open" | "discussed";

export type WriteHandoff = { source: HandoffSource, task?: string, budget?: number, max_chars?: number,
/**
 * Lines, by the ids that a preview gave them.
 */
pinned?: Array<string>, removed?: Array<string>, };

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
  prepare: { input: Prepare; output: Preparation };
  remember_file: { input: RememberFile; output: Remembered };
  find_contexts: { input: FindContexts; output: Contexts };
  rename_context: { input: RenameContext; output: ContextCard };
  delete_context: { input: DeleteContext; output: Deleted };
  write_handoff: { input: WriteHandoff; output: Handoff };
  save_handoff: { input: SaveHandoff; output: Handoff };
  remember_handoff: { input: RememberHandoff; output: Remembered };
  paste_history: { input: PasteHistory; output: Pasted };
  preview_handoff: { input: PreviewHandoff; output: Preview };
  read_source: { input: ReadSource; output: SourceLines };
  save_snapshot: { input: SaveSnapshot; output: ContextCard };
  list_entries: { input: ListEntries; output: Entries };
  continue_in: { input: ContinueIn; output: Handoff };
  list_launchers: { input: ListLaunchers; output: Launchers };
  export_context: { input: ExportContext; output: Exported };
  import_context: { input: ImportContext; output: Imported };
  list_sessions: { input: ListSessions; output: Sessions };
  pause_session: { input: PauseSession; output: SessionCard };
  get_settings: { input: GetSettings; output: Settings };
  change_settings: { input: ChangeSettings; output: Settings };
  get_usage_by_day: { input: GetUsageByDay; output: UsageByDay };
  set_up_client: { input: SetUpClient; output: Setup };
  get_install_link: { input: GetInstallLink; output: InstallLink };
  list_clients: { input: ListClients; output: Clients };
  run_doctor: { input: RunDoctor; output: Diagnosis };
}
