### The help of each command. `crates/tomc/src/cli/help/mod.rs` says how the ids are made.

## Every command

tomc = AI 助手的本地记忆：交接、过往会话和笔记。
tomc--mcp = 在标准输入输出上提供 MCP 服务，与 `tomc mcp` 相同
tomc--tools = 用于 MCP：`core` 只提供 Python 版 TOMC 的十二个工具
tomc--store = 数据库文件，代替 TOMC_MEMORY_PATH
tomc--json = 输出一个 JSON 对象，内含数据或错误

## Arguments that several commands share

any--name = 笔记本 [默认：本项目的]
any--notebook = 笔记本 [默认：本项目的]
any--same_notebook = 与参数 NAME 相同
any--entry = 条目的编号或键，或资料库页面的路径或标题
any--category = decision、pattern、bug、knowledge，或自定义类别
any--tags = 用来查找它的词
any--about = 这条笔记涉及的文件
any--reason = 写入资料库日志：为什么做这次改动
any--yes = 确认执行
any--budget = 最多返回多少 token [默认：2000]
any--max_chars = 最多返回多少字符
any--task = 需要这些上下文来做什么
any--save = 同时把结果保存为快照
any--format = `messages` 是可直接发给模型 API 的 JSON 列表
any--from = 起始日期（含当天）
any--to = 截止日期（含当天）
any--offset = 跳过这么多项，用于翻页

## Getting started

try = 看一段内置的 120 天对话如何缩减；不保存任何内容
try--examples = tomc try
try--language = 示例的语言 [默认：你的语言]
setup = 把助手连接到 TOMC，或断开连接
setup--examples =
    tomc setup
    tomc setup --client codex --write --hooks
    tomc setup --remove --write
setup--client = claude-code、codex、gemini、opencode、cursor、claude-desktop、vscode、copilot、trae、workbuddy、windsurf、cline、continue、zed、roo、kilo、qwen、kimi、codebuddy、goose、amp、droid、aider 或 all [默认：逐个询问找到的助手]
setup--yes = 不提问：连接找到的所有助手，并添加钩子和技能
setup--write = 实际写入改动，而不只是显示
setup--config = 改用另一个配置文件，而不是该助手默认的
setup--hooks = 同时添加登记会话和用量上限的钩子
setup--skill = 同时添加告诉助手何时使用 TOMC 的技能
setup--remove = 从一个或所有助手中移除 setup 添加的内容；你的数据会保留
setup--mcp_url = 让助手连接某个 `tomc serve`，密钥取自它的 TOMC_API_KEY
setup--link = 输出 Cursor 或 TRAE 的安装链接
tui = 在这个终端里搜索、继续会话、记笔记
tui--examples = tomc tui
open = 打开窗口
open--examples = tomc open

## Continuing work

handoff = 根据对话记录，把一个会话交接给下一个助手
handoff--examples =
    tomc handoff --to codex
    tomc handoff codex --copy
    tomc handoff export.zip --chat 账单 --task "补完测试"
handoff--source = 对话记录或导出文件（`-` 表示标准输入）、会话或快照的编号，或助手的名称 [默认：本工作区最近的会话]
handoff--task = 下一个助手的任务；会附上会话中与它相关的内容
handoff--budget = 最多返回多少 token [会话默认 3000，除非给了 --max-chars]
handoff--chat = 按标题里的词或编号，选择导出文件中的对话 [默认：最新的]
handoff--to = 在项目文件夹里启动这个助手接着做：claude-code、codex、gemini 或 opencode
handoff--copy = 复制到剪贴板而不是输出；通过 SSH 也可用
sessions = 列出、搜索、阅读、暂停或继续各助手的会话
sessions--examples =
    tomc sessions search "链接报错是怎么修好的"
    tomc sessions
sessions_index = 打开过往会话搜索，并等待索引建完
sessions_index--examples = tomc sessions index
sessions_search = 搜索本项目的过往会话，或列出最新的
sessions_search--examples =
    tomc sessions search "为什么不用 Redis 队列了"
    tomc sessions search --file src/upload.rs
