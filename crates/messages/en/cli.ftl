### What the command line itself says.

## The frame of the help

usage = Usage
examples = Examples
commands = Commands
arguments = Arguments
options = Options
default_value = [default: { $value }]
group_start = Get started
group_continue = Continue earlier work
group_notes = Keep and find notes
group_notebooks = Manage notebooks
group_upkeep = Look after TOMC
group_deleting = Delete for good
group_programs = For other programs
see_all = `tomc --help` lists every command.
see_command = `tomc COMMAND --help` has a command's options and examples, and `tomc --version` the version.
see_help = `{ $name } --help` tells more.

## Mistakes in the arguments

error_prefix = error:{ " " }
run_with_help = Run the command with --help.
no_command = No command was given.
no_command_fix = Run `tomc --help`.
unknown_command = There is no command `{ $name }`.
unknown_argument = This command does not take `{ $argument }`.
missing_argument = This command needs { $argument }.
given_twice = `{ $argument }` was given twice.
conflicting_arguments = `{ $argument }` cannot be used with `{ $other }`.
missing_value = `{ $argument }` needs a value.
not_a_choice = `{ $argument }` cannot be "{ $value }". The choices are { $choices }.
bad_value = `{ $argument }` cannot be "{ $value }": { $cause }.
other_mistake = The arguments are wrong: { $cause }.
did_you_mean = Did you mean { $words }?
not_positive = it must be a positive integer, such as 2000
looks_like_option = it looks like an option. To give it as text, put `--` before it, or `=` after its option
two_notebooks = A notebook was named both by an argument and by --name.
two_questions = A question was given both by the arguments and by --task.
give_one = Give the one or the other.
no_question = "{ $name }" is a notebook, and no question was given.
no_question_fix = Add a question after it. To ask about that word itself, give it with --task.
unclear_note = Nothing was saved, since it is unclear whether the argument or the piped text is the note.
unclear_note_fix = To save the piped text, add `-`, as in `tomc remember NAME -`.

## Confirmations

deletes_entry = This deletes the entry for good.
deletes_notebook = This deletes the notebook and its snapshots for good.
deletes_everything = This deletes every notebook, snapshot, session, statistic and backup for good.
confirm_with_yes = Run it again with --yes.

## The clipboard, the window and the output

copied = Copied.
copied_by_terminal = Sent to your terminal's clipboard. If nothing pastes, leave out --copy.
clipboard_refused = The clipboard did not take the handoff: { $cause }
clipboard_refused_fix = Leave out --copy to print it.
clipboard_no_display = there is no display.
clipboard_unreachable = the display could not be reached.
opening = Opening the window.
no_display = There is no display to open a window on.
no_display_fix = Use `tomc tui` instead, or the commands that `tomc --help` lists.
no_desktop_app = The desktop app could not be started: { $error }.
no_desktop_app_fix = Build it with `make run`, or put tomc-desktop on your PATH.
output_failed = The output could not be written: { $error }.
after_try = To connect an assistant: tomc setup

## Beside the progress bar

indexing = Indexing
reading = Reading
importing = Importing
exporting = Exporting
downloading = Downloading (MB)
embedding = Embedding
backing_up = Backing up
rewriting = Writing the database
no_folder = No folder is given.
no_folder_fix = Name the folder that Git or your sync tool carries.
