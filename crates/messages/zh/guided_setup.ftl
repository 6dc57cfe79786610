none_found = 没有找到助手。请用 --client 指定一个；`tomc setup --help` 列出了所有助手。
already_set_up = 已经设置好：{ $names }。
run_a_line = 找到了这些助手。运行其中一行可连接一个，运行 `tomc setup --yes` 可全部连接。
introduction = TOMC 会先显示要为每个助手做的改动，再征求你的同意。
connect =
    这会改动 { $files }。
    要连接 { $client } 吗？
skipped = 已跳过。
failed = { $client }：{ $failure }
not_connected = 未能连接：{ $names }。
search_sessions =
    要让助手搜索你过去的所有会话，并从中获取交接吗？
    TOMC 会读取它们的对话记录，并在这台电脑上保存一份去掉密钥的副本。
keep_pruned = Claude Code 和 Gemini CLI 会在 30 天后删除会话。要让这些会话仍可搜索吗？
model =
    按语义搜索能用不同的说法找到笔记，只在本机运行。
    要从 Hugging Face 下载它的模型（{ $size } MB）吗？
meaning_is_off = 按语义搜索未打开。`tomc model install` 可下载它的模型。
vault = 助手也可以搜索你的笔记文件夹，例如 Obsidian 仓库。
vault_path = 请输入它的路径，或按回车跳过：
