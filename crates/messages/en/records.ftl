### What is said about a table as it is read.

and_others = { $list } and { NUMBER($others) } more
no_table = There is no table in it.
no_such_part = It has no sheet or list "{ $wanted }". It has: { $names }.
first_of_several = This is "{ $first }", the first of: { $names }. Add #NAME to the file's name for another.
too_wide = It has more than { $max_columns } columns.
unread_properties = The properties of these pages could not be read: { $pages }.
row = row { $number }
titles = Left out as titles above the header: { $rows }.
no_header = The first row holds values, so the columns are numbered.
left_out = Left out as totals, units, footnotes or a repeated header: { $rows }.
too_long = Rows with more cells than the header, whose values may be in the wrong columns: { $rows }.
cell = row { $number } "{ $text }"
odd_cells = Figures and comparisons on "{ $column }" leave out what is unlike its other cells: { $cells }.
mixed_units = "{ $column }" mixes units ({ $units }), and figures ignore them.
unclear_number = Nothing shows which decimal mark "{ $column }" has, so { $text } is read as { $number }.
unclear_date = In "{ $column }", { $text } can mean two days, so those dates stay text.
date_read_as = In "{ $column }", { $text } is read as { $day }, as the other dates suggest.
times_in_utc = The times in "{ $column }" have different offsets, so each that has one is shown and compared in UTC.
