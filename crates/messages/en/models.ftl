### Installing, running and removing the models for search by meaning.

fix_network = Run it again to resume, or name a mirror or a folder with --from.
    .window = Try again to resume, or enter a mirror or a folder.
fix_files = Take model.safetensors and the JSON files from { $name }.
fix_busy = Wait for it.
fix_damaged = Check the free space, and run `tomc model install { $model }`.
    .window = Check the free space, and download the model again in Settings.
not_ready = The { $model } model is not ready, since { $cause }.
off = off
files_missing = on, but the files are missing; run `tomc model install { $model }`
    .window = on, but the files are missing
on = on, with the { $model } model: { COUNT($embedded, "entry") } embedded, { $waiting }
none_waiting = none waiting
in_background = { NUMBER($count) } being done in the background
halted = { NUMBER($count) } waiting for `tomc model embed` or `tomc jobs retry`
    .window = { NUMBER($count) } waiting
waiting = { NUMBER($count) } waiting for `tomc model embed` or the next search
    .window = { NUMBER($count) } waiting for the next search
state = Search by meaning is { $state }.
installed = Search by meaning is on. { COUNT($entries, "entry") } will be embedded in the background; `tomc model` shows how far that has come.
    .window = Search by meaning is on. { COUNT($entries, "entry") } will be embedded in the background.
removed = Search by meaning is off. The model and the vectors are deleted, and your notes stay.
none_installed = No model is installed.
fix_none_installed = Run `tomc model install`.
    .window = Download one in Settings.
needs_key = An encrypted notebook is embedded only where its key can be had.
