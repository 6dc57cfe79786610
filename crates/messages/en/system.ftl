### Errors of the operating system. `$error` is what the system said, which is already English.

not_found = { $error }
permission_denied = { $error }
storage_full = { $error }
read_only_disk = { $error }
not_a_folder = { $error }
address_in_use = { $error }
