### What a deletion took, and what remains.

deleted = Deleted { $what }.
bytes_remain = The database is in use or the disk is full, so its files are scrubbed the next time TOMC starts.
backups_remain = It may still be in { COUNT($backups, "backup") }, which only a person can erase.
sessions_remain = A past session that mentions it can still be searched, until you forget that too.
own_files_remain = Your own files, such as exports and vaults, and text already given to an assistant, remain.
unconfirmed = Nothing was erased, since it was not confirmed.
fix_unconfirmed = Ask the user, then pass confirm = "ERASE ALL".
    .window = Type the phrase to confirm it.
all_records = { COUNT($notebooks, "notebook") }, { COUNT($snapshots, "snapshot") }, { COUNT($sessions, "session") } and all statistics
all_records_and_backups = { COUNT($notebooks, "notebook") }, { COUNT($snapshots, "snapshot") }, { COUNT($sessions, "session") }, { COUNT($backups, "backup") } and all statistics
reading_is_off = Read transcripts is off.
settings_remain = So do your settings and HTTP keys.
settings_and_pauses_remain = So do your settings and HTTP keys, and the pause on paused sessions.
damaged_database = the damaged database, its safety copy and { COUNT($backups, "backup") }
settings_are_reset = Your settings and pauses were in it, so the settings are back at their defaults.
keys_remain = So do your HTTP keys.
backups_not_erased = The records were erased, but the backups could not be.
moved_to_trash = Moved { $path } to the vault's trash, from which revise_memory or `tomc revise` can restore it.
    .window = Moved { $path } to the vault's trash.
vault_snapshots_remain = It may still be quoted in { COUNT($snapshots, "snapshot") } of this vault.
entries = { COUNT($entries, "entry") }, { COUNT($summaries, "summary") } and { COUNT($snapshots, "snapshot") }
history_remains = Its history still has { COUNT($kept, "other entry") }: { $numbers }.
outdated_remains = An older value remains in { $numbers }, and stays out of date.
notebook = "{ $name }": { COUNT($entries, "entry") } and { COUNT($snapshots, "snapshot") }
snapshot = the snapshot
