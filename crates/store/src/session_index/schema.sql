-- The index of past sessions. A kept session may have no transcript left to be rebuilt from, so a
-- change here, or to the terms of a text, needs a migration.

-- A transcript file, as it was when it was last read.
CREATE TABLE file (
    path           TEXT PRIMARY KEY,
    size           INTEGER NOT NULL,
    modified_at    INTEGER NOT NULL,
    bookmark       TEXT,                                -- JSON: where reading can go on
    left_out_under INTEGER,                             -- the exclusions that kept a session of it out
    is_unreadable  INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE session (
    number         INTEGER PRIMARY KEY,
    path           TEXT NOT NULL,
    client         TEXT NOT NULL,
    id             TEXT NOT NULL,
    title          TEXT NOT NULL,
    folder         TEXT,
    project        TEXT,                                -- JSON: its folder, stamp and remote
    started_at     INTEGER NOT NULL,
    last_active_at INTEGER NOT NULL,
    turns          INTEGER NOT NULL,
    chunks         INTEGER NOT NULL DEFAULT 0,
    listed_chunks  INTEGER NOT NULL DEFAULT 0,
    is_searched    INTEGER NOT NULL,                    -- if not, only its tokens are kept
    UNIQUE (path, id)
) STRICT;

CREATE TABLE chunk (
    id          INTEGER PRIMARY KEY,                    -- its session's number, its turn and its place
    fingerprint INTEGER NOT NULL,
    is_listed   INTEGER NOT NULL,                       -- of the chunks with one fingerprint, one is
    at          INTEGER,
    pieces      TEXT NOT NULL                           -- JSON
) STRICT;
CREATE INDEX chunk_by_fingerprint ON chunk (fingerprint);

CREATE VIRTUAL TABLE chunk_index USING fts5 (
    terms, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '+#_'"
);

CREATE TABLE changed_file (
    session INTEGER NOT NULL REFERENCES session ON DELETE CASCADE,
    path    TEXT NOT NULL,
    turn    INTEGER NOT NULL,
    PRIMARY KEY (session, path, turn)
) STRICT, WITHOUT ROWID;

-- The tokens of one reply. A resumed chat has a copy, with the same fingerprint.
CREATE TABLE token_use (
    session     INTEGER NOT NULL REFERENCES session ON DELETE CASCADE,
    fingerprint INTEGER NOT NULL,
    at          INTEGER NOT NULL,
    model       TEXT NOT NULL,
    input       INTEGER NOT NULL,
    cached      INTEGER NOT NULL,
    output      INTEGER NOT NULL,
    PRIMARY KEY (session, fingerprint)
) STRICT, WITHOUT ROWID;

-- A session that a hook has told a chat of.
CREATE TABLE offer (
    session INTEGER NOT NULL REFERENCES session ON DELETE CASCADE,
    chat_id TEXT NOT NULL,
    PRIMARY KEY (session, chat_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE upkeep (
    purges   INTEGER NOT NULL,                          -- rises whenever text must leave no byte
    vacuumed INTEGER NOT NULL,                          -- the last purge that is left only in the log
    scrubbed INTEGER NOT NULL                           -- the last purge whose bytes are gone too
) STRICT;
INSERT INTO upkeep VALUES (0, 0, 0);
