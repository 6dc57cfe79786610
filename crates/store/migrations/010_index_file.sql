-- A vault's sections, pages and vectors now live in the index file. SQL cannot move them there, so
-- this flag asks src/index_file/moving.rs to. The page table stays, empty, for that move to read.
ALTER TABLE upkeep ADD COLUMN has_vaults_to_move INTEGER NOT NULL DEFAULT 0;
UPDATE upkeep SET has_vaults_to_move = EXISTS (SELECT 1 FROM notebook WHERE folder NOTNULL);

-- The two files cannot commit together. So a deletion that reaches the index file is recorded here,
-- in its own transaction, and stays due until the index file has been scrubbed.
ALTER TABLE upkeep ADD COLUMN index_purges INTEGER NOT NULL DEFAULT 0;
ALTER TABLE upkeep ADD COLUMN index_scrubbed INTEGER NOT NULL DEFAULT 0;

-- For a vault's summary: a hash of the pages in its block, since a rebuilt index may number them anew.
ALTER TABLE summary ADD COLUMN pages_hash INTEGER;

-- Each note adds a segment to the search index, and each search looks into every segment. By
-- default FTS5 lets 16 of them gather before it must merge them.
INSERT INTO entry_index (entry_index, rank) VALUES ('crisismerge', 8);
