has_plugin = { $client } 已装有 TOMC 的插件，再配置一次就重复了。请只保留一个。
variable_in_path = { $client } 的数据库路径中含有变量，钩子无法展开它。请写出完整路径，再重新配置。
edited_hook_kept = 你修改过 { $client } 的 { $event } 钩子，修改已保留。
no_hooks = { $client } 没有 TOMC 能使用的钩子。
other_name = { $client } 中还有一项名为“{ $name }”的 TOMC 配置，请删除它。
other_store = 配置项“{ $name }”把笔记存放在 { $store }。要让命令行也使用这些笔记，请把 TOMC_MEMORY_PATH 设为该路径。
plugin_remains = { $client } 还装有 TOMC 的插件，请用它自己的插件命令移除。
shared_hook = { $file } 中有一个 { $event } 钩子同时运行 `tomc hook` 和你自己的命令，因此保留了下来。请手动去掉其中的 `tomc hook`。
no_key_written = 配置中不会写入密钥。请在启动助手的环境里设置 TOMC_API_KEY。
aider =
    Aider 不支持 MCP。可以在 Aider 里运行 TOMC，再把输出加入对话：

      /run tomc handoff
      /run tomc recall 笔记本 --task "你正在做的事"

    或者带着交接内容启动它：

      tomc handoff > handoff.md && aider --read handoff.md
which_claude = 已把“claude”理解为 { $client }。要明确指定，请写 claude-code 或 claude-desktop。
backup = 备份：{ $backup }
that_path = 该路径
none_found = 没有找到助手。请用 --client 指定一个。
    .window = 没有找到助手。
already_set_up = 已配置好：{ $clients }。
nothing_to_remove = 没有需要移除的 TOMC 配置。
nothing_removed = 没有移除任何内容。
preview = 还没有作任何改动。加上 --write 才会写入。
    .window = 还没有作任何改动。
removed = 已从 { $clients } 中移除。笔记和快照仍然保留，可以用 `tomc erase-all` 删除。
    .window = 已从 { $clients } 中移除。笔记和快照仍然保留。
done = 已配置好 { $clients }。重启它，然后让它“试试 TOMC”。
no_settings = TOMC 不知道如何配置 { $client } 的 MCP，但仍然可以读取它的会话：试试 `tomc handoff { $id }`。
    .window = TOMC 不知道如何配置 { $client } 的 MCP，但仍然可以读取它的会话。
shared_file = { $path } 与另一个配置文件是同一个文件（链接），未作任何改动。
fix_shared_file = 请逐个配置共用这个文件的助手。
all_or_none = 这些助手要么全部改动，要么都不改；只想配置一个，请用 --client 指定。
    .window = 也可以逐个连接。
no_such_client = TOMC 不认识这个名称的助手。
fix_no_such_client = 请指定以下之一：{ $clients }。
no_link = { $client } 不支持安装链接，只有 Cursor 和 TRAE 支持。
fix_no_link = 请改用 --write。
    .window = 请直接连接它。
link = 打开这个链接，{ $client } 会询问是否安装 TOMC。
no_remote = TOMC 无法让 { $client } 从环境变量读取密钥。
fix_no_remote = 请在它自己的设置里添加 URL 和请求头 Authorization: Bearer KEY。
bad_url = 这不是 HTTP 地址，或者其中带有密码或查询参数。
fix_bad_url = 请写成 http://127.0.0.1:8662/mcp 这样。
file_of_one_client = 一个配置文件只属于一个助手。
fix_file_of_one_client = 请用 --client 指定它。
no_client_takes_skills = 找到的助手都不支持技能。其他助手可以通过 MCP 提示词，或 `tomc skills instructions` 获得它们。
    .window = 找到的助手都不支持技能。其他助手可以通过 MCP 提示词或使用说明获得它们。
skills_installed = 已为 { $clients } 安装技能；改动了 { NUMBER($files) } 个文件。你编辑过的技能保持不变。
skills_packaged = 已写入 { NUMBER($zips) } 个 zip。请在网页助手的技能设置里上传。
