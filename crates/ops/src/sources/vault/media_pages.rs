//! Adds to the pages of a vault's recordings and pictures what the models have found in them.
//!
//! Such a file is first indexed as any other is, by its name or its printed text. The sections for what
//! is said follow those, and last come the ones that stand for a picture or a frame.

use std::time::Duration;

use tomc_files::vault::{ListedFile, PageMetadata, PageSection, VaultPage};
use tomc_meaning::media::Kind;
use tomc_messages::Message;
use tomc_store::NotebookHandle;
use tomc_store::media::{MediaPage, ResultKey};

use crate::sources::media::{clock, spoken_sections};
use crate::sources::vault::Vault;
use crate::sources::vault::backlog::ReadFile;
use crate::sources::vault::files::VaultFiles;
use crate::sources::vault::page_facts::sections_of;
use crate::{App, MediaModel, Result};

/// The text of a section that stands for a picture, by which the window knows to show it.
pub(crate) const PICTURE_TEXT: &str = "[picture]";

/// A file whose page lacks the results of the models that are installed, or has those of others.
pub(crate) struct WaitingMedia<'a> {
    pub(crate) file: &'a ListedFile,
    pub(crate) models: Vec<MediaModel>,
    /// The models' names, and ffmpeg's if it is there.
    signature: String,
    earlier: Option<MediaPage>,
}

impl WaitingMedia<'_> {
    pub(crate) fn known_digest(&self) -> Option<String> {
        self.earlier.as_ref().map(|page| page.digest.clone())
    }
}

impl Vault {
    /// The indexed files that are waiting. Pictures come first, and then the smallest recordings.
    pub(crate) fn waiting_media<'a>(
        &self,
        app: &App,
        files: &'a VaultFiles,
    ) -> Result<Vec<WaitingMedia<'a>>> {
        let installed = MediaModel::installed(app);
        let has_ffmpeg = app.places().program("ffmpeg").is_some();
        let (stamps, mut done) = app.read_book(&self.address(), |book| {
            Ok((book.stamps()?, book.media_pages()?))
        })?;
        let mut waiting = Vec::new();
        for file in files
            .all()
            .filter(|file| file.obstacle.is_none() && stamps.get(&file.path) == Some(&file.stamp))
        {
            let Some(kind) = Kind::of(&file.path) else {
                continue;
            };
            let unfit = |model: &MediaModel| {
                if model.is_for_speech() {
                    Kind::Picture
                } else {
                    Kind::Sound
                }
            };
            let models: Vec<MediaModel> = installed
                .iter()
                .copied()
                .filter(|model| unfit(model) != kind)
                .collect();
            let mut signature: String = models
                .iter()
                .map(|model| format!("{} ", model.id()))
                .collect();
            if has_ffmpeg && !models.is_empty() {
                signature += "ffmpeg ";
            }
            let earlier = done.remove(&file.path);
            if earlier.as_ref().map_or("", |page| &page.models) != signature {
                waiting.push(WaitingMedia {
                    file,
                    models,
                    signature,
                    earlier,
                });
            }
        }
        waiting.sort_by_key(|media| {
            (
                Kind::of(&media.file.path) != Some(Kind::Picture),
                media.file.bytes,
            )
        });
        Ok(waiting)
    }

    /// Stores the page again with its results, unless its file has been read again meanwhile.
    pub(crate) fn store_media(
        &self,
        app: &App,
        media: &WaitingMedia<'_>,
        digest: &str,
        problem: Option<Message>,
    ) -> Result<()> {
        let _lock = self.lock_index(app, Duration::MAX)?;
        let read = app.read_book(&self.address(), |book| {
            Ok(page_with_results(book, media, digest, problem)?)
        })?;
        self.store_pages(app, read.into_iter().collect())
    }
}

fn page_with_results<'a>(
    book: &NotebookHandle<'_>,
    media: &WaitingMedia<'a>,
    digest: &str,
    problem: Option<Message>,
) -> tomc_store::Result<Option<ReadFile<'a>>> {
    let file = media.file;
    let Some(row) = book.page(&file.path)?.filter(|row| row.stamp == file.stamp) else {
        return Ok(None);
    };
    let (own_sections, own_about) = match &media.earlier {
        Some(earlier) => (earlier.own_sections, earlier.own_about.clone()),
        None => (row.positions.len(), row.about),
    };
    let own_entries = sections_of(book, row.positions)?
        .into_iter()
        .take(own_sections);
    let mut sections: Vec<PageSection> = own_entries
        .map(|entry| PageSection {
            heading: entry.labels.heading,
            text: entry.text.into(),
        })
        .collect();
    let mut vectors = Vec::new();
    for model in &media.models {
        let pieces = book.media_pieces(ResultKey {
            digest,
            model: model.id(),
        })?;
        if model.is_for_speech() {
            sections.extend(spoken_sections(&pieces));
            continue;
        }
        for (at, _, vector) in pieces {
            let heading = (Kind::of(&file.path) == Some(Kind::Video)).then(|| clock(at));
            sections.push(PageSection {
                heading,
                text: PICTURE_TEXT.to_owned(),
            });
            vectors.push(vector);
        }
    }

    let mut about: PageMetadata = serde_json::from_str(&own_about).unwrap_or_default();
    if !media.models.is_empty() {
        about.left_out = None;
        about.problem = about.problem.or(problem.map(Into::into));
    }
    let page = MediaPage {
        digest: digest.to_owned(),
        models: media.signature.clone(),
        own_sections,
        own_about,
    };
    Ok(Some(ReadFile {
        file,
        stamp: file.stamp,
        page: VaultPage { about, sections },
        media: Some((page, vectors)),
    }))
}
