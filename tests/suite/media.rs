//! Recordings, videos and pictures, with the real models. `make test-media` runs the ignored tests.

use std::fs;

use serde_json::{Value, json};

use crate::support::desktop::Desktop;
use crate::support::webdriver::Window;
use crate::support::{Home, binary, model_folder, text, wait_for_long};

/// "He was not an ill-disposed young man", as a LibriVox volunteer has read it.
const ENGLISH: &str =
    "/usr/share/pocketsphinx/test/data/librivox/sense_and_sensibility_01_austen_64kb-0880.wav";
/// 我们明天下午在北京开会, by the names of the syllables that Debian's gcin-voice has recorded.
const CHINESE: &str = "ㄨㄛ3 ㄇㄣ2 ㄇㄧㄥ2 ㄊㄧㄢ ㄒㄧㄚ4 ㄨ3 ㄗㄞ4 ㄅㄟ3 ㄐㄧㄥ ㄎㄞ ㄏㄨㄟ4";
const PICTURES: [(&str, &str); 10] = [
    ("🐘", "an elephant"),
    ("🍕", "a slice of pizza"),
    ("🚲", "bicycle"),
    ("🎸", "an electric guitar"),
    ("🌻", "a yellow sunflower"),
    ("🐼", "熊猫"),
    ("🍉", "一块西瓜"),
    ("🚒", "消防车"),
    ("⛄", "雪人"),
    ("🦋", "蓝色的蝴蝶"),
];

#[track_caller]
fn make(home: &Home, line: &str) {
    fs::create_dir_all(home.path("v")).unwrap();
    let output = home.command("sh").args(["-ec", line]).output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

/// Makes `talk.wav`, which has the English sentence at 0:05 and the Chinese one at 0:50.
fn record_talk(home: &Home) {
    let file_of = |syllable| format!("file '/usr/share/gcin-voice/ogg/{syllable}/3.ogg'\n");
    home.write(
        "syllables",
        CHINESE.split(' ').map(file_of).collect::<String>(),
    );
    make(home, &format!(
        "ffmpeg -f concat -safe 0 -i syllables zh.wav
         ffmpeg -i {ENGLISH} -i zh.wav -filter_complex '[0]adelay=5300[a];[1]adelay=50300[b];[a][b]amix' talk.wav"
    ));
}

fn draw(home: &Home, emoji: &str, file: &str) {
    make(
        home,
        &format!(
            "convert -background white pango:'<span font=\"Noto Color Emoji 150\">{emoji}</span>' -resize '256x256!' {file}"
        ),
    );
}

fn install(home: &Home, model: &str) {
    home.out(&["model", "install", model, "--from", &model_folder(model)]);
}

fn finish_jobs(home: &Home) {
    // Any use of the vault finds its changes.
    home.out(&["review", "v"]);
    wait_for_long("the jobs to end", || {
        (home.data(&["jobs"])["jobs"] == json!([])).then_some(())
    });
}

/// Each result as its file and its time.
fn found(home: &Home, query: &str) -> Vec<String> {
    let results = home.data(&["search", query, "--name", "v"])["results"].take();
    let place_of = |card: &Value| {
        format!(
            "{} {}",
            text(&card["file"]),
            card["heading"].as_str().unwrap_or_default()
        )
    };
    results
        .as_array()
        .unwrap()
        .iter()
        .map(|card| place_of(card).trim().to_owned())
        .collect()
}

/// The worker is the one process that runs jobs on this home's database.
fn kill_worker(home: &Home) {
    let database = format!("TOMC_MEMORY_PATH={}\0", home.database().display());
    let is_worker = |process: &fs::DirEntry| {
        let read = |name| fs::read_to_string(process.path().join(name)).unwrap_or_default();
        read("cmdline").ends_with("jobs\0work\0") && read("environ").contains(&database)
    };
    let worker = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .find(is_worker)
        .unwrap();
    make(home, &format!("kill -9 {}", worker.file_name().display()));
}

fn count_of(home: &Home, table: &str) -> i64 {
    home.index_sql()
        .query_row(&format!("SELECT count(*) FROM {table}"), [], |row| {
            row.get(0)
        })
        .unwrap()
}

#[test]
fn without_a_model_or_the_program_the_user_is_told_what_is_missing() {
    let home = Home::new();
    home.write("v/memo.m4a", "Sound");
    home.out(&["vault", "add", "v"]);
    assert!(
        home.out(&["review", "v"])
            .contains("tomc model install speech")
    );
    home.fails(
        &["prepare", "v/memo.m4a", "--task", "x"],
        "model_unavailable",
        "no model for speech",
    );

    fs::copy(binary("tomc"), home.path("tomc")).unwrap();
    let output = home
        .command("sh")
        .args(["-c", "./tomc model install speech --from nowhere"])
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("tomc-media"));
}

#[test]
#[ignore = "needs the large models"]
fn a_phrase_is_found_at_its_time_in_a_recording_and_a_video_in_both_languages() {
    let home = Home::new();
    record_talk(&home);
    make(
        &home,
        "ffmpeg -i talk.wav v/a.mp3; ffmpeg -f lavfi -i color=s=64x64:r=2 -i talk.wav -shortest v/b.mp4; ffmpeg -i talk.wav v/c.opus",
    );
    home.out(&["vault", "add", "v"]);
    install(&home, "speech-tiny");
    finish_jobs(&home);
    for (query, time) in [("young man", "0:05"), ("明天下午", "0:50")] {
        let mut places = found(&home, query);
        places.sort();
        assert_eq!(
            places,
            ["a.mp3", "b.mp4", "c.opus"].map(|file| format!("{file} {time}"))
        );
    }
    assert!(
        home.out(&["prepare", "talk.wav", "--task", "What kind of man was he?"])
            .contains("young man")
    );
    home.out(&["remember", "memos", "--file", "talk.wav"]);
    assert!(
        home.out(&["search", "北京", "--name", "memos"])
            .contains("明天下午")
    );
}

