### Cutting a history or a notebook down for a task.

is_handed_off = A session or a snapshot is handed off, and not prepared.
fix_is_handed_off = Use `tomc handoff`.
    .window = Copy its handoff instead.
notebook_is_empty = "{ $name }" has no current entry.
fix_notebook_is_empty = Remember something first.
demonstration = A { $days }-day chat went from { NUMBER($input_tokens) } to { NUMBER($output_tokens) } tokens ({ $percent }% less), with no model. Nothing was saved.
system_too_long = The system messages alone take { NUMBER($system_tokens) } tokens of the budget of { NUMBER($total_tokens) }.
delivery = Delivery { $id }.
saved = Saved as context { $id }.
sizes = { NUMBER($input_tokens) } → { NUMBER($output_tokens) } tokens
unchanged = Nothing has changed since that delivery.
delta = Changes since that delivery ({ $sizes }); [GONE] lists what has gone or no longer ranks.
all_fits = It all fits ({ NUMBER($input_tokens) } tokens), so it is unchanged.
    .terminal = It all fits ({ NUMBER($input_tokens) } tokens), so all of it is shown, whether or not it bears on the question.
left_out = { NUMBER($left_out) } of { NUMBER($lines) } lines left out in whole or part
nothing_matches = No line has the task's words, so this has only the latest values and lines ({ $sizes }, { $left_out }).
cut_to_cap = { $sizes }, { $left_out } to fit { NUMBER($chars) } characters; ask a narrower task for the rest.
cut_to_budget = { $sizes }, { $left_out }; ask another task or raise the budget for more.
