### Recordings, videos and pictures.

no_program = The program tomc-media, which runs the models for speech and pictures, is not installed.
fix_no_program = Install the desktop app, or put tomc-media from the release beside tomc.
no_speech_model = { $path } is a recording, and no model for speech is installed.
fix_no_speech_model = Run `tomc model install speech`.
    .window = Turn on Recordings in Settings.
not_transcribed = It is not transcribed yet. That needs `tomc model install speech`, and then takes a while.
    .window = It is not transcribed yet. That needs Recordings to be on in Settings, and then takes a while.
needs_ffmpeg = Only ffmpeg can decode it. Install that, and run `tomc model install { $model }` again.
damaged = It is damaged or too large, or is not what its name says.
not_searched = Pictures were not searched. { $cause }
no_thumbnail = That entry has no picture that can be shown.
installed = The models for recordings and pictures: { $models }.
no_ffmpeg = A video's frames, and sound in Opus, need ffmpeg, which is not installed.
started = The model is installed, and works through your vaults in the background; `tomc jobs` shows how far.
    .window = The model is installed, and works through your vaults in the background.
removed = The model is deleted, and what it found is being taken out of your vaults' index.
