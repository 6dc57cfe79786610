network = 下载失败：{ $error }
corrupt = { $file } 的 SHA-256 与官方发布的文件不一致
missing = 该文件夹里没有 { $file }
busy = 另一个进程正在安装它
damaged = 模型文件已损坏
unusable = 无法使用模型文件：{ $error }