sessions_search--query = 一个问题、几个词，或粘贴的报错
sessions_search--file = 只找改动过这个文件的会话
sessions_search--client = 只找这个助手的会话
sessions_search--all = 搜索所有项目
sessions_show = 显示过往会话某一轮前后的内容
sessions_show--examples = tomc sessions show 019c4e7a --turn 7
sessions_show--id = 会话的编号，或编号的开头
sessions_show--turn = 片段旁方括号里的数字 [默认：1]
sessions_pause = 停止为某个会话整理、回忆和记录，搜索时也跳过它
sessions_pause--examples = tomc sessions pause 019c4e7a
sessions_pause--id = { sessions_show--id }
sessions_pause--client = 只在两个助手使用同一编号时需要
sessions_resume = 解除暂停；如果会话没有暂停，就在原来的助手里继续它
sessions_resume--examples = tomc sessions resume 019c4e7a
sessions_resume--id = { sessions_show--id }
sessions_resume--client = { sessions_pause--client }
sessions_forget = 从过往会话索引中删除一个会话，以后也不再收录
sessions_forget--examples = tomc sessions forget 019c4e7a
sessions_forget--id = { sessions_show--id }
sessions_exclude = 不把某个项目的会话收入索引
sessions_exclude--examples = tomc sessions exclude ~/clients
sessions_exclude--folder = 项目，或包含多个项目的文件夹 [默认：当前文件夹]
sessions_exclude--list = 只列出已排除的项目
sessions_include = 取消排除
sessions_include--examples = tomc sessions include ~/clients
sessions_include--folder = 已排除的文件夹 [默认：当前文件夹]
catch-up = 汇总各个助手最近在本项目里做了什么
catch-up--examples = tomc catch-up --since 36h
catch-up--since = 时长（如 36h、2w）或日期 YYYY-MM-DD [默认：7d]
catch-up--all = 包括所有项目
catch-up--budget = 最多返回多少 token [默认：3000]
prepare = 把一段历史缩减为对任务有用的几行
prepare--examples = tomc prepare chat.json --task "我们选了哪个数据库？"
prepare--file = 纯文本、消息 JSON、文档，或助手的对话记录或导出文件；`-` 表示标准输入
prepare--budget = 最多返回多少 token [默认：历史的 60-80%，至少 1024]
contexts = 列出、阅读、重命名、删除、导出和导入快照
contexts--examples = tomc contexts
contexts_list = 列出快照，最新的在前
contexts_list--examples = tomc contexts list --search 发票
contexts_list--search = 只列出含有这段文字的
contexts_show = 输出一个快照
contexts_show--examples = tomc contexts show 3f9a1c
contexts_show--id = 快照的编号，或编号的开头
contexts_rename = 给快照改标题
contexts_rename--examples = tomc contexts rename 3f9a1c "发布说明"
contexts_rename--id = { contexts_show--id }
contexts_rename--title = 新标题
contexts_delete = 永久删除一个快照
contexts_delete--examples = tomc contexts delete 3f9a1c
contexts_delete--id = { contexts_show--id }
contexts_export = 把快照导出为上下文包
contexts_export--examples = tomc contexts export 3f9a1c context.zip
contexts_export--id = { contexts_show--id }
contexts_export--path = 以 .zip 结尾时生成 zip 文件，否则生成文件夹
contexts_export--force = 替换已有的上下文包
contexts_import = 校验上下文包并导入其中的快照
contexts_import--examples = tomc contexts import context.zip
contexts_import--path = 上下文包的 zip 文件或文件夹

## Notes

remember = 把一条笔记或一个文件的内容加入笔记本
remember--examples =
    tomc remember "测试环境的端口是 7002。"
    tomc remember "我们用 Postgres。" --name shop --key 数据库
    git log -5 | tomc remember -
