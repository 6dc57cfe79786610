ALTER TABLE session ADD COLUMN limit_at INTEGER;
ALTER TABLE session ADD COLUMN transcript_path TEXT;

-- What a listing found in the assistants' files, so that an unchanged one is not read again.
CREATE TABLE transcript (
    path        TEXT PRIMARY KEY,
    size        INTEGER NOT NULL,
    modified_at INTEGER NOT NULL
) STRICT;

-- A file holds no chat worth listing, one, or as a database many.
CREATE TABLE chat (
    path           TEXT NOT NULL REFERENCES transcript ON DELETE CASCADE,
    client         TEXT NOT NULL,
    id             TEXT NOT NULL,
    title          TEXT NOT NULL,                       -- redacted; the only chat text that is kept
    folder         TEXT,
    last_active_at INTEGER NOT NULL,
    is_at_limit    INTEGER NOT NULL
) STRICT;
CREATE INDEX chat_by_path ON chat (path);
