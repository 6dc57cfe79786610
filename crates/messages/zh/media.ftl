### Recordings, videos and pictures.

no_program = 没有安装用来运行语音和图片模型的程序 tomc-media。
fix_no_program = 请安装桌面应用，或把发行版中的 tomc-media 放到 tomc 旁边。
no_speech_model = { $path } 是录音，但没有安装语音模型。
fix_no_speech_model = 请运行 `tomc model install speech`。
    .window = 请在设置中开启“录音”。
not_transcribed = 它还没有转写。这需要先运行 `tomc model install speech`，之后还要等一会儿。
    .window = 它还没有转写。这需要在设置中开启“录音”，之后还要等一会儿。
needs_ffmpeg = 只有 ffmpeg 能解码它。请安装 ffmpeg，再运行一次 `tomc model install { $model }`。
damaged = 它已损坏、太大，或内容与扩展名不符。
not_searched = 没有搜索图片。{ $cause }
no_thumbnail = 这条记录没有可以显示的图片。
installed = 用于录音和图片的模型：{ $models }。
no_ffmpeg = 视频画面和 Opus 音频需要 ffmpeg，但它没有安装。
started = 模型已安装，正在后台处理你的资料库；用 `tomc jobs` 查看进度。
    .window = 模型已安装，正在后台处理你的资料库。
removed = 模型已删除，它识别出的内容正在从资料库索引中移除。