remember--name_or_text = 笔记本。只有一个参数且没有 --file 时，它就是笔记
remember--text = 笔记；`-` 表示标准输入
remember--file = 纯文本、消息 JSON，或助手的对话记录或导出文件
remember--key = 取代键相同的条目，并保留它的历史
remember--replaces = 因这条笔记而过时的条目编号，如 3,7
search = 查找条目；不给搜索词时列出最新的
search--examples =
    tomc search 测试端口
    tomc search --all --category decision --from 2026-03-01
search--query = 几个词或一个问题
search--all = 搜索所有笔记本
search--regex = 搜索词是正则表达式
search--category = 只找这个类别的条目
search--tags = 条目必须带有所有这些标签
search--archived = 只找已归档和已被取代的条目
search--limit = 最多显示多少条 [默认：10]
search--format = `toon` 是给模型看的紧凑表格
recall = 取出笔记本里与某个问题或任务有关的内容
recall--examples =
    tomc recall "测试环境用哪个端口？"
    tomc recall "规划数据库迁移" --name shop --budget 1000
recall--question = 问题或任务。前面可以加上笔记本的名称
recall--task = 用选项给出问题；此时参数表示笔记本
recall--budget = 最多返回多少 token [默认：4000]
read = 阅读一个条目及其历史，或一个范围，如 16-31
read--examples =
    tomc read 12
    tomc read 数据库 --name shop
revise = 更正、固定、归档或恢复一个条目
revise--examples =
    tomc revise 12 correct "测试环境的端口是 7003。"
    tomc revise 12 pin
revise--action = 要做的操作
revise--replaces = 代替操作：因这个条目而过时的条目编号
revise--text = 更正后的内容；`-` 表示标准输入
revise--version = 对资料库页面：`tomc read` 给出的版本
wake = 在预算之内通读整个笔记本
wake--examples = tomc wake --budget 1000
wake--lines = 只输出日志，限定为这么多行
review = 列出冲突、重复、失效的链接和陈旧的笔记
review--examples =
    tomc review
    tomc review --dismiss 5c1e9a07
review--notebook = 笔记本 [默认：所有未加密的]
review--dismiss = 以后不再列出某一项
review--snooze = 30 天内不再列出某一项
review--reopen = 撤销以上两种操作
review--pin = 把反复出现的指示存为固定的笔记

## Notebooks

vault = 把存放 Markdown 和文档的文件夹用作笔记本（资料库）
vault--examples = tomc vault add ~/Notes
vault_scan = 报告文件夹里有什么；不保存也不改动任何内容
vault_scan--examples = tomc vault scan ~/Notes
vault_scan--folder = 存放笔记和文档的文件夹
vault_add = 原地索引一个文件夹，作为笔记本
vault_add--examples = tomc vault add ~/Notes --name notes
vault_add--folder = { vault_scan--folder }
vault_add--name = 笔记本的名称 [默认：文件夹名]
vault_add--base = TOMC 在其中写入的文件夹 [默认：Knowledge Base]
vault_move = 移动或重命名页面，并改写指向它的链接
vault_move--examples = tomc vault move "重试策略" "Knowledge Base/Notes/重试"
vault_move--page = 页面的路径或标题
vault_move--to = 新名称、文件夹，或从资料库顶层算起的路径
vault_move--yes = 允许改动 TOMC 自己的文件夹之外的文件
vault_move--name = 资料库 [默认：唯一的那个]
vault_adopt = 查看一个文件夹，或把其中选定的文件复制到资料库的 Sources
vault_adopt--examples =
    tomc vault adopt ~/阅读
    tomc vault adopt ~/阅读 --copy 论文 简介.md --name 笔记
vault_adopt--folder = { vault_scan--folder }
vault_adopt--copy = 其中要复制的文件和文件夹；原文件保持不变
vault_adopt--name = 接收副本的资料库 [默认：该文件夹本身]
vault_plan = 根据来源列出笔记提纲，或为草稿查找链接和重复
vault_plan--examples =
    tomc vault plan "队列论文" "故障 12"
    tomc vault plan --draft "任务最多重试三次。"
