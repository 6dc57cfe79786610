### What the command line itself says.

## The frame of the help

usage = 用法
examples = 示例
commands = 命令
arguments = 参数
options = 选项
default_value = [默认：{ $value }]
group_start = 开始使用
group_continue = 接着之前的工作
group_notes = 记笔记、找笔记
group_notebooks = 管理笔记本
group_upkeep = 维护 TOMC
group_deleting = 永久删除
group_programs = 供其他程序使用
see_all = `tomc --help` 列出所有命令。
see_command = `tomc 命令 --help` 显示该命令的选项和示例，`tomc --version` 显示版本。
see_help = 详见 `{ $name } --help`。

## Mistakes in the arguments

error_prefix = 错误：
run_with_help = 请加上 --help 运行该命令。
no_command = 没有给出命令。
no_command_fix = 请运行 `tomc --help`。
unknown_command = 没有 `{ $name }` 这个命令。
unknown_argument = 这个命令不接受 `{ $argument }`。
missing_argument = 这个命令需要 { $argument }。
given_twice = `{ $argument }` 给了两次。
conflicting_arguments = `{ $argument }` 不能与 `{ $other }` 同时使用。
missing_value = `{ $argument }` 需要一个值。
not_a_choice = `{ $argument }` 不能是“{ $value }”。可选的值有 { $choices }。
bad_value = `{ $argument }` 不能是“{ $value }”：{ $cause }。
other_mistake = 参数有误：{ $cause }。
did_you_mean = 你是不是想用 { $words }？
not_positive = 它必须是正整数，如 2000
looks_like_option = 它看起来像选项。要把它当作文字，请在前面加 `--`，或在它的选项后面加 `=`
two_notebooks = 参数和 --name 都指定了笔记本。
two_questions = 参数和 --task 都给出了问题。
give_one = 请只保留其中一个。
no_question = “{ $name }”是笔记本的名称，但没有给出问题。
no_question_fix = 请在它后面加上问题。如果问的就是这个词，请用 --task 给出。
unclear_note = 没有保存任何内容：无法确定笔记是参数还是管道里的文字。
unclear_note_fix = 要保存管道里的文字，请加上 `-`，如 `tomc remember NAME -`。

## Confirmations

deletes_entry = 这会永久删除该条目。
deletes_notebook = 这会永久删除该笔记本及其快照。
deletes_everything = 这会永久删除所有笔记本、快照、会话、统计和备份。
confirm_with_yes = 请加上 --yes 再运行一次。

## The clipboard, the window and the output

copied = 已复制。
copied_by_terminal = 已发送到终端的剪贴板。如果粘贴不出内容，请去掉 --copy。
clipboard_refused = 交接内容没能放入剪贴板：{ $cause }
clipboard_refused_fix = 去掉 --copy 即可直接输出。
clipboard_no_display = 没有图形界面。
clipboard_unreachable = 无法连接图形界面。
opening = 正在打开窗口。
no_display = 没有图形界面，无法打开窗口。
no_display_fix = 请改用 `tomc tui`，或 `tomc --help` 列出的命令。
no_desktop_app = 无法启动桌面程序：{ $error }。
no_desktop_app_fix = 请用 `make run` 构建它，或把 tomc-desktop 放到 PATH 中。
output_failed = 无法写入输出：{ $error }。
after_try = 连接助手：tomc setup

## Beside the progress bar

indexing = 正在建立索引
reading = 正在读取
importing = 正在导入
exporting = 正在导出
downloading = 正在下载（MB）
embedding = 正在生成向量
backing_up = 正在备份
rewriting = 正在写入数据库
no_folder = 没有给出文件夹。
no_folder_fix = 请指定由 Git 或同步工具传送的文件夹。
