not_found = 文件或文件夹不存在，{ $error }
permission_denied = 没有权限，{ $error }
storage_full = 磁盘已满，{ $error }
read_only_disk = 磁盘是只读的，{ $error }
not_a_folder = 路径中有一级不是文件夹，{ $error }
address_in_use = 地址已被占用，{ $error }
