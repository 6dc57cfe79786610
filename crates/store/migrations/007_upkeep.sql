ALTER TABLE upkeep ADD COLUMN believed_at INTEGER;      -- when the clock was last believed, or after a leap when it will be
ALTER TABLE upkeep ADD COLUMN vacuumed INTEGER NOT NULL DEFAULT 0;          -- the last purge that is left only in the log
ALTER TABLE upkeep ADD COLUMN has_stale_words INTEGER NOT NULL DEFAULT 0;   -- of a vault's files that have changed or gone

CREATE INDEX current_by_key ON entry (key_id) WHERE key_id NOT NULL AND superseded_by ISNULL;