vault_plan--sources = 作为依据的页面的路径或标题
vault_plan--draft = 笔记草稿；`-` 表示读取标准输入
vault_plan--name = { vault_move--name }
vault_query = 从表格或页面文件夹中得到精确的行或统计
vault_query--examples =
    tomc vault query 开销.csv --where "日期 = 2026-03" --order -金额
    tomc vault query 开销.csv --group-by "日期 month" --aggregate "sum 金额"
vault_query--table = CSV、TSV、工作簿或 JSON 文件，文件#工作表，或文件夹
vault_query--filters = 如 "金额 >= 100"、"姓名 contains 李" 或 "付款 is empty"；可重复使用
vault_query--columns = 要显示的列 [默认：全部]
vault_query--aggregate = count，或 sum、avg、min、max、distinct 加列名；可重复使用
vault_query--group_by = 列名，或日期列加 day、month 或 year
vault_query--order = 用来排序的列；前面加减号表示降序
vault_query--dates = 表格本身看不出时，怎样读 02/03/2026 这样的日期
vault_query--limit = 最多返回多少行，上限 1000 [默认：50]
vault_query--offset = 跳过多少行
vault_query--name = { vault_move--name }
vault_demo = 用临时示例看看资料库能做什么
vault_demo--examples = tomc vault demo
vault_demo--keep = 保留示例文件夹
vault_remove = 删除资料库的索引；文件会保留
vault_remove--examples = tomc vault remove notes
vault_remove--notebook = 资料库的名称
vault_trash = 列出资料库里已删除的页面
vault_trash--examples = tomc vault trash notes
vault_trash--notebook = { vault_remove--notebook }
list = 列出笔记本，或按类别统计某个笔记本的条目
list--examples =
    tomc list
    tomc list shop
list--notebook = 要按类别统计的笔记本
notebook = 重命名、合并或共享笔记本，或把它关联到项目
notebook--examples = tomc notebook rename shop store
notebook_rename = 给笔记本改名；它的项目和快照不变
notebook_rename--examples = tomc notebook rename shop store
notebook_rename--old = 笔记本
notebook_rename--new = 新名称
notebook_rename--name = 笔记本，代替第一个参数
notebook_merge = 把一个笔记本的全部内容移入另一个，并删除前者
notebook_merge--examples = tomc notebook merge drafts shop
notebook_merge--from = 将被删除的笔记本
notebook_merge--into = 保留的笔记本
notebook_merge--name = { notebook_rename--name }
notebook_link = 指定某个项目使用的笔记本
notebook_link--examples = tomc notebook link shop
notebook_link--linked = 笔记本
notebook_link--folder = 项目的文件夹 [默认：当前文件夹]
notebook_link--name = { notebook_rename--name }
notebook_link--new = 新建这个笔记本，使本项目不再与别的项目共用笔记
notebook_share = 把笔记本放进由 Git、Syncthing 或 Dropbox 传送的文件夹，或加入一个这样的文件夹
notebook_share--examples =
    tomc notebook share shop docs/memory
    tomc notebook share personal ~/Dropbox/memory
    tomc notebook share shop --stop
