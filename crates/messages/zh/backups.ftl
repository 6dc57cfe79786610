made = 已备份。
made_and_pruned = 已备份，并删除了 { NUMBER($backups) } 份旧备份。
listed_with_safety_copy = 共 { NUMBER($backups) } 份备份，另有一份 { $created } 的安全副本。
listed = 共 { NUMBER($backups) } 份备份。
restored = 已恢复 { NUMBER($notebooks) } 个笔记本。被替换掉的内容保存在 { $replaced }。
invalid = { $path } 已损坏，或者不是 TOMC 的备份。未作任何改动。
fix_invalid = 请另选一份备份。
