no_home = 无法确定用户主目录。
