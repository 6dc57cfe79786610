//! Finds a vault's pictures and video frames by what they show, and gives their thumbnails.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_meaning::media::{Request, cosine};
use tomc_messages::{Message, message};
use tomc_store::{EntryFilter, NotebookHandle};
use ts_rs::TS;

use crate::core::app::lock;
use crate::core::notebooks::{BookResult, named};
use crate::search::hit::Hit;
use crate::search::ordering::passes_filter;
use crate::sources::media::{MediaWorker, media_at, seconds_on};
use crate::sources::vault::media_pages::PICTURE_TEXT;
use crate::{App, Call, Code, Effect, Error, MediaModel, Operation, Reply, Result, Scope};

/// Some pictures, such as a page of text, lie close to any words. So what counts is by how much a
/// picture's cosine with the query exceeds that with a description which says nothing. Below the first
/// margin the picture does not fit, and at the second it fits wholly.
const UNFIT_BELOW: f32 = 0.025;
const WHOLE_FIT: f32 = 0.08;

/// The vectors for a query's words, which are made when the first vault with pictures is searched.
#[derive(Default)]
pub(super) struct Imagined {
    vectors: Option<Vec<Vec<u8>>>,
    /// This says why pictures were not searched, if they could not be.
    pub(super) remark: Message,
}

impl Imagined {
    /// Puts the pictures that fit among the hits, each before the first hit with a lower score.
    pub(super) fn add_hits(
        &mut self,
        app: &App,
        book: &NotebookHandle<'_>,
        typed: &str,
        filter: &EntryFilter<'_>,
        hits: &mut Vec<Hit>,
    ) -> BookResult<()> {
        if !book.has_pictures()? || !MediaModel::installed(app).contains(&MediaModel::Pictures) {
            return Ok(());
        }
        let [wanted, vague] = self.vectors_of(app, typed) else {
            return Ok(());
        };
        let mut fitting = Vec::new();
        book.scan_pictures(|position, vector| {
            let margin = cosine(wanted, vector) - cosine(vague, vector);
            let score = (margin - UNFIT_BELOW) / (WHOLE_FIT - UNFIT_BELOW);
            if score > 0.0 {
                fitting.push(Hit { position, score });
            }
        })?;
        for picture in fitting {
            let is_found_as_well =
                |hit: &Hit| hit.position == picture.position && hit.score >= picture.score;
            if !passes_filter(book, picture.position, filter)? || hits.iter().any(is_found_as_well)
            {
                continue;
            }
            hits.retain(|hit| hit.position != picture.position);
            let place = hits.iter().position(|hit| hit.score < picture.score);
            hits.insert(place.unwrap_or(hits.len()), picture);
        }
        Ok(())
    }

    fn vectors_of(&mut self, app: &App, words: &str) -> &[Vec<u8>] {
        self.vectors.get_or_insert_with(|| {
            let request = Request::Imagine {
                model: MediaModel::Pictures.folder(app),
                words: words.to_owned(),
            };
            let error = match results_of(app, &request) {
                Ok(Some(vectors)) => return vectors,
                Ok(None) => MediaModel::Pictures.failure(&tomc_meaning::Error::Damaged),
                Err(error) => error,
            };
            self.remark = message!(media.not_searched, cause = error.with_fix());
            Vec::new()
        })
    }
}

/// Asks the worker that this process keeps, so that its model is loaded only once.
fn results_of(app: &App, request: &Request) -> Result<Option<Vec<Vec<u8>>>> {
    let answer = lock(&app.kept::<MediaWorker>()).ask(app, request)?;
    Ok(answer
        .ok()
        .map(|step| step.pieces.into_iter().map(|piece| piece.bytes).collect()))
}

/// A small copy of the picture or the frame that a vault's entry stands for.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct GetThumbnail {
    pub name: String,
    pub id: usize,
}

#[derive(Debug, Serialize, TS)]
pub struct Thumbnail {
    /// A `data:` address of a JPEG.
    pub url: String,
}

impl Operation for GetThumbnail {
    const NAME: &str = "get_thumbnail";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Memory;
    type Output = Thumbnail;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Thumbnail>> {
        let request = app.read_book(&named(&self.name)?, |book| {
            let entry = book
                .entry(self.id)?
                .filter(|entry| entry.text == PICTURE_TEXT);
            Ok(entry.and_then(|entry| {
                let root = std::path::Path::new(book.notebook.folder.as_ref()?);
                Some(Request::Shrink {
                    media: media_at(app, &root.join(entry.labels.file?))?,
                    at: seconds_on(&entry.labels.heading.unwrap_or_default()),
                })
            }))
        })?;
        let jpeg = request
            .map(|request| results_of(app, &request))
            .transpose()?
            .flatten();
        let jpeg = jpeg.and_then(|mut jpegs| jpegs.pop()).ok_or_else(|| {
            Error::new(
                Code::NotFound,
                message!(media.no_thumbnail),
                message!(errors.fix_choose_another),
            )
        })?;
        let url = format!("data:image/jpeg;base64,{}", STANDARD.encode(jpeg));
        Ok(Reply::new(Message::default(), Thumbnail { url }))
    }
}
