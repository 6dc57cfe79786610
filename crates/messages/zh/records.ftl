### What is said about a table as it is read.

and_others = { $list }，另有 { NUMBER($others) } 处
no_table = 其中没有表格。
no_such_part = 其中没有名为“{ $wanted }”的工作表或列表。现有：{ $names }。
first_of_several = 这是“{ $first }”，即以下各表中的第一个：{ $names }。在文件名后加 #名称 可查询其他的。
too_wide = 它的列数超过了 { $max_columns }。
unread_properties = 无法读取这些页面的属性：{ $pages }。
row = 第 { $number } 行
titles = 表头之上的行没有计入：{ $rows }。
no_header = 第一行就是数据，所以各列按序号命名。
left_out = 作为合计、单位、脚注或重复表头而没有计入的行：{ $rows }。
too_long = 这些行的单元格比表头多，数值可能错位：{ $rows }。
cell = 第 { $number } 行“{ $text }”
odd_cells = “{ $column }”中这些单元格与其余的不同，不参与比较和统计：{ $cells }。
mixed_units = “{ $column }”混用了多种单位（{ $units }），统计时不区分单位。
unclear_number = 看不出“{ $column }”用的是哪种小数点，所以把 { $text } 读作 { $number }。
unclear_date = “{ $column }”中的 { $text } 可以指两个日子，所以这些日期仍按文本处理。
date_read_as = 根据其他日期，“{ $column }”中的 { $text } 读作 { $day }。
times_in_utc = “{ $column }”中各时间的时区偏移不同，所以带偏移的时间都按 UTC 显示和比较。
