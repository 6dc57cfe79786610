### Errors in the arguments of a call.

unknown = Unknown argument `{ $name }`.
wrong_kind = `{ $name }` must be { $expected }.
fix_wrong_kind = Call again with that corrected.
missing = The argument `{ $name }` is missing.
none_taken = This tool takes no arguments.
taken = The arguments are: { $names }.
one_of = one of { $choices }
integer_between = an integer from { $minimum } to { $maximum }
positive_integer = a positive integer
whole_number = a whole number
boolean = true or false
words = a list of words
text = text
do_not_fit = The arguments do not fit `{ $operation }`.
fix_do_not_fit = Check their names and types.
the_input = The input
task_too_long = The task is longer than the limit of 20,000 characters.
fix_task_too_long = Put long text in the history, and keep the task short.
fix_name = Give a short name.
fix_label = Put long text in the note itself.
not_one_line = { $what } must be one line of 1 to { $max_chars } characters.
bad_session_id = The session id is not one that a client would give.
fix_session_id = Pass the id that TOMC's hook gave, or leave it out.
bad_date = A date is not one of the form YYYY-MM-DD.
fix_date = Write it as in 2026-03-01.
