### Why an embedding model cannot be installed or run.

network = the download failed: { $error }
corrupt = { $file } is not the file that was published: its SHA-256 differs
missing = { $file } is not in that folder
busy = another process is installing it
damaged = its files are damaged
unusable = its files cannot be used: { $error }
