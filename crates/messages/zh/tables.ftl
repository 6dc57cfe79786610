### The queries of a vault's tables.

answer = 结果共 { NUMBER($total) } 行。
layout = { $table } 有 { NUMBER($records) } 条记录，各列为 { $columns }。
of_numbers = { $name }（数字）
of_dates = { $name }（日期）
more = 这里是 { NUMBER($shown) } 行；用 --offset { $next } 查看更多。
    .window = 这里是其中的 { NUMBER($shown) } 行。
not_found = 资料库里没有名为“{ $name }”的表格或页面文件夹。
namesakes = 有多张表格都叫“{ $name }”。
fix_choose = 请给出文件夹的路径，或从这些中选择：{ $paths }。
fix_no_tables = 表格可以是含有记录的 CSV、TSV、工作簿或 JSON 文件，也可以是装着 Markdown 页面的文件夹。
empty = 这张表格是空的。
too_many = 查询的每个列表最多 { $max_items } 项。
fix_too_many = 请一次少查一些。
no_such_column = 没有名为“{ $name }”的列。
fix_no_such_column = 可选：{ $names }。
bad_filter = “{ $text }”不是条件。
fix_bad_filter = 先写列名，再写 =、!=、<、<=、>、>= 或 contains，最后写值；或写列名加“is empty”。
misfit = “{ $value }”无法与“{ $name }”列比较。
fix_number = 请写一个数，如 1234.5。每个条件单独写一项。
fix_date = 日期写作 2026-03-31，月份写作 2026-03，也可以只写年份。每个条件单独写一项。
not_numbers = “{ $name }”列不是数字。
fix_not_numbers = 请查看它的各行，或另选一列。
bad_figure = “{ $text }”不是统计方式。
fix_bad_figure = 请写 count，或在列名前写 sum、avg、min、max、distinct 之一。
unclear_dates = 看不出“{ $name }”中是日在前还是月在前。
fix_unclear_dates = 请加上 --dates dmy、--dates mdy 或 --dates ymd。
    .window = 请选择日期的顺序。
