//! `terminal-pictures OUT` draws the manual's pictures of `tomc tui` from invented data. It runs the
//! program in a pseudo-terminal, and draws that terminal's cells.

#![allow(clippy::unwrap_used, reason = "a failed step ends the run")]

#[cfg(target_os = "linux")]
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../suite/support/mod.rs"]
mod support;

#[cfg(not(target_os = "linux"))]
fn main() {
    panic!("the pictures are drawn on Linux");
}

#[cfg(target_os = "linux")]
fn main() {
    use support::terminal::{SMALL, TAB, Terminal};
    use support::{Home, showcase};

    let out = std::env::args().nth(1).expect("a folder for the pictures");
    let out = std::path::absolute(out).unwrap();
    for (language, size) in [("en", (128, 32)), ("zh", SMALL)] {
        let home = Home::new();
        home.out(&["settings", "--language", language]);
        showcase::fill(&home, language);
        home.out(&["sessions", "index"]);
        let terminal = Terminal::run(&home, "", size, "tomc tui");
        terminal.shows(" token");
        if language == "zh" {
            terminal
                .press(TAB)
                .press("生产环境能执行迁移吗")
                .shows("Claude Code");
            terminal.shows("#1").no_longer_shows("… 1/");
        }
        // A drawing arrives in several parts.
        std::thread::sleep(std::time::Duration::from_millis(500));
        home.write("picture.svg", picture::svg_of(&terminal.screen()));
        let mut render = home.command("rsvg-convert");
        render.args(["--zoom", "1.5", "picture.svg", "--output"]);
        render.arg(out.join(format!("terminal-{language}.png")));
        assert!(render.status().unwrap().success());
    }
}

#[cfg(target_os = "linux")]
mod picture {
    use vt100::{Cell, Color, Screen};

    const CELL_WIDTH: u16 = 10;
    const CELL_HEIGHT: u16 = 20;
    const BASELINE: u16 = 15;
    const MARGIN: u16 = 16;
    const FONT: &str = r#"font-family="DejaVu Sans Mono, Noto Sans CJK SC" font-size="16.9""#;
    const BACKGROUND: &str = "#1c1e26";
    const FOREGROUND: &str = "#dcdfe8";
    /// Black, red, green, yellow, blue, magenta and cyan.
    const PALETTE: [&str; 7] = [
        BACKGROUND, "#f07a85", "#93d08a", "#e8c57a", "#7aa7f0", "#e393e8", "#6fcfdc",
    ];

    pub(crate) fn svg_of(screen: &Screen) -> String {
        let (rows, columns) = screen.size();
        let width = columns * CELL_WIDTH + 2 * MARGIN;
        let height = rows * CELL_HEIGHT + 2 * MARGIN;
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" {FONT}>
            <rect width="100%" height="100%" rx="10" fill="{BACKGROUND}"/>"#
        );
        for row in 0..rows {
            for column in 0..columns {
                let (x, y) = (MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT);
                svg += &svg_of_cell(screen.cell(row, column).unwrap(), x, y);
            }
        }
        svg + "</svg>"
    }

    fn svg_of_cell(cell: &Cell, x: u16, y: u16) -> String {
        let mut ink = match cell.fgcolor() {
            Color::Idx(index) => PALETTE[usize::from(index)],
            _ => FOREGROUND,
        };
        let width = CELL_WIDTH * if cell.is_wide() { 2 } else { 1 };
        let mut svg = String::new();
        if cell.inverse() && !cell.is_wide_continuation() {
            svg = format!(
                r#"<rect x="{x}" y="{y}" width="{width}" height="{CELL_HEIGHT}" fill="{ink}"/>"#
            );
            ink = BACKGROUND;
        }
        let text = cell.contents().replace('&', "&amp;").replace('<', "&lt;");
        let weight = if cell.bold() { "bold" } else { "normal" };
        let opacity = if cell.dim() { "0.55" } else { "1" };
        let line = if cell.underline() {
            "underline"
        } else {
            "none"
        };
        let (middle, baseline) = (x + width / 2, y + BASELINE);
        svg + &format!(
            r#"<text x="{middle}" y="{baseline}" text-anchor="middle" fill="{ink}" fill-opacity="{opacity}"
            font-weight="{weight}" text-decoration="{line}">{text}</text>"#
        )
    }
}
