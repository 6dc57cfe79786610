### The queries of a vault's tables.

answer = The whole answer has { COUNT($total, "row") }.
layout = { $table } has { COUNT($records, "record") }, with the columns { $columns }.
of_numbers = { $name } (numbers)
of_dates = { $name } (dates)
more = These are { NUMBER($shown) }; offset { $next } gives more.
    .terminal = These are { NUMBER($shown) }; --offset { $next } gives more.
    .window = These are { NUMBER($shown) } of them.
not_found = The vault has no table, and no folder of pages, named "{ $name }".
namesakes = Several tables are named "{ $name }".
fix_choose = Give a folder's path, or one of these: { $paths }.
fix_no_tables = A table is a CSV, TSV, workbook or JSON file with records in it, or a folder of Markdown pages.
empty = The table is empty.
too_many = A query's list may have at most { $max_items } items.
fix_too_many = Ask for less at once.
no_such_column = There is no column "{ $name }".
fix_no_such_column = Choose among: { $names }.
bad_filter = "{ $text }" is no condition.
fix_bad_filter = Write a column, then =, !=, <, <=, >, >= or contains, and a value; or a column and "is empty".
misfit = "{ $value }" cannot be compared with the column "{ $name }".
fix_number = Write one number, such as 1234.5. Each condition is an item of its own.
fix_date = Write a date as 2026-03-31, a month as 2026-03, or a year. Each condition is an item of its own.
not_numbers = The column "{ $name }" does not hold numbers.
fix_not_numbers = Look at its rows, or choose another column.
bad_figure = "{ $text }" is no figure.
fix_bad_figure = Write count, or one of sum, avg, min, max and distinct before a column.
unclear_dates = Nothing in "{ $name }" shows whether the day or the month comes first.
fix_unclear_dates = Ask the user, and give dates as dmy, mdy or ymd.
    .terminal = Add --dates dmy, --dates mdy or --dates ymd.
    .window = Choose the order of the dates.
