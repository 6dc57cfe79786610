//! The text of documents. Their parsers meet any file at all, so they run in a child process with limits.

mod extracted;
mod markup;
mod office;
mod package;
mod pdf;
mod sheets;
mod tables;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::text::with_unix_line_ends;
use crate::vault::{Section, read_markdown, sections_of};
use crate::{Error, MAX_INPUT_BYTES, Result, output_within, read_text_file};
pub use extracted::Extracted;

const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    Markdown,
    Text,
    /// JSON, YAML and the like.
    Data,
    Table,
    Html,
    Pdf,
    Word,
    Slides,
    Sheets,
    Image,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        Some(
            match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
                "md" | "markdown" => Self::Markdown,
                "txt" | "text" | "log" | "rst" | "org" | "adoc" => Self::Text,
                "json" | "jsonl" | "yaml" | "yml" | "toml" | "ini" | "xml" => Self::Data,
                "csv" | "tsv" => Self::Table,
                "html" | "htm" => Self::Html,
                "pdf" => Self::Pdf,
                "docx" | "docm" => Self::Word,
                "pptx" | "pptm" | "ppsx" => Self::Slides,
                "xlsx" | "xlsm" | "xlsb" | "xls" | "ods" => Self::Sheets,
                "png" | "jpg" | "jpeg" | "tif" | "tiff" | "bmp" | "webp" => Self::Image,
                _ => return None,
            },
        )
    }

    pub fn needs_extracting(self) -> bool {
        self >= Self::Table
    }

    pub fn is_binary(self) -> bool {
        self >= Self::Pdf
    }
}

/// A text or data file. Data is fenced, so that its fields are not taken for anyone's decisions.
pub fn read_plain(text: &str, format: Format) -> Vec<Section> {
    let mut sections = sections_of(None, &with_unix_line_ends(text));
    sections
        .iter_mut()
        .filter(|_| format == Format::Data)
        .for_each(|section| section.text = format!("````\n{}\n````", section.text));
    sections
}

#[derive(Debug, Clone)]
pub struct Extractor {
    /// Our own program, whose `extract` command calls [`extract_here`].
    pub program: PathBuf,
    pub tesseract: Option<PathBuf>,
}

impl Extractor {
    pub fn extract(&self, path: &Path) -> Result<Extracted> {
        // Opening it here gives the system's own error for a file that is locked or forbidden, which may pass.
        if std::fs::File::open(path)?.metadata()?.len() > MAX_INPUT_BYTES as u64 {
            return Err(Error::TooLarge);
        }
        let mut child = Command::new(&self.program);
        child
            .args(["extract", "--"])
            .arg(path)
            .args(&self.tesseract);
        let output = output_within(&mut child, PATIENCE)?.ok_or(Error::Unextracted(
            "it takes over two minutes, or holds too much text".to_owned(),
        ))?;
        // A library may have printed something first.
        let outcome = serde_json::from_str::<std::result::Result<_, String>>(
            output.lines().last().unwrap_or_default(),
        );
        outcome
            .unwrap_or_else(|_| Err("it is damaged, or needs over 1 GB of memory".to_owned()))
            .map_err(Error::Unextracted)
    }
}

/// What the child prints.
pub fn extract_here(path: &Path, tesseract: Option<&Path>) -> String {
    #[cfg(unix)]
    for (resource, most) in [
        (rustix::process::Resource::Data, 1 << 30),
        (rustix::process::Resource::Cpu, PATIENCE.as_secs()),
        (rustix::process::Resource::Core, 0),
    ] {
        _ = rustix::process::setrlimit(
            resource,
            rustix::process::Rlimit {
                current: Some(most),
                maximum: Some(most),
            },
        );
    }
    let read = || match Format::of(path) {
        Some(Format::Table) => {
            Ok(tables::read_delimited(path, &with_unix_line_ends(&read_text_file(path)?)).into())
        }
        Some(Format::Html) => {
            let text = html2text::config::plain()
                .link_footnotes(false)
                .allow_width_overflow()
                .raw_mode(true)
                .string_from_read(read_text_file(path)?.as_bytes(), 100_000);
            Ok(read_markdown("", &text.map_err(damaged)?).sections.into())
        }
        Some(Format::Pdf) => pdf::read(path, tesseract),
        Some(Format::Word) => office::read_word(path),
        Some(Format::Slides) => office::read_slides(path),
        Some(Format::Sheets) => sheets::read(path),
        _ => Ok(sections_of(None, &recognise(tesseract, &std::fs::read(path)?)?).into()),
    };
    let outcome = read()
        .and_then(Extracted::unless_nothing_was_read)
        .map_err(|error| {
            if let Error::Unextracted(why) = error {
                why
            } else {
                format!("it {error}")
            }
        });
    format!("\n{}", serde_json::json!(outcome))
}

/// A parser's own message may quote the file.
fn damaged<E>(_: E) -> Error {
    Error::Unextracted("it is damaged, locked by a password, or not what its name says".to_owned())
}

/// The words in a picture, in English and in Chinese as far as their data is installed.
fn recognise(tesseract: Option<&Path>, picture: &[u8]) -> Result<String> {
    let tesseract = tesseract.ok_or(Error::Unextracted(
        "it is a picture or a scan, and Tesseract is not installed".to_owned(),
    ))?;
    // Tesseract takes anything else for a list of files to open.
    let is_picture = [
        &b"\x89PNG"[..],
        b"\xff\xd8",
        b"II*\0",
        b"MM\0*",
        b"BM",
        b"RIFF",
        b"P4\n",
        b"P5\n",
        b"P6\n",
    ]
    .iter()
    .any(|start| picture.starts_with(start));
    is_picture.then_some(()).ok_or_else(|| damaged(()))?;
    let installed =
        output_within(Command::new(tesseract).arg("--list-langs"), PATIENCE)?.unwrap_or_default();
    let languages: Vec<&str> = ["chi_sim", "eng"]
        .into_iter()
        .filter(|language| installed.lines().any(|line| line == *language))
        .collect();
    let mut command = Command::new(tesseract);
    command
        .args([
            "stdin",
            "stdout",
            "-c",
            "preserve_interword_spaces=1",
            "-l",
            &languages.join("+"),
        ])
        .env("OMP_THREAD_LIMIT", "1");
    crate::hide_console(&mut command);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    child
        .stdin
        .take()
        .map(|mut input| input.write_all(picture))
        .transpose()?;
    let output = child.wait_with_output()?;
    output
        .status
        .success()
        .then(|| String::from_utf8_lossy(&output.stdout).into_owned())
        .ok_or_else(|| damaged(()))
}
