### How this program was installed, and `tomc upgrade`.

runs_from_cache = This TOMC runs from a temporary cache, where assistants would lose it.
fix_runs_from_cache = Run `{ $install }`, and then `tomc setup`.
up_to_date = TOMC { $version } is up to date.
upgraded = Upgraded TOMC from { $previous } to { $version }. An assistant that is running gets it when you restart that assistant.
managed = A package manager installed this TOMC, so it does the upgrade.
fix_managed = Run `{ $command }`.
part_of_app = This TOMC came with the tray app, and is upgraded with it.
fix_part_of_app = Install the app's newer package in the way that you installed this one.
no_address = This TOMC was not installed from a release's address, so it knows of none.
fix_no_address = Upgrade it in the way that you installed it.
not_started = The installer could not be started: { $error }.
fix_not_started = Run the install line again instead.
not_downloaded = The release at { $release_url } could not be downloaded ({ $cause }).
fix_not_downloaded = Check your connection, or name a mirror with --from.
wrong_hash = The download is not the file that was published: its SHA-256 differs. Nothing was changed.
fix_wrong_hash = Try again, or name another mirror with --from.
unsupported = The release at { $release_url } has no program that runs on this system.
fix_unsupported = Keep this version, or build the new one from its source.
not_replaced = The program could not be replaced ({ $cause }).
fix_not_replaced = Check that you may write to its folder, and that the disk has room.
