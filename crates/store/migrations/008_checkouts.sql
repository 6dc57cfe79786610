-- A checkout is one copy of a project on a disk. Its notebook follows these marks, and not its path alone.
CREATE TABLE checkout (
    id          INTEGER PRIMARY KEY,
    notebook_id INTEGER NOT NULL REFERENCES notebook ON DELETE CASCADE,
    place       TEXT,                                   -- its Git folder, or its own; NULL if it is on another computer
    stamp       TEXT,                                   -- names that folder on its disk, and survives a move
    remote      TEXT,                                   -- where its origin is, without credentials
    reflog_line TEXT,                                   -- a hash of its last reflog line, which survives a copy
    root_commit TEXT,                                   -- only from an export
    linked_at   INTEGER NOT NULL
) STRICT;
CREATE INDEX checkout_by_notebook ON checkout (notebook_id);
-- A repository that came to this path after the notebook's last note may be a stranger.
INSERT INTO checkout (notebook_id, place, linked_at)
SELECT id, project, updated_at FROM notebook WHERE project NOTNULL;
DROP INDEX notebook_by_project;
ALTER TABLE notebook DROP COLUMN project;

-- The files that have been imported into a notebook, by a hash of their paths.
CREATE TABLE import_source (
    notebook_id INTEGER NOT NULL REFERENCES notebook ON DELETE CASCADE,
    source      TEXT NOT NULL,
    PRIMARY KEY (notebook_id, source)
) STRICT, WITHOUT ROWID;

-- The notebooks that were merged into this one, by when they were made. Older backups still hold them apart.
CREATE TABLE merged_notebook (
    notebook_id INTEGER NOT NULL REFERENCES notebook ON DELETE CASCADE,
    created_at  INTEGER NOT NULL
) STRICT;

-- How far a write of many batches has come, so that running it again adds only the rest.
CREATE TABLE unfinished_write (
    notebook_id INTEGER NOT NULL REFERENCES notebook ON DELETE CASCADE,
    hash        TEXT NOT NULL,
    start       INTEGER NOT NULL,
    added       INTEGER NOT NULL,
    PRIMARY KEY (notebook_id, hash)
) STRICT, WITHOUT ROWID;

ALTER TABLE entry ADD COLUMN is_corrected INTEGER NOT NULL DEFAULT 0;   -- its successor is the same note, reworded
ALTER TABLE entry ADD COLUMN is_moved_in INTEGER NOT NULL DEFAULT 0;    -- it was first written in another notebook
ALTER TABLE snapshot ADD COLUMN drawn_from TEXT;        -- JSON: the positions of the entries behind it; NULL if unknown
ALTER TABLE upkeep ADD COLUMN leapt_at INTEGER;         -- a time far past believed_at that is not yet confirmed
