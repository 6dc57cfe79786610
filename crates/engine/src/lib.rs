//! Turns a history, a task and a budget into the lines that matter, with each fact's current value.
//!
//! The engine is pure: it touches no file, clock, environment or network, and the same input gives
//! the same bytes. Parse a [`History`], build its [`Analysis`] once, then call
//! [`Analysis::prepare`] for each task.
//!
//! Each folder below may import only those that stand above it.

mod parallel;

mod text;

mod error;

mod fitted;

mod read;

mod source;

mod redact;

mod state;

mod retrieve;

pub mod pack;

mod views;

pub use error::Error;
pub use pack::{CharCap, Limits, default_budget};
pub use parallel::{for_each_prepared_ahead, map_on_all_cores, side_by_side};
pub use read::statements::assignment_to;
pub use redact::{Filing, REDACTED, Redactor, filed_secrets, holds_secret};
pub use retrieve::analysis::{Analysis, Line};
pub use retrieve::rank::{Closeness, Meaning};
pub use retrieve::reason::Reason;
pub use source::call::{Action, FileChange, Outcome};
pub use source::history::is_date_field;
pub use source::history::{
    ATTACHMENT, ChatColumns, ChatText, History, Label, Message, Role, date_of_note, normalised,
    parse_export, parse_messages, settle_dates,
};
pub use source::receipt::Receipt;
pub use source::shell::syntax::shortened_command;
pub use source::token_use::{TokenCounts, TokenUse};
pub use source::transcript::{Event, Step, Todo, TodoState, Transcript};
pub use source::verdict::Exit;
pub use source::work::{Commit, EarlierRun, Failure, WorkState};
pub use state::{Record, RecordKind, needs_every_line};
pub use text::dates::{DateFault, DayOrder, MessageDate};
pub use text::json::mend_surrogates;
pub use text::script::Language;
pub use text::sentences::sentences;
pub use text::start_of;
pub use text::tokens::count_tokens;
pub use views::brief::{
    BRIEF_FILE_PREFIX, Brief, BriefLine, BriefRequest, Chat, Ground, LineSource, Purpose,
    Repository, pointer_to,
};
pub use views::delta::{Delivered, Delta};
pub use views::prepared::{Edits, Method, Prepared, Request};

tomc_messages::catalogue!(in "../messages" =>
    engine,
);

/// What the code that fits and measures the models needs.
pub mod fitting {
    pub use crate::fitted::network::{HIDDEN, Input, Model};
    pub use crate::fitted::wording::{SLOTS, Wording, WordingModel};
    pub use crate::read::note_rule::rule_chance_with;
    pub use crate::retrieve::past::{Lexicon, terms_of_question};
    pub use crate::retrieve::rank::Candidate;
    pub use crate::retrieve::thread::{NoteList, NoteReaders, PAIR_FEATURES};
    pub use crate::text::terms::terms;
    pub use crate::views::brief::WordingScores;
}

/// What a notebook needs beyond preparing: matching a query, telling which notes are out of date,
/// and the tree by which old notes are condensed.
pub mod notes {
    pub use crate::read::cues::is_negated;
    pub use crate::read::note_rule::rule_chance;
    pub use crate::retrieve::likeness::{compared_start, near_duplicates};
    pub use crate::retrieve::query::{Part, Pattern, Query};
    pub use crate::retrieve::thread::{
        LABELLED_CHANCE, Link, Look, NoteSource, Threads, tells_of_change,
    };
    pub use crate::retrieve::vectors::{Piece, paraphrases, pieces, record};
    pub use crate::retrieve::warm_up::warm_up;
    pub use crate::state::standing::{NoteValue, Standing};
    pub use crate::text::script::one_spelling;
    pub use crate::text::terms::index_terms;
    pub use crate::views::cover::{cover, is_block};
}

/// What the search of past sessions needs: cutting a transcript into chunks, ranking them for a
/// question, and quoting them within a budget.
pub mod past {
    pub use crate::retrieve::past::{
        ChunkIndex, Findings, PastCandidates, ReadChunks, SearchScope, SearchedSession,
    };
    pub use crate::source::chunk::{Chunk, ChunkId, ChunkPiece, Position, SessionNumber};
    pub use crate::views::past::{
        Bookmark, Chunked, Heading, PastPage, Quotation, RepeatedInstruction, digest, error_in,
        repeated_instructions, turns_around,
    };
}
