### The keys of the HTTP server.

bad_name = A key's name is 1 to { $max_chars } small letters, digits and hyphens.
fix_bad_name = Give one such as work-laptop.
too_short = { $variable } must be at least { $min_chars } ASCII characters, with no space.
fix_too_short = Give a longer one, or unset it to have one made.
listed = { COUNT($keys, "stored key") }.
name_in_use = There is a key of that name.
fix_name_in_use = Revoke it first, or choose another name.
rights = the scopes { $scopes }, in every notebook
rights_in = the scopes { $scopes }, in { $notebooks }
made = Whoever has this key has { $rights }. It is also in { $path }.
not_found = There is no key of that name.
fix_not_found = List them with `tomc serve keys`.
revoked = Revoked, also for a server that is running.
gained = These HTTP keys or web assistants may use "{ $name }", and so can now reach these notes: { $holders }.
limits_unchecked = The limits of HTTP keys and web assistants could not all be brought up to date. { $cause }
