-- Work that takes too long for a call. A row lasts until its work is done, or its notebook is deleted.
CREATE TABLE job (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,      -- never reused, so a number that a user has seen means one job
    kind        TEXT NOT NULL,                          -- indexing, extraction or embedding
    notebook_id INTEGER REFERENCES notebook ON DELETE CASCADE,  -- NULL if the work is for all notebooks
    stage       TEXT NOT NULL DEFAULT 'requested',      -- requested, started, cancelled or failed
    done        INTEGER NOT NULL DEFAULT 0,
    total       INTEGER NOT NULL DEFAULT 0,
    failed_at   INTEGER,
    cause       TEXT                                    -- why it failed; never stored text
) STRICT;
CREATE UNIQUE INDEX job_by_task ON job (kind, ifnull(notebook_id, 0));
