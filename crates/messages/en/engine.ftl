### Why the engine refuses a history or a task.

bad_pattern = the regular expression cannot be used: { $cause }
empty_task = the task is empty
empty_history = the history is empty
no_request = the user said nothing in that chat
binary = the text holds NUL characters, so it is binary data or UTF-16 without a byte order mark
malformed_json = the message JSON { $problem } at line { $line }, column { $column }
missing_role = message { $position } has no "role"
unreadable_date = the time of message { $position } { $fault }
no_room = no evidence fits; the best line needs about { $tokens } tokens and { $chars } characters
json_cut_off = is cut off
json_wrong_type = has a value of the wrong type
json_syntax = has a syntax error
date_ambiguous_order = does not show whether its day or its month comes first
date_ambiguous_year = does not show whether its year comes first or last
date_incomplete = has no year, or counts from an unknown day as "yesterday" does
date_unrecognised = is not a date in a known spelling