notebook_share--shared = 笔记本；用新名称可加入一个已共享的文件夹
notebook_share--folder = 文件夹，不存在时会创建
notebook_share--name = { notebook_rename--name }
notebook_share--stop = 停止共享；笔记本和文件夹都保持原样
notebook_personal = 在每个项目中提供笔记本“personal”，或停止提供
notebook_personal--examples = tomc notebook personal on
notebook_personal--is_on = 是否提供
import = 导入其他记忆工具的笔记、导出文件或上下文包
import--examples = tomc import memory.jsonl --name shop
import--path = toon-memory、OptMem 或 MCP memory 服务的文件或文件夹、带日期的行、导出文件或上下文包；类型按内容判断
import--encrypt = 先加密笔记本，再写入笔记
import--plain = 把加密来源的笔记以明文保存
export = 导出笔记本，不隐去密钥，也不加密
export--examples = tomc export shop --format markdown --output shop.md
export--format = JSON（默认）和 TOON 可以再次导入
export--output = 写入只有你能读取的文件，而不是输出
export--force = 替换已有的文件
summarize = 为一个范围（如 16-31）写摘要，供 wake 显示
summarize--examples = tomc summarize 16-31 "订单已迁到 Postgres。"
summarize--range = 第一个和最后一个条目，按 wake 或保存时给出的写法
summarize--summary = 这些条目的简要内容
encrypt = 加密笔记本及其摘要和快照
encrypt--examples = tomc encrypt personal
encrypt--show_key = 再次输出恢复密钥
decrypt = 解除笔记本的加密
decrypt--examples = tomc decrypt personal

## Looking after TOMC

settings = 查看或更改设置
settings--examples =
    tomc settings --read-transcripts on
    tomc settings
settings--enabled = 关闭后，TOMC 对所有会话暂停
settings--save_contexts = 允许保存快照
settings--save_mcp_results = 保存助手每次请求的结果；还需要打开 --save-contexts
settings--retention_days = 快照保留天数，1 到 3650；更早的会立即删除
settings--read_transcripts = 允许在未指定路径时读取助手的对话记录
settings--search_sessions = 为过往会话建立索引并允许搜索；关闭后删除索引
settings--keep_pruned_sessions = 对话记录被删除后（有些助手 30 天后会删除），会话仍可搜索
settings--language = 命令行、窗口和托盘的语言
settings--theme = 窗口的主题
settings--handoff_shortcut = 托盘程序运行时，按 Ctrl+Alt+Shift+H 复制最近的交接内容
settings--prominence = 钩子主动提供多少项目笔记，以及多积极地要求助手保存
settings--backup_hours = 托盘程序每隔几小时备份；0 表示从不
settings--resources = 后台生成向量用多少算力：四分之一个核心、一半的核心，或全部
status = 显示设置、已保存的内容和最近一次整理
status--examples = tomc status
skills = 把教助手使用 TOMC 的技能交给它们
skills--examples = tomc skills install
skills_install = 为找到的每个支持技能的助手安装技能
skills_install--examples = tomc skills install
skills_package = 把每个技能写成 zip，以便上传到网页助手
skills_package--examples = tomc skills package ~/Downloads/tomc-skills
skills_package--folder = 存放 zip 的文件夹
skills_instructions = 输出一段可放进 AGENTS.md 或网页助手指令的文字
skills_instructions--examples = tomc skills instructions --prominence balanced
skills_instructions--prominence = 使用记忆的积极程度 [默认：当前设置]
doctor = 检查数据库、服务和每个助手
doctor--examples = tomc doctor
doctor--public_url = 改为像网页助手那样试一试这个公开地址
upgrade = 安装最新版本，助手运行时也可以
upgrade--examples = tomc upgrade
upgrade--from = 今后使用的发布文件镜像 [默认：安装时的来源]
model = 查看、安装或移除语义、语音和图片模型
model--examples = tomc model install multilingual
model_install = 下载模型并开始使用
model_install--examples = tomc model install multilingual
model_install--model = 语义搜索：english（91 MB），或支持中文的 multilingual（480 MB）。录音：speech（293 MB）、speech-tiny（154 MB）或 speech-small（970 MB）。图片：pictures（1.5 GB）
model_install--from = Hugging Face 的镜像，或存放模型文件的文件夹
model_embed = 立即用全部核心为等待中的条目生成向量
model_embed--examples = tomc model embed
model_remove = 删除模型及其生成的内容；你的笔记和文件保持不变
model_remove--model = 哪一个 [默认：语义搜索的模型]
model_remove--examples = tomc model remove
jobs = 列出、取消或重试后台的索引和向量任务
jobs--examples = tomc jobs
jobs_retry = 重新开始已取消或失败的任务
jobs_retry--examples = tomc jobs retry
jobs_retry--id = 任务的编号 [默认：全部]
jobs_cancel = 停止任务，直到重试；已完成的部分会保留
jobs_cancel--examples = tomc jobs cancel 3
jobs_cancel--id = { jobs_retry--id }
stats = 估算节省了多少上下文
stats--examples = tomc stats --period 7d
stats--period = 按 UTC 日期计算
backup = 保存数据库的压缩副本
backup--examples =
    tomc backup
    tomc backup --list
