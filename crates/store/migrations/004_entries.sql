-- In a sealed notebook, every column marked "sealed" holds base64 of a nonce and AES-256-GCM.

ALTER TABLE notebook ADD COLUMN project TEXT;           -- the Git folder of its repository
ALTER TABLE notebook ADD COLUMN key_check TEXT;         -- an empty text, sealed; NULL unless it is sealed
ALTER TABLE notebook ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
ALTER TABLE notebook ADD COLUMN next_position INTEGER NOT NULL DEFAULT 0;
ALTER TABLE notebook ADD COLUMN entries INTEGER NOT NULL DEFAULT 0;
ALTER TABLE notebook ADD COLUMN bytes INTEGER NOT NULL DEFAULT 0;
CREATE UNIQUE INDEX notebook_by_project ON notebook (project);

ALTER TABLE entry RENAME TO old_entry;
CREATE TABLE entry (
    id            INTEGER PRIMARY KEY,                  -- notebook_id << 32 | position; a position is never reused
    created_at    INTEGER NOT NULL,
    touched_at    INTEGER NOT NULL,
    said_on       TEXT NOT NULL,                        -- YYYY-MM-DD
    role          TEXT,                                 -- NULL for a plain note
    is_pinned     INTEGER NOT NULL DEFAULT 0,
    is_archived   INTEGER NOT NULL DEFAULT 0,
    superseded_by INTEGER,                              -- a position, which may since have been deleted
    sets_value    INTEGER NOT NULL DEFAULT 0,           -- these two are rebuilt with the index
    sets_rule     INTEGER NOT NULL DEFAULT 0,
    key_id        INTEGER,                              -- a hash of the notebook and the key
    category      TEXT,                                 -- sealed
    speaker       TEXT,                                 -- sealed
    labels        TEXT,                                 -- sealed; JSON of key, tags, file and an import's other fields
    text          TEXT NOT NULL                         -- sealed
) STRICT;
INSERT INTO entry (id, created_at, touched_at, said_on, role, speaker, text)
SELECT notebook_id << 32 | (row_number() OVER (PARTITION BY notebook_id ORDER BY id) - 1), created_at, created_at,
    coalesce(said_on, date(created_at / 1000, 'unixepoch', 'localtime')), role, speaker, text FROM old_entry;
UPDATE notebook SET (next_position, entries, bytes) =
    (SELECT count(*), count(*), coalesce(sum(octet_length(text)), 0) FROM old_entry WHERE notebook_id = notebook.id);
DROP TABLE old_entry;
CREATE INDEX entry_by_key ON entry (key_id) WHERE key_id NOT NULL;
CREATE INDEX entry_by_successor ON entry (superseded_by) WHERE superseded_by NOT NULL;
CREATE INDEX pinned_entry ON entry (id) WHERE is_pinned;
CREATE INDEX keyed_entry ON entry (id) WHERE key_id NOT NULL AND superseded_by ISNULL;
CREATE INDEX value_entry ON entry (id) WHERE sets_value;
CREATE INDEX rule_entry ON entry (id) WHERE sets_rule;

-- The engine's terms for each entry, under the entry's id. A sealed notebook's are only ever in memory.
CREATE VIRTUAL TABLE entry_index USING fts5 (
    terms, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '+#_'"
);

CREATE TABLE summary (
    notebook_id INTEGER NOT NULL REFERENCES notebook ON DELETE CASCADE,
    length      INTEGER NOT NULL,                       -- a power of two, of which start is a multiple
    start       INTEGER NOT NULL,
    text        TEXT NOT NULL,                          -- sealed
    PRIMARY KEY (notebook_id, length, start)
) STRICT, WITHOUT ROWID;

-- What the hooks have already told a session. -1 stands for the notebook itself.
CREATE TABLE offer (
    session_id  TEXT NOT NULL,
    notebook_id INTEGER NOT NULL REFERENCES notebook ON DELETE CASCADE,
    position    INTEGER NOT NULL,
    PRIMARY KEY (session_id, notebook_id, position)
) STRICT, WITHOUT ROWID;

ALTER TABLE snapshot ADD COLUMN is_sealed INTEGER NOT NULL DEFAULT 0;   -- its title, task and text
