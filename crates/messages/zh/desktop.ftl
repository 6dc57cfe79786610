clipboard_refused = 剪贴板没有接收交接：{ $cause }
fix_clipboard_refused = 请改为保存到文件。
login_refused = 系统没有接受这项更改：{ $cause }。
fix_login_refused = 请使用系统自己的登录启动项列表。
