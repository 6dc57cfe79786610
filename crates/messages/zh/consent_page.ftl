### The page on which the user lets a web assistant in.

title = 允许“{ $client }”使用你的 TOMC Memory 吗？
returns_to = 访问权限将交给：
warning = 名称是客户端自己起的。只有你刚刚发起了连接、而且这确实是它的地址时，才请继续。
may = 它可以
may_read = 读取你的笔记和快照
may_write = 添加和修改笔记
may_delete = 永久删除笔记
may_search_sessions = 读取你在所有项目中与助手的历史会话
notebooks = 仅限这些笔记本
notebooks_help = 名称之间用逗号分隔。留空表示全部。
code = 配对码
code_help = 在你自己的电脑上运行“tomc auth pair”，或在 TOMC 窗口中打开“助手”。
allow = 允许
deny = 拒绝
nothing_ticked = 请至少勾选一项。
wrong_code = 配对码有误、已用过或已过期。输错五次后需要重新获取。
failed = 没有建立连接
not_own_page = 这个页面只能在独立的标签页中使用。请从助手那里重新开始。
unavailable = 服务器暂时无法读取授权记录。在它所在的电脑上运行“tomc auth sessions”可以查看原因。
