-- Whether the notebook "personal" is offered in every project. One that exists already is not.
ALTER TABLE notebook ADD COLUMN is_offered_everywhere INTEGER NOT NULL DEFAULT 0;
-- The folder of a vault that TOMC writes to, if the user has chosen another than the usual one.
ALTER TABLE notebook ADD COLUMN base TEXT;

-- A notebook that is kept in step with a folder.
CREATE TABLE share (
    notebook_id   INTEGER PRIMARY KEY REFERENCES notebook ON DELETE CASCADE,
    folder        TEXT NOT NULL UNIQUE,
    folder_stamp  INTEGER,                              -- of its files, when they were last read
    revision      INTEGER,                              -- of the notebook, when it was last written out
    next_position INTEGER NOT NULL DEFAULT 0,           -- of the notebook, at that time
    conflicts     INTEGER NOT NULL DEFAULT 0
) STRICT;

-- An entry that has, or has had, a file in that folder.
CREATE TABLE shared_entry (
    notebook_id     INTEGER NOT NULL REFERENCES share ON DELETE CASCADE,
    position        INTEGER NOT NULL,
    id              TEXT NOT NULL,                      -- the same on every computer
    marks           TEXT,                               -- JSON, as the folder has them; NULL once it is deleted
    is_deletion_due INTEGER NOT NULL DEFAULT 0,         -- its file still has its text
    PRIMARY KEY (notebook_id, position)
) STRICT, WITHOUT ROWID;
