### Making, listing and restoring backups.

made = Backed up.
made_and_pruned = Backed up, and deleted { COUNT($backups, "older backup") }.
listed_with_safety_copy = { COUNT($backups, "backup") }, and the safety copy of { $created }.
listed = { COUNT($backups, "backup") }.
restored = Restored { COUNT($notebooks, "notebook") }. What it replaced is in { $replaced }.
invalid = { $path } is damaged, or is not a TOMC backup. Nothing was changed.
fix_invalid = Choose another backup.
