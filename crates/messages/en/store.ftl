### Why the database cannot be used.

busy = another process has held the database locked for too long
damaged = the database is damaged, or is not a database
newer = the database has format { $found }, from a newer release; this one reads up to format { $known }
deleted = the database was deleted while a job was at work on it
foreign = the file is another program's database
no_key = the notebook is encrypted, and its key cannot be had: { $cause }
wrong_key = the notebook is encrypted with another key
notebook_full = the notebook has no room for more entries
replaced = the notebook was deleted or restored meanwhile
index_lost = an index was damaged or deleted meanwhile, and will be rebuilt
disk_full = the disk is full
read_only = the database or its folder is read-only, or cannot be opened
folder = the data folder cannot be used: { $error }
sqlite = the database failed: { $error }
keychain_has_none = the keychain has none
