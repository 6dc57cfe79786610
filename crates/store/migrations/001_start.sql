-- Times are milliseconds since 1970, UTC. No name here may be one of the Python TOMC's, whose
-- tables can share this file.

CREATE TABLE notebook (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused, so caches can trust it
    name            TEXT NOT NULL,
    name_key        TEXT NOT NULL UNIQUE,               -- the name in lower case
    created_at      INTEGER NOT NULL,
    updated_at      INTEGER NOT NULL,
    last_write_hash TEXT                                -- tells a retry from a new note
) STRICT;

CREATE TABLE entry (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,      -- ascending, so also the position
    notebook_id INTEGER NOT NULL REFERENCES notebook ON DELETE CASCADE,
    created_at  INTEGER NOT NULL,
    role        TEXT,                                   -- NULL for a plain note
    speaker     TEXT,
    said_on     TEXT,                                   -- YYYY-MM-DD, where a message had a time
    text        TEXT NOT NULL
) STRICT;
CREATE INDEX entry_by_notebook ON entry (notebook_id, id);

CREATE TABLE snapshot (
    id             TEXT PRIMARY KEY,
    title          TEXT NOT NULL,
    source         TEXT NOT NULL,
    notebook_name  TEXT,
    notebook_key   TEXT,
    client         TEXT,
    session_id     TEXT,
    preparation_id TEXT,
    budget_tokens  INTEGER NOT NULL,
    input_tokens   INTEGER NOT NULL,
    output_tokens  INTEGER NOT NULL,
    counter        TEXT NOT NULL,
    version        TEXT NOT NULL,
    created_utc    TEXT NOT NULL,                       -- as first written, since bundles hash it
    stored_at      INTEGER NOT NULL,                    -- retention runs from here, also for imports
    task           TEXT NOT NULL,
    text           TEXT NOT NULL                        -- last, so that lists never read it
) STRICT;
CREATE INDEX snapshot_by_age ON snapshot (stored_at);

CREATE TABLE session (
    client        TEXT NOT NULL,
    id            TEXT NOT NULL,
    is_connection INTEGER NOT NULL,                     -- an MCP connection, not a chat with an id
    has_hook      INTEGER NOT NULL,
    folder        TEXT,
    paused        INTEGER NOT NULL DEFAULT 0,
    ended         INTEGER NOT NULL DEFAULT 0,
    last_event    TEXT NOT NULL,
    first_seen_at INTEGER NOT NULL,
    last_seen_at  INTEGER NOT NULL,
    PRIMARY KEY (id, client)
) STRICT;

CREATE TABLE preparation (
    at            INTEGER NOT NULL,
    client        TEXT NOT NULL,
    session_id    TEXT,
    method        TEXT NOT NULL,
    input_tokens  INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL
) STRICT;
CREATE INDEX preparation_by_time ON preparation (at);
CREATE INDEX preparation_by_session ON preparation (session_id, client);

CREATE TABLE setting (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL                                 -- JSON
) STRICT;

CREATE TABLE upkeep (
    purges          INTEGER NOT NULL,                   -- rises whenever text is deleted
    scrubbed        INTEGER NOT NULL,                   -- the last purge whose bytes are gone too
    python_imported INTEGER NOT NULL
) STRICT;
INSERT INTO upkeep VALUES (0, 0, 0);
