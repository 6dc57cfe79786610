### Reviewing a notebook.

item_and_action = An item and an action go together.
fix_item_and_action = Give both, or neither.
no_such_item = The review has no item with that id.
fix_no_such_item = List the items again.
dismissed = Dismissed.
snoozed = Snoozed for 30 days.
reopened = Reopened.
cannot_be_pinned = Only a repeated instruction can be pinned from the review.
fix_cannot_be_pinned = Pin an entry by revising it.
    .window = Open the entry to pin it.
pinned = Saved and pinned as #{ $number }.
listed = { COUNT($items, "item") } to review. Nothing was changed.
also_left_out = { $reason } The same goes for { $others } more.
