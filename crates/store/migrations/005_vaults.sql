ALTER TABLE notebook ADD COLUMN folder TEXT;            -- a vault's; its entries only index the files there
ALTER TABLE notebook ADD COLUMN folder_stamp INTEGER;   -- the sum of its files' stamps, once all are indexed
CREATE UNIQUE INDEX notebook_by_folder ON notebook (folder);

-- A file of a vault. Its sections are the entries from first on.
CREATE TABLE page (
    notebook_id   INTEGER NOT NULL REFERENCES notebook ON DELETE CASCADE,
    path          TEXT NOT NULL,
    stamp         INTEGER NOT NULL,
    first         INTEGER NOT NULL,
    sections      INTEGER NOT NULL,
    is_superseded INTEGER NOT NULL,
    mentions      TEXT NOT NULL,                        -- its names and links, in lower case
    about         TEXT NOT NULL                         -- JSON
) STRICT;
CREATE UNIQUE INDEX page_by_path ON page (notebook_id, path);
CREATE INDEX superseded_page ON page (notebook_id) WHERE is_superseded;

-- A review's item that the user has put aside, by its hash.
CREATE TABLE dismissal (
    notebook_id INTEGER NOT NULL REFERENCES notebook ON DELETE CASCADE,
    item        TEXT NOT NULL,
    until       INTEGER NOT NULL,
    PRIMARY KEY (notebook_id, item)
) STRICT, WITHOUT ROWID;
