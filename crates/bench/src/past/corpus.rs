//! The chunks of the public sessions, in an index that is held in memory.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::convert::Infallible;
use std::ops::RangeInclusive;
use std::path::Path;

use tomc_engine::Transcript;
use tomc_engine::past::{
    Chunk, ChunkId, ChunkIndex, ChunkPiece, SearchScope, SearchedSession, SessionNumber,
};
use tomc_files::transcripts::{ChatChoice, read_chat_from};

use crate::Result;
use crate::handoffs::cuts::{normalised, read_session};

/// The id of each session in the folders of `sessions`.
pub(crate) fn session_ids(sessions: &Path) -> Result<Vec<String>> {
    let mut ids = Vec::new();
    for folder in sessions.read_dir()? {
        for file in folder?.path().read_dir().into_iter().flatten() {
            let name = file?.file_name();
            ids.extend(
                name.to_string_lossy()
                    .strip_suffix(".jsonl.gz")
                    .map(str::to_owned),
            );
        }
    }
    ids.sort();
    Ok(ids)
}

pub(crate) struct Session {
    pub(crate) id: String,
    size: SearchedSession,
    /// How many of its chunks are no copy of another session's.
    original_chunks: usize,
}

#[derive(Default)]
pub(crate) struct Corpus {
    /// A session's number is its place here.
    pub(crate) sessions: Vec<Session>,
    pub(crate) chunks: BTreeMap<ChunkId, Chunk>,
    /// The normalised text of each chunk, and whether it is the one of its copies that is listed.
    texts: Vec<(ChunkId, String, bool)>,
    postings: HashMap<String, Vec<ChunkId>>,
}

impl Corpus {
    /// Takes the sessions as the product does, the newest first.
    pub(crate) fn load(sessions: &Path) -> Result<Self> {
        let mut chats: Vec<(String, Transcript)> = Vec::new();
        for id in session_ids(sessions)? {
            let text = read_session(sessions, &id)?;
            if let Ok((chat, _)) = read_chat_from(text.as_bytes(), ChatChoice::Newest)
                && chat.is_real()
            {
                chats.push((id, chat));
            }
        }
        chats.sort_by_cached_key(|(_, chat)| std::cmp::Reverse(chat.last_active()));
        let mut corpus = Self::default();
        let mut fingerprints = HashSet::new();
        for (id, chat) in chats {
            corpus.add(id, &chat, &mut fingerprints);
        }
        Ok(corpus)
    }

    fn add(&mut self, id: String, chat: &Transcript, fingerprints: &mut HashSet<i64>) {
        let number = SessionNumber(self.sessions.len() as u32);
        let chunked = chat.chunks();
        let mut session = Session {
            id,
            size: SearchedSession {
                chunks: chunked.chunks.len(),
                last_turn: chunked.turns,
            },
            original_chunks: 0,
        };
        for chunk in chunked.chunks {
            let id = ChunkId::new(number, chunk.position);
            let is_original = fingerprints.insert(chunk.fingerprint(chat.folder.as_deref()));
            if is_original {
                session.original_chunks += 1;
                for term in chunk.terms() {
                    self.postings.entry(term).or_default().push(id);
                }
            }
            let texts = chunk.pieces.iter().map(|ChunkPiece(_, text)| text.as_str());
            let text = normalised(&texts.collect::<Vec<_>>().join(" "));
            self.texts.push((id, text, is_original));
            self.chunks.insert(id, chunk);
        }
        self.sessions.push(session);
    }

    /// The chunks that hold any of these normalised words, each with whether it is listed.
    pub(crate) fn chunks_holding(&self, wordings: &[String]) -> Vec<(ChunkId, bool)> {
        let holding = self
            .texts
            .iter()
            .filter(|(_, text, _)| wordings.iter().any(|words| text.contains(words.as_str())));
        holding.map(|&(id, _, is_listed)| (id, is_listed)).collect()
    }

    pub(crate) fn numbers(&self) -> impl Iterator<Item = SessionNumber> {
        (0..self.sessions.len() as u32).map(SessionNumber)
    }

    /// The index of a user who has only these sessions.
    pub(crate) fn of_only(&self, members: BTreeSet<SessionNumber>) -> Subcorpus<'_> {
        let session = |number: &SessionNumber| &self.sessions[number.0 as usize];
        let sizes = members.iter().map(|number| (*number, session(number).size));
        Subcorpus {
            corpus: self,
            scope: SearchScope {
                chunks_in_index: members
                    .iter()
                    .map(|number| session(number).original_chunks)
                    .sum(),
                sessions: sizes.collect(),
                period: None,
            },
        }
    }
}

pub(crate) struct Subcorpus<'a> {
    corpus: &'a Corpus,
    pub(crate) scope: SearchScope,
}

impl ChunkIndex for Subcorpus<'_> {
    type Error = Infallible;

    fn chunks_with(&self, term: &str) -> std::result::Result<Vec<ChunkId>, Infallible> {
        let mut ids = self.corpus.postings.get(term).cloned().unwrap_or_default();
        ids.retain(|id| self.scope.sessions.contains_key(&id.session()));
        Ok(ids)
    }

    fn last_id_in(
        &self,
        ids: RangeInclusive<ChunkId>,
    ) -> std::result::Result<Option<ChunkId>, Infallible> {
        Ok(self.corpus.chunks.range(ids).next_back().map(|(&id, _)| id))
    }

    fn chunk(&self, id: ChunkId) -> std::result::Result<Option<Chunk>, Infallible> {
        Ok(self.corpus.chunks.get(&id).cloned())
    }
}