#[test]
#[ignore = "needs the large models"]
fn silence_and_music_give_no_text_and_a_bad_file_is_one_item() {
    let home = Home::new();
    record_talk(&home);
    make(
        &home,
        r#"ffmpeg -f lavfi -i anullsrc -t 70 v/silence.flac
        ffmpeg -f lavfi -i anoisesrc=d=20:c=brown:seed=7 v/noise.wav
        ffmpeg -f lavfi -i "aevalsrc='0.3*sin(2*PI*t*262*pow(2,mod(floor(t*2)*7,12)/12))*exp(-4*mod(t,0.5))':d=35" v/tune.ogg
        ffmpeg -f lavfi -i color=s=64x64:r=2:d=3 v/mute.mp4"#,
    );
    home.write("v/broken.mp3", "No sound");
    home.write("v/playlist.mp4", "ffconcat version 1.0\nfile talk.wav\n");
    fs::copy(home.path("talk.wav"), home.path("v/talk.wav")).unwrap();
    home.write("v/.tomcignore", "talk.wav");
    install(&home, "speech-tiny");
    home.out(&["vault", "add", "v"]);
    finish_jobs(&home);
    assert_eq!(count_of(&home, "entry"), 0);
    let review = home.out(&["review", "v"]);
    assert!(
        review.lines().count() == 2
            && review.contains("broken.mp3")
            && review.contains("playlist.mp4"),
        "{review}"
    );
}

#[test]
#[ignore = "needs the large models"]
fn work_is_kept_through_a_kill_and_a_move_and_goes_with_its_file() {
    let home = Home::new();
    record_talk(&home);
    make(&home, "ffmpeg -stream_loop 3 -i talk.wav v/long.mp3");
    let recording = fs::read(home.path("v/long.mp3")).unwrap();
    home.out(&["vault", "add", "v"]);
    install(&home, "speech-tiny");
    wait_for_long("the first words", || {
        (count_of(&home, "media_piece") > 0).then_some(())
    });
    home.out(&["jobs", "cancel"]);
    // This marks the first words, which would be lost if they were made again.
    let mark = "UPDATE media_piece SET text = 'Walrus' WHERE rowid = 1";
    home.index_sql().execute(mark, []).unwrap();
    home.out(&["jobs", "retry"]);
    wait_for_long("more words", || {
        (count_of(&home, "media_piece") > 2).then_some(())
    });
    kill_worker(&home);
    finish_jobs(&home);
    assert_eq!(found(&home, "Walrus"), ["long.mp3 0:05"]);
    let transcript = home.out(&["read", "long.mp3", "--name", "v"]);
    assert_eq!(transcript.matches("young man").count(), 3, "{transcript}");

    fs::rename(home.path("v/long.mp3"), home.path("v/moved.mp3")).unwrap();
    finish_jobs(&home);
    assert_eq!(found(&home, "Walrus"), ["moved.mp3 0:05"]);
    assert_eq!(fs::read(home.path("v/moved.mp3")).unwrap(), recording);

    home.write("v/note.md", "A page.");
    fs::remove_file(home.path("v/moved.mp3")).unwrap();
    finish_jobs(&home);
    assert_eq!(count_of(&home, "media_piece"), 0);
    home.out(&["vault", "remove", "v"]);
    assert!(home.files_holding("Walrus").is_empty());
}

#[test]
#[ignore = "needs the large models"]
fn pictures_and_a_videos_frames_are_found_by_what_they_show() {
    let home = Home::new();
    for (number, (emoji, _)) in PICTURES.iter().enumerate() {
        draw(
            &home,
            emoji,
            &format!("v/{number}.{}", ["png", "jpg"][number % 2]),
        );
    }
    draw(&home, "🚀", "scene1.png");
    draw(&home, "🐙", "scene2.png");
    make(
        &home,
        "ffmpeg -framerate 1/14 -i scene%d.png -r 2 -t 27 -pix_fmt yuv420p v/clip.mp4",
    );
    install(&home, "pictures");
    home.out(&["vault", "add", "v"]);
    finish_jobs(&home);
    for (number, (_, description)) in PICTURES.iter().enumerate() {
        let places = found(&home, description);
        assert!(
            places
                .first()
                .is_some_and(|first| first.starts_with(&format!("{number}."))),
            "{description}: {places:?}"
        );
    }
    assert_eq!(found(&home, "an octopus"), ["clip.mp4 0:15"]);
    assert_eq!(count_of(&home, "picture"), 12);
    for query in ["why we chose Postgres", "a submarine", "发票的编号规则"] {
        assert_eq!(found(&home, query), [""; 0], "{query}");
    }

    let mut desktop = Desktop::without_tray(&home);
    let window = Window::launch(&mut desktop);
    window.click("Memory");
    window.fill("Search this notebook", "an octopus");
    window.shows("//img[@alt='clip.mp4 · 0:15' and starts-with(@src, 'data:image/jpeg')]");
    assert_eq!(
        window.evaluate("return document.querySelector('.thumbnail').naturalWidth"),
        320
    );
    window.click("Settings");
    window.click("Pictures");
    window.click_in_dialog("Turn off");
    window.says("The model is deleted");
    finish_jobs(&home);
    assert_eq!(
        count_of(&home, "picture") + count_of(&home, "media_piece"),
        0
    );
}
