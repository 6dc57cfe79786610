-- The index file. A file with another SCHEMA_VERSION is deleted and rebuilt, so raise that number
-- in mod.rs with any change here. The tables entry, entry_index, page and vector have the columns
-- of their namesakes in the main file, since the same queries run on both.

-- How far a vault of the main file is indexed. The first three columns say which vault it is.
CREATE TABLE vault (
    id            INTEGER PRIMARY KEY,                  -- its notebook's
    created_at    INTEGER NOT NULL,
    folder        TEXT NOT NULL,
    folder_stamp  INTEGER,                              -- the sum of its files' stamps, once all are indexed
    revision      INTEGER NOT NULL,
    updated_at    INTEGER NOT NULL,
    next_position INTEGER NOT NULL,
    entries       INTEGER NOT NULL,
    bytes         INTEGER NOT NULL
) STRICT;

CREATE TABLE entry (
    id            INTEGER PRIMARY KEY,                  -- notebook_id << 32 | position
    created_at    INTEGER NOT NULL,
    touched_at    INTEGER NOT NULL,
    said_on       TEXT NOT NULL,
    role          TEXT,
    is_pinned     INTEGER NOT NULL,
    is_archived   INTEGER NOT NULL,
    superseded_by INTEGER,
    sets_value    INTEGER NOT NULL,
    sets_rule     INTEGER NOT NULL,
    key_id        INTEGER,
    category      TEXT,
    speaker       TEXT,
    labels        TEXT,
    text          TEXT NOT NULL,
    is_corrected  INTEGER NOT NULL,
    is_moved_in   INTEGER NOT NULL
) STRICT;
CREATE INDEX entry_by_key ON entry (key_id) WHERE key_id NOT NULL;
CREATE INDEX current_by_key ON entry (key_id) WHERE key_id NOT NULL AND superseded_by ISNULL;
CREATE INDEX entry_by_successor ON entry (superseded_by) WHERE superseded_by NOT NULL;
CREATE INDEX pinned_entry ON entry (id) WHERE is_pinned;
CREATE INDEX keyed_entry ON entry (id) WHERE key_id NOT NULL AND superseded_by ISNULL;
CREATE INDEX value_entry ON entry (id) WHERE sets_value;
CREATE INDEX rule_entry ON entry (id) WHERE sets_rule;

CREATE VIRTUAL TABLE entry_index USING fts5 (
    terms, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '+#_'"
);

-- A file of a vault. Its sections are the entries from first on.
CREATE TABLE page (
    notebook_id   INTEGER NOT NULL REFERENCES vault ON DELETE CASCADE,
    path          TEXT NOT NULL,
    stamp         INTEGER NOT NULL,
    first         INTEGER NOT NULL,
    sections      INTEGER NOT NULL,
    is_superseded INTEGER NOT NULL,
    mentions      TEXT NOT NULL,                        -- its names and links, in lower case
    about         TEXT NOT NULL                         -- JSON
) STRICT;
CREATE UNIQUE INDEX page_by_path ON page (notebook_id, path);
CREATE INDEX page_by_end ON page (notebook_id, first + sections) WHERE sections > 0;
CREATE INDEX superseded_page ON page (notebook_id) WHERE is_superseded;

-- A file or a folder that has been queried as a table.
CREATE TABLE data_table (
    id          INTEGER PRIMARY KEY,
    notebook_id INTEGER NOT NULL REFERENCES vault ON DELETE CASCADE,
    path        TEXT NOT NULL,                          -- a folder's ends with a slash, and the root's is empty
    part        TEXT NOT NULL,                          -- a sheet, or empty
    stamp       INTEGER NOT NULL,
    about       TEXT NOT NULL                           -- JSON
) STRICT;

CREATE TABLE data_row (
    table_id INTEGER NOT NULL REFERENCES data_table ON DELETE CASCADE,
    position INTEGER NOT NULL,
    cells    BLOB NOT NULL,                             -- a JSONB list
    PRIMARY KEY (table_id, position)
) STRICT, WITHOUT ROWID;

-- What one model has made of one recording or picture. It goes by content, so a move loses nothing.
CREATE TABLE media_result (
    id          INTEGER PRIMARY KEY,
    notebook_id INTEGER NOT NULL REFERENCES vault ON DELETE CASCADE,
    digest      TEXT NOT NULL,
    model       TEXT NOT NULL,
    next        REAL,                                   -- the second to go on from, until it is done
    UNIQUE (notebook_id, digest, model)
) STRICT;

CREATE TABLE media_piece (
    result_id INTEGER NOT NULL REFERENCES media_result ON DELETE CASCADE,
    at        REAL NOT NULL,
    text      TEXT NOT NULL,
    vector    BLOB NOT NULL
) STRICT;
CREATE INDEX piece_by_result ON media_piece (result_id);

-- A page to which such results have been added as sections.
CREATE TABLE media_page (
    notebook_id  INTEGER NOT NULL REFERENCES vault ON DELETE CASCADE,
    path         TEXT NOT NULL,
    digest       TEXT NOT NULL,
    models       TEXT NOT NULL,                         -- their names, each with a space after it
    own_sections INTEGER NOT NULL,                      -- these two are what the page had before
    own_about    TEXT NOT NULL,
    PRIMARY KEY (notebook_id, path)
) STRICT;

-- What a section that stands for a picture or a video's frame shows.
CREATE TABLE picture (
    id     INTEGER PRIMARY KEY REFERENCES entry ON DELETE CASCADE,
    vector BLOB NOT NULL
) STRICT;

CREATE TABLE vector (
    id     INTEGER PRIMARY KEY REFERENCES entry ON DELETE CASCADE,
    pieces BLOB NOT NULL
) STRICT;

CREATE TABLE upkeep (
    purges   INTEGER NOT NULL,                          -- rises whenever text is deleted
    vacuumed INTEGER NOT NULL,                          -- the last purge that is left only in the log
    scrubbed INTEGER NOT NULL,                          -- the last purge whose bytes are gone too
    model    TEXT                                       -- the embedding model that made the vectors
) STRICT;
INSERT INTO upkeep VALUES (0, 0, 0, NULL);
