ALTER TABLE preparation ADD COLUMN project TEXT;        -- the worktree's folder
