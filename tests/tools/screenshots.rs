//! `screenshots OUT` draws the manual's pictures from invented data.
//! `screenshots OUT HOME` is for a design review: it copies that folder, with its transcripts and a file named
//! `history`, into the throwaway home, and draws every screen in both themes and languages, at the smallest size and a large one.

#![allow(clippy::unwrap_used, reason = "a failed step ends the run")]

#[cfg(target_os = "linux")]
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../suite/support/mod.rs"]
mod support;

#[cfg(not(target_os = "linux"))]
fn main() {
    panic!("screenshots are taken on Linux");
}

#[cfg(target_os = "linux")]
fn main() {
    use support::desktop::Desktop;
    use support::webdriver::Window;
    use support::{Home, showcase};

    const IN_MANUAL: [&str; 7] = [
        "search-en-light",
        "welcome-en-light",
        "activity-en-light",
        "sessions-en-light",
        "prepare-en-light",
        "memory-en-dark",
        "sessions-zh-light",
    ];
    const INTER: &str = r#"<fontconfig><match><test name="family" qual="first"><string>Noto Sans</string></test>
        <edit name="family" binding="strong"><string>Inter</string></edit></match></fontconfig>"#;
    let mut arguments = std::env::args()
        .skip(1)
        .map(|path| std::path::absolute(path).unwrap());
    let (out, extra) = (
        arguments.next().expect("a folder for the pictures"),
        arguments.next(),
    );
    let sizes: &[[u32; 2]] = if extra.is_some() {
        &[[880, 600], [1680, 1050]]
    } else {
        &[[1240, 780]]
    };
    std::fs::create_dir_all(&out).unwrap();

    for language in ["en", "zh"] {
        for &size in sizes {
            let home = Home::new();
            // A review keeps the system's own font, which is among the widest.
            if extra.is_none() {
                home.write(".config/fontconfig/fonts.conf", INTER);
            }
            home.write(".claude/settings.json", "{}");
            home.out(&["settings", "--language", language]);
            let mut desktop = Desktop::without_tray(&home);
            let window = Window::launch(&mut desktop);
            desktop.resize_window(size);
            desktop
                .command("xdotool")
                .args(["mousemove", "0", "0"])
                .status()
                .unwrap();
            let take = |scene: &str| {
                for theme in ["light", "dark"] {
                    let name = format!("{scene}-{language}-{theme}");
                    let name = match extra {
                        Some(_) => format!("{name}-{}", size[0]),
                        None if IN_MANUAL.contains(&name.as_str()) => name,
                        None => continue,
                    };
                    window.evaluate(&format!(
                        "document.documentElement.dataset.theme = '{theme}'; await new Promise((done) => setTimeout(done, 400))"
                    ));
                    let mut grab = desktop.command("import");
                    grab.args(["-strip", "-window", &desktop.windows("TOMC")[0]])
                        .arg(out.join(format!("{name}.png")));
                    assert!(grab.status().unwrap().success());
                }
            };
            window.shows("//*[@class='shrink']");
            take("welcome");
            showcase::fill(&home, language);
            if let Some(extra) = &extra {
                assert!(
                    home.command("cp")
                        .arg("-rT")
                        .arg(extra)
                        .arg(".")
                        .status()
                        .unwrap()
                        .success()
                );
                home.out(&["remember", "history", "--file", "history"]);
                home.out(&[
                    "prepare",
                    "history",
                    "--task",
                    "What was decided?",
                    "--budget",
                    "2000",
                    "--save",
                ]);
                desktop.press("ctrl+o");
                desktop.answer_dialog(
                    if language == "zh" {
                        "打开历史记录"
                    } else {
                        "Open a history"
                    },
                    "history",
                );
                window.shows("//*[contains(@class, 'quote left')]");
                take("prepare-file");
                window.click_on("//header[contains(@class, 'titled')]/button");
                desktop.press("ctrl+2");
                window.click_on("(//*[@class='card'])[7]");
                window.shows("//*[contains(@class, 'quote heading')]");
                take("sessions-file");
            }
            showcase::tour(&desktop, &window, take);
            showcase::tour_of_past(&home, &window, language, take);
        }
    }
}