backup--watch = 持续运行，有改动时每隔这么多分钟再备份一次
backup--keep = 保留最新的几份 [默认：10]
backup--list = 只列出备份
restore = 恢复到某个备份，并保留被替换的内容
restore--examples = tomc restore memory.sqlite3.gz
restore--file = `tomc backup --list` 列出的备份；会先校验

## Deleting

forget-entry = 永久删除一个条目及其更正前的版本
forget-entry--examples = tomc forget-entry 12 --yes
forget-entry--entry = 编号表示一个条目，键表示它的全部历史；也可以是资料库页面的路径或标题
forget = 永久删除一个笔记本及其快照
forget--examples = tomc forget drafts --yes
forget--notebook = 笔记本
erase-all = 永久删除所有笔记本、快照、会话、统计和备份
erase-all--examples = tomc erase-all --yes

## For other programs

serve = 通过 HTTP 提供工具，或管理所用的密钥
serve--examples = tomc serve --port 8662
serve--port = 0 表示任选一个空闲端口
serve--host = 监听的地址；0.0.0.0 允许其他电脑访问
serve--allow_host = 客户端访问服务或其代理时使用的主机名
serve_keys = 列出密钥，但不显示其内容
serve_keys--examples = tomc serve keys
serve_add-key = 为一个客户端生成密钥并输出
serve_add-key--examples = tomc serve add-key laptop
serve_add-key--name = 密钥的名称
serve_revoke-key = 删除一个密钥，对运行中的服务同样生效
serve_revoke-key--examples = tomc serve revoke-key laptop
serve_revoke-key--name = { serve_add-key--name }
serve--public_url = 你的隧道或代理的 HTTPS 地址，网页助手可在此登录
serve_add-key--scopes = 它可以做什么 [默认：read,write]
serve_add-key--notebooks = 它只能使用的笔记本 [默认：全部]
serve_install = 把服务器作为你的用户服务运行，每次登录时启动
serve_install--examples = tomc serve install --public-url https://memory.example.com
serve_install--port = 监听的端口
serve_install--host = { serve--host }
serve_install--allow_host = { serve--allow_host }
serve_install--public_url = { serve--public_url }
serve_uninstall = 停止并移除该服务
serve_uninstall--examples = tomc serve uninstall
auth = 允许 claude.ai、ChatGPT 等网页助手连接，或断开它们
auth--examples = tomc auth pair
auth_pair = 获取配对码；把服务器的 /mcp 地址添加到网页助手后需要输入它
auth_pair--examples = tomc auth pair
auth_sessions = 列出已连接的网页助手
auth_sessions--examples = tomc auth sessions
auth_revoke = 立即结束某个网页助手的访问权限
auth_revoke--examples = tomc auth revoke 3fa1c09e
auth_revoke--id = `tomc auth sessions` 列出的 ID
auth_revoke--all = 全部结束
mcp = 在标准输入输出上提供 MCP 服务
mcp--examples = tomc mcp --tools core
hook = 根据标准输入里助手的钩子事件登记会话
hook--examples = tomc hook --client codex
hook--client = claude-code、codex、gemini 或 cursor；默认按事件判断
hook--memory_path = { tomc--store }
completions = 输出 shell 的补全脚本
completions--examples = tomc completions fish > ~/.config/fish/completions/tomc.fish
completions--shell = shell 的名称
