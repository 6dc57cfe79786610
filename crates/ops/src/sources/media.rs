//! Recordings, videos and pictures, which the program `tomc-media` reads for us.

use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use tomc_files::vault::PageSection;
use tomc_meaning::media::{Answer, Fault, Kind, Media, PROGRAM, Request};
use tomc_messages::{Message, message};
use tomc_store::media::StoredPiece;

use crate::core::kept::{KeptInMemory, KeptUntil};
use crate::{App, Code, Error, MediaModel, Result};

/// One step takes seconds, but at the lowest priority it may have to wait long for its turn.
const STEP_TIMEOUT: Duration = Duration::from_mins(15);
/// A section starts no further than this many seconds before any of its sentences.
const SECTION_SECONDS: f64 = 15.0;

/// The program, which is started when it is first asked, and again if it has exited.
#[derive(Default)]
pub(crate) struct MediaWorker {
    /// A job's worker has a low priority, and this many threads.
    background_threads: Option<usize>,
    process: Option<Process>,
}

impl KeptInMemory for MediaWorker {
    const LIFETIME: KeptUntil = KeptUntil::Erased;
}

struct Process {
    child: Child,
    answers: Receiver<String>,
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl MediaWorker {
    pub(crate) fn in_background(threads: usize) -> Self {
        Self {
            background_threads: Some(threads),
            process: None,
        }
    }

    /// The program lies beside `tomc`, or else where the user's other programs do.
    pub(crate) fn program(app: &App) -> Result<PathBuf> {
        let own = tomc_system::real_path(&app.program()).unwrap_or_default();
        let beside = own.with_file_name(format!("{PROGRAM}{}", std::env::consts::EXE_SUFFIX));
        let found = if beside.is_file() {
            Some(beside)
        } else {
            app.places().program(PROGRAM)
        };
        found.ok_or_else(|| {
            Error::new(
                Code::ModelUnavailable,
                message!(media.no_program),
                message!(media.fix_no_program),
            )
        })
    }

    /// The program may have been idle for too long, or been killed. Only a file on which it fails
    /// twice is at fault itself.
    pub(crate) fn ask(&mut self, app: &App, request: &Request) -> Result<Answer> {
        let line = serde_json::to_string(request).map_err(Error::internal)?;
        for _ in 0..2 {
            let mut process = match self.process.take() {
                Some(process) => process,
                None => {
                    let program = Self::program(app)?;
                    self.start(&program)
                        .map_err(|error| Error::file(program.display(), error.into()))?
                }
            };
            if let Some(answer) = process.exchange(&line) {
                self.process = Some(process);
                return Ok(answer);
            }
        }
        Ok(Err(Fault::DamagedFile))
    }

    fn start(&self, program: &Path) -> io::Result<Process> {
        let mut command = Command::new(program);
        if let Some(threads) = self.background_threads {
            command
                .arg("--background")
                .env("RAYON_NUM_THREADS", threads.to_string());
        }
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = tomc_files::hide_console(&mut command).spawn()?;
        let output = BufReader::new(child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        let (sender, answers) = mpsc::channel();
        std::thread::spawn(move || {
            output
                .lines()
                .map_while(|line| sender.send(line.ok()?).ok())
                .count()
        });
        Ok(Process { child, answers })
    }

    /// One step of a model's work on a file: what it has found, and where to go on from.
    pub(crate) fn step(
        &mut self,
        app: &App,
        model: MediaModel,
        media: &Media,
        from: f64,
    ) -> Result<StepOutcome> {
        let (folder, media) = (model.folder(app), media.clone());
        let request = if model.is_for_speech() {
            Request::Listen {
                model: folder,
                media,
                from,
            }
        } else {
            Request::Look {
                model: folder,
                media,
                from,
            }
        };
        match self.ask(app, &request)? {
            Ok(step) => {
                let pieces = step
                    .pieces
                    .into_iter()
                    .map(|piece| (piece.at, piece.text, piece.bytes));
                Ok(Ok((pieces.collect(), step.next)))
            }
            Err(Fault::DamagedModel) => Err(model.failure(&tomc_meaning::Error::Damaged)),
            Err(Fault::NeedsFfmpeg) => Ok(Err(message!(media.needs_ffmpeg, model = model.id()))),
            Err(Fault::DamagedFile) => Ok(Err(message!(media.damaged))),
        }
    }
}

/// The error says what is wrong with the file.
pub(crate) type StepOutcome = std::result::Result<(Vec<StoredPiece>, Option<f64>), Message>;

impl Process {
    fn exchange(&mut self, request: &str) -> Option<Answer> {
        writeln!(self.child.stdin.as_mut()?, "{request}").ok()?;
        serde_json::from_str(&self.answers.recv_timeout(STEP_TIMEOUT).ok()?).ok()
    }
}

pub(crate) fn media_at(app: &App, path: &Path) -> Option<Media> {
    Some(Media {
        kind: Kind::of(path)?,
        path: path.to_owned(),
        ffmpeg: app.places().program("ffmpeg"),
    })
}

pub(crate) fn is_recording(path: &Path) -> bool {
    matches!(Kind::of(path), Some(Kind::Sound | Kind::Video))
}

/// A time as a player shows it, such as `2:05` or `1:02:05`.
pub(crate) fn clock(seconds: f64) -> String {
    let seconds = seconds as u64;
    match seconds / 3600 {
        0 => format!("{}:{:02}", seconds / 60, seconds % 60),
        hours => format!("{hours}:{:02}:{:02}", seconds / 60 % 60, seconds % 60),
    }
}

/// The reverse of [`clock`].
pub(crate) fn seconds_on(clock: &str) -> f64 {
    let parts = clock.split(':').filter_map(|part| part.parse::<f64>().ok());
    parts.fold(0.0, |seconds, part| seconds * 60.0 + part)
}

/// Gathers sentences into sections, each headed by its time.
pub(crate) fn spoken_sections(sentences: &[StoredPiece]) -> Vec<PageSection> {
    let mut sections: Vec<PageSection> = Vec::new();
    let mut start = 0.0;
    for (at, text, _) in sentences {
        match sections.last_mut() {
            Some(section) if at - start < SECTION_SECONDS => section.text += &format!(" {text}"),
            _ => {
                start = *at;
                sections.push(PageSection {
                    heading: Some(clock(start)),
                    text: text.clone(),
                });
            }
        }
    }
    sections
}

/// Transcribes a whole recording now, and keeps nothing.
pub(super) fn transcribe(app: &App, path: &Path) -> Result<Vec<PageSection>> {
    std::fs::File::open(path).map_err(|error| Error::file(path.display(), error.into()))?;
    let model = MediaModel::installed(app)
        .into_iter()
        .find(|model| model.is_for_speech());
    let (Some(model), Some(media)) = (model, media_at(app, path)) else {
        return Err(Error::new(
            Code::ModelUnavailable,
            message!(media.no_speech_model, path),
            message!(media.fix_no_speech_model),
        ));
    };
    let mut worker = MediaWorker::default();
    let mut sentences = Vec::new();
    let mut next = Some(0.0);
    while let Some(from) = next {
        let unreadable = |cause| Error::file(path.display(), tomc_files::Error::Unextracted(cause));
        let (pieces, after) = worker.step(app, model, &media, from)?.map_err(unreadable)?;
        sentences.extend(pieces);
        next = after;
    }
    Ok(spoken_sections(&sentences))
}
