### The questions and remarks of `tomc setup`.

none_found = No assistant was found. Name one with --client; `tomc setup --help` lists them.
already_set_up = Already set up: { $names }.
run_a_line = These assistants were found. Run a line to connect one, or `tomc setup --yes` for all.
introduction = TOMC shows the change that it would make for each assistant, and then asks.
connect =
    This changes { $files }.
    Connect { $client }?
skipped = Skipped.
failed = { $client }: { $failure }
not_connected = Not connected: { $names }.
search_sessions =
    Let your assistants search all your past sessions, and fetch handoffs from them?
    TOMC reads their transcripts, and keeps a copy of the talk on this computer, without secrets.
keep_pruned = Claude Code and Gemini CLI delete a session after 30 days. Keep such sessions searchable?
model =
    Search by meaning finds a note by other words than its own, and runs on this computer.
    Download its model of { $size } MB from Hugging Face?
meaning_is_off = Search by meaning is off. `tomc model install` downloads its model.
vault = Your assistants can also search a folder of your notes, such as an Obsidian vault.
vault_path = Type its path, or press Enter to skip:
