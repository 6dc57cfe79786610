### What `tomc tui` says.

## The frame

no_terminal = `tomc tui` 的输入和输出都必须是终端。
no_terminal_fix = 通过 SSH 时请用 `ssh -t`；在脚本里请用 `tomc --help` 列出的命令。
too_small = 终端太小。请放大窗口，或按 Ctrl+C 退出。
tab_sessions = 会话
tab_search = 搜索
tab_note = 记笔记
tab_review = 检查
tab_notebooks = 笔记本
tab_status = 设置
paused = TOMC 已暂停
loading = 正在加载…
cancel = 取消
unsaved_title = 笔记还没有保存
unsaved_back = 回去继续写
unsaved_discard = 放弃它并退出

## Beside a key, at the foot of the screen

hint_tab = 下一页
hint_help = 按键
hint_move = 移动
hint_choose = 选择
hint_accept = 确定
hint_complete = 补全
hint_scroll = 滚动
hint_back = 返回
hint_zoom = 放大
hint_continue = 继续
hint_actions = 操作
hint_copy = 复制
hint_allow = 允许
hint_this_project = 本项目
hint_all_projects = 所有项目
hint_everywhere = 全部
hint_save = 保存
hint_notebook = 换笔记本
hint_settle = 处理
hint_dismiss = 忽略
hint_snooze = 稍后
hint_undo = 撤销
hint_add_vault = 添加资料库
hint_change = 更改

## The page of keys

keys_title = 按键（^ 表示 Ctrl）
key_tab = 下一页或上一页
key_number = 按位置切换页面
key_arrows = 在列表中移动
key_enter = 显示所选行可做的操作
key_page = 滚动预览
key_zoom = 放大预览，或还原
key_copy = 复制交接内容或笔记
key_scope = 切换本项目或全部；记笔记时换笔记本
key_task = 给交接内容加上接下来的任务
key_save = 保存笔记
key_delete = 删除一个词、删到行首、删到行尾
key_undo = 撤销输入
key_suspend = 回到 shell，用 fg 返回
key_escape = 返回、清空搜索或退出
key_quit = 退出

## Sessions

sessions_placeholder = 输入标题、问题或报错
in_project = 项目 { $project }
in_all_projects = 所有项目
sessions_unasked =
    TOMC 可以在这里列出各助手的会话，并把任何一个交接给下一个助手。
    它还没有读取任何会话。按 Enter 做选择。
sessions_paused = TOMC 已暂停，不会读取会话。按 Enter 前往设置。
sessions_none = 还没有会话。与 Claude Code、Codex、Gemini CLI 等助手的对话会显示在这里。
sessions_none_here = 本项目没有匹配的会话。按 Ctrl+R 在所有项目里找。
nothing_fits = 没有匹配的结果。换些词试试，比如当时用过的名称。
only_titles = 只搜索了标题。按 Ctrl+G 同时搜索内容。
not_indexed = 还有 { NUMBER($count) } 份对话记录未建立索引
loose_fit = 没有很贴合的会话
unreadable = { NUMBER($count) } 个文件无法读取，原因见 tomc sessions
handoff = 交接内容
sizes = { NUMBER($before) } → { NUMBER($after) } token
transcript_deleted = 它的对话记录已被删除，只能阅读，不能继续。
copy_handoff = 复制交接内容
continue_in = 带着交接内容启动 { $client }
resume_in = 在 { $client } 里继续原会话
set_task = 给交接内容加上接下来的任务…
print_handoff = 输出交接内容并退出
read_session = 阅读会话
task_title = 接下来的任务
task_help = 交接内容会附上会话中与它相关的内容。
copied_handoff = 已复制交接内容，共 { NUMBER($tokens) } 个 token。
copied_by_terminal = 复制是通过终端完成的。如果粘贴不出内容，请在终端里允许 OSC 52。
consent_title = 要读取各助手的对话记录吗？
consent_reading = 为了列出会话，TOMC 会就地读取对话记录，只保存每个会话的标题和路径。之后你的助手也能取得交接内容。
consent_searching = 为了搜索会话，它会在本机保存发言和命令的副本（已去除密钥），你的助手也能搜索。关闭该设置即删除副本。
consent_search = 列出并搜索
consent_read = 只列出
consent_refuse = 暂不
sessions_indexed = 现在可以搜索 { NUMBER($count) } 个会话。

## Search

search_placeholder = 向笔记和过往会话提问
everywhere = 所有笔记本和会话
in_notebook = 笔记本“{ $notebook }”
search_empty = 最近没有笔记。输入文字即可搜索全部内容，或按 Tab 记一条。
only_notes = 只搜索了笔记。按 Ctrl+G 加上过往会话。
locked = 没有密钥，未搜索：{ $notebooks }
kind_note = 笔记
kind_page = 页面
whole_page = 整个页面
copy_note = 复制内容
copied_note = 已复制内容。
correct = 更正…
correct_title = 更正 { $entry }
correct_help = 原来的内容会留在历史里。
pin = 固定
unpin = 取消固定
archive = 归档
restore = 恢复
delete = 删除…
delete_title = 删除 { $entry }？
delete_consequence = 更正前的版本以及包含它的摘要和快照也会一并删除。
delete_for_good = 永久删除

## Writing a note

note_to = 记到“{ $notebook }”
note_to_project = 记到项目 { $project }
note_placeholder = 可能会变的值请这样写：端口 = 7002
latest_notes = 最新的笔记
no_notes_yet = 还没有。
note_paused = TOMC 已暂停，笔记没有保存。请在“设置”里启用 TOMC。
choose_notebook = 记到哪个笔记本？
projects_notebook = 本项目的笔记本
new_notebook = 新建…
name_title = 笔记本的名称
name_help = 保存第一条笔记时会建立这个笔记本。

## The review

to_review = { NUMBER($count) } 项待检查
review_empty = 没有需要检查的内容。冲突、重复、失效的链接和陈旧的笔记会显示在这里。
keep_one = 保留 { $kept }，把 { $old } 标为已被取代
save_and_pin = 存为固定的笔记
dismiss = 忽略
snooze = 30 天后再提醒

## Notebooks and vaults

notebooks_title = 笔记本和资料库
none_recent = 最近没有条目。搜索仍能找到已归档的。
search_it = 在其中搜索
write_in_it = 在其中记笔记
add_vault = + 添加资料库…
vault_help = 资料库是存放 Markdown 和文档的文件夹，比如 Obsidian 的库。TOMC 会原地建立索引，供你和助手搜索。
vault_title = 添加资料库
vault_folder = 它的文件夹，如 ~/Notes。保存之前会先显示里面有什么。
vault_holds = 其中有 { NUMBER($notes) } 篇笔记、{ NUMBER($documents) } 个文档和 { NUMBER($images) } 张图片，发现 { NUMBER($problems) } 个问题。建立索引不会改动它们。
vault_index = 建立索引
vault_name = 换个名称建立索引…
vault_name_help = 你和助手会用这个名称指代资料库。
vault_indexing = 正在为资料库建立索引
name_taken = 已有同名的笔记本。
still_indexing = 请等索引建完。
remove_vault = 移除资料库…
remove_vault_title = 移除“{ $notebook }”？
remove_vault_consequence = 只会删除 TOMC 为它建立的索引和快照。你的文件会保留。
remove = 移除

## Settings and jobs

settings_title = 设置和状态
stop_job = 停止，保留已完成的部分
retry_job = 重新开始
on = 开
off = 关
turn_off = 关闭
enabled = 启用 TOMC
enabled_help = 关闭后对所有会话暂停：不再读取或保存任何内容。
read_transcripts = 读取对话记录
read_transcripts_help = 就地读取助手的对话文件以生成交接内容。只保存路径和标题。
read_transcripts_off = 这会删除会话列表及其索引，包括对话记录已不存在的保留会话。对话记录本身不受影响。
search_sessions = 搜索会话
search_sessions_help = 在本机保存助手对话里的发言和命令（已去除密钥），供你和助手搜索。
search_sessions_off = 这会删除过往会话的索引，包括对话记录已不存在的保留会话。对话记录本身不受影响。
keep_pruned = 保留已删除的会话
keep_pruned_help = Claude Code 和 Gemini CLI 会在 30 天后删除对话。打开后，这些对话仍可搜索。
keep_pruned_off = 对话记录已不存在的会话只保存在索引里。关闭后，它们会被永久删除。
prominence = 主动提供项目笔记
prominence_help = 钩子向对话提供多少项目笔记，以及多积极地要求它保存。
light = 少量
balanced = 适中
maximal = 最多
save_contexts = 保存上下文
save_contexts_help = 允许保存快照：任务和整理出的内容，其中的密钥会被隐去。
save_results = 保存 MCP 结果
save_results_help = 助手每次请求的结果都保存为快照。需要先开启“保存上下文”。
retention = 快照保留时间
retention_help = 1 到 3650 天。更早的快照会被删除，笔记永不过期。
retention_shorter = 超过 { NUMBER($count) } 天的快照会立即永久删除。
days = { NUMBER($count) } 天
shorten = 缩短
not_a_number = 请输入天数，如 30。
resources = 后台任务
resources_help = 按语义搜索处理新条目时用多少算力：四分之一个核心、一半的核心，或全部。
quiet = 安静
normal = 标准
performance = 高性能
language = 语言 · Language
language_help = 用于这个界面、命令行、窗口和托盘。
system = 跟随系统
english = English
chinese = 简体中文
