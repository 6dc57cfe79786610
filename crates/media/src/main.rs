//! The program that runs the models for speech and pictures, so that `tomc` need not carry them.
//!
//! It answers the requests that `tomc_meaning::media` describes, and never touches the database. It
//! exits when its input ends, or when nothing has been asked for a while.

mod ffmpeg;
mod pictures;
mod siglip;
mod sound;
mod speech;
mod weights;
mod whisper;

use std::io::{Write, stdin, stdout};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use tomc_meaning::media::{Answer, Fault, Piece, Request, Step};
use tomc_system::{Limits, limit_this_process, lower_priority};

const IDLE_TIME: Duration = Duration::from_secs(120);
/// The largest model and a picture of 100 megapixels fit in this. The asker limits each step's time.
const LIMITS: Limits = Limits {
    memory_bytes: 3 << 30,
    processor_time: Duration::from_hours(1000),
};

type Result<T> = std::result::Result<T, Fault>;

fn damaged_model<E>(_: E) -> Fault {
    Fault::DamagedModel
}

fn damaged_file<E>(_: E) -> Fault {
    Fault::DamagedFile
}

fn main() {
    limit_this_process(LIMITS);
    if std::env::args().any(|argument| argument == "--background") {
        lower_priority();
    }
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        stdin()
            .lines()
            .map_while(|line| sender.send(line.ok()?).ok())
            .count()
    });
    let mut worker = Worker::default();
    while let Ok(line) = lines.recv_timeout(IDLE_TIME)
        && let Ok(request) = serde_json::from_str(&line)
        && writeln!(stdout(), "{}", serde_json::json!(worker.answer(request))).is_ok()
    {}
}

/// A model, which is loaded at its first use.
struct Loaded<T>(Option<(PathBuf, T)>);

impl<T> Default for Loaded<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Loaded<T> {
    fn from(&mut self, folder: PathBuf, load: fn(&Path) -> Result<T>) -> Result<&mut T> {
        let model = match self.0.take().filter(|(own, _)| *own == folder) {
            Some((_, model)) => model,
            None => load(&folder)?,
        };
        Ok(&mut self.0.insert((folder, model)).1)
    }
}

#[derive(Default)]
struct Worker {
    whisper: Loaded<whisper::Whisper>,
    eyes: Loaded<siglip::Eyes>,
    describer: Loaded<siglip::Describer>,
    listener: speech::Listener,
    viewer: pictures::Viewer,
}

impl Worker {
    fn answer(&mut self, request: Request) -> Answer {
        let results = match request {
            Request::Listen { model, media, from } => {
                let whisper = self.whisper.from(model, whisper::Whisper::load)?;
                return self.listener.listen(whisper, &media, from);
            }
            Request::Look { model, media, from } => {
                let eyes = self.eyes.from(model, siglip::Eyes::load)?;
                return self.viewer.look(eyes, &media, from);
            }
            Request::Imagine { model, words } => self
                .describer
                .from(model, siglip::Describer::load)?
                .vectors_of(&words)?
                .into(),
            Request::Shrink { media, at } => vec![pictures::thumbnail(&media, at)?],
        };
        let piece_of = |bytes| Piece {
            bytes,
            ..Piece::default()
        };
        Ok(Step {
            pieces: results.into_iter().map(piece_of).collect(),
            next: None,
        })
    }
}
