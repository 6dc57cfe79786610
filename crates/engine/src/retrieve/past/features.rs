//! Describes each passage of the candidates to the network: how it matches, how what stands around
//! it does, and what kind of text it is.

use rustc_hash::FxHashMap;

use super::candidates::Candidate;
use super::chunks::{PastCandidates, PastPassage, ReadChunks, SearchScope};
use super::matches::{FADING, Matches};
use super::question::{TermKind, TermSet};
use super::scanning::{Scan, Scanner};
use super::surroundings::{add_surroundings, add_thread};
use crate::fitted::{Features, log};
use crate::source::chunk::{ChunkPiece, PieceKind, passages_of};

/// Shares of characters are small, and this brings them to the size of the other features.
const SHARE_SCALE: f32 = 5.0;
/// A question with lower odds than these does not ask for a command at all.
const UNLIKELY_LOG_ODDS: f32 = -3.0;
/// An error that has this many of the question's telling words in a row has been pasted into it.
const MIN_PASTED_WORDS: usize = 3;
/// These features are also given as their distance from the best candidate's. The candidate for no
/// answer has the best of each.
const COMPARED: [[&str; 3]; 10] = [
    ["vicinity_score", "vicinity_gap", "best_vicinity"],
    ["passage", "passage_gap", "best_passage"],
    ["passage_and_beside", "beside_gap", "best_beside"],
    ["chunk", "chunk_gap", "best_chunk"],
    ["chunk_sharp", "chunk_sharp_gap", "best_chunk_sharp"],
    ["chunk_phrases", "phrases_gap", "best_phrases"],
    ["turn_score", "turn_score_gap", "best_turn_score"],
    ["turn_sharp", "turn_sharp_gap", "best_turn_sharp"],
    ["session_score", "session_score_gap", "best_session_score"],
    ["session_sharp", "session_sharp_gap", "best_session_sharp"],
];

/// A passage that has been looked through.
struct Scanned<'a> {
    passage: PastPassage,
    kind: PieceKind,
    text: &'a str,
    scan: Scan,
}

pub(super) fn describe(
    matches: &Matches,
    scope: &SearchScope,
    candidates: &[Candidate],
    chunks: ReadChunks,
) -> PastCandidates {
    let mut scanner = Scanner::new(&matches.terms);
    let scanned: Vec<Vec<Scanned<'_>>> = candidates
        .iter()
        .map(|candidate| scan_chunk(candidate, &chunks, &mut scanner))
        .collect();
    let mut copies: FxHashMap<&str, usize> = FxHashMap::default();
    for passage in scanned.iter().flatten() {
        *copies.entry(passage.text).or_default() += 1;
    }

    let of_question = features_of_question(matches, scope);
    let mut described: Vec<Features> = Vec::new();
    for (candidate, passages) in candidates.iter().zip(&scanned) {
        let mut shared = of_question.clone();
        add_surroundings(matches, scope, candidate, &mut shared);
        add_thread(matches, candidate.id, &mut shared);
        add_chunk(matches, passages, &mut shared);
        let of_session = |other: &&Candidate| other.id.session() == candidate.id.session();
        let votes = candidates.iter().filter(of_session);
        let votes: f32 = votes.map(|other| 1.0 / (other.rank as f32 + 3.0)).sum();
        shared.push(("session_votes", votes));
        for (place, passage) in passages.iter().enumerate() {
            let mut features = Features::with_capacity(described.last().map_or(0, Vec::len));
            features.extend(&shared);
            add_match(matches, passages, place, &mut features);
            add_form(passages, place, &mut features);
            features.push(("copies", log(copies[passage.text] - 1)));
            described.push(features);
        }
    }
    let (feature_names, rows) = compared_rows(&described, &of_question);
    let is_pasted_error = |passage: &&Scanned<'_>| {
        passage.kind == PieceKind::Error && passage.scan.longest_phrase >= MIN_PASTED_WORDS
    };
    let pasted = scanned.iter().flatten().filter(is_pasted_error);
    let pasted = pasted.map(|error| error.passage.chunk);
    let ids = candidates.iter().map(|candidate| candidate.id);
    let whole = ids.filter(|&id| matches.is_whole(matches.terms_in(Some(id))));
    PastCandidates {
        sure_sessions: whole.chain(pasted).map(|id| id.session()).collect(),
        passages: scanned
            .into_iter()
            .flatten()
            .map(|scanned| scanned.passage)
            .collect(),
        chunks,
        feature_names,
        rows,
    }
}

fn scan_chunk<'a>(
    candidate: &Candidate,
    chunks: &'a ReadChunks,
    scanner: &mut Scanner<'a>,
) -> Vec<Scanned<'a>> {
    let mut scanned = Vec::new();
    for (piece, ChunkPiece(kind, text)) in chunks.0[&candidate.id].pieces.iter().enumerate() {
        for span in passages_of(text) {
            let text = &text[span.clone()];
            scanned.push(Scanned {
                passage: PastPassage {
                    chunk: candidate.id,
                    piece,
                    span,
                },
                kind: *kind,
                text,
                scan: scanner.scan(text),
            });
        }
    }
    scanned
}

/// Adds to each passage how far it is behind the best, and then the candidate for no answer. That
/// one has columns of its own, which are zero for every passage.
fn compared_rows(
    described: &[Features],
    of_question: &Features,
) -> (Vec<&'static str>, Vec<Vec<f32>>) {
    let Some(first) = described.first() else {
        return (Vec::new(), Vec::new());
    };
    let mut names: Vec<&str> = first.iter().map(|&(name, _)| name).collect();
    let columns = COMPARED.map(|[compared, ..]| {
        let column = names.iter().position(|&name| name == compared);
        column.expect("a feature that is compared exists")
    });
    let best = columns.map(|column| {
        let values = described.iter().map(|features| features[column].1);
        values.fold(0.0, f32::max)
    });
    names.extend(COMPARED.map(|[_, gap, _]| gap));
    let mut of_nothing: Vec<f32> = of_question.iter().map(|&(_, value)| value).collect();
    of_nothing.resize(names.len(), 0.0);
    names.extend(COMPARED.map(|[.., best]| best));
    names.push("is_nothing");
    of_nothing.extend(best);
    of_nothing.push(1.0);

    let mut rows = Vec::with_capacity(described.len() + 1);
    for features in described {
        let mut row = Vec::with_capacity(names.len());
        row.extend(features.iter().map(|&(_, value)| value));
        let gaps = columns.iter().zip(best);
        row.extend(gaps.map(|(&column, best)| best - features[column].1));
        row.resize(names.len(), 0.0);
        rows.push(row);
    }
    rows.push(of_nothing);
    (names, rows)
}

fn features_of_question(matches: &Matches, scope: &SearchScope) -> Features {
    let unknown = |kind: TermKind| {
        let terms = matches.terms.iter();
        terms.filter(move |term| term.holders == 0 && term.kind == kind && !term.is_new_id())
    };
    let unknown_weight = |kind| unknown(kind).map(|term| term.weight).sum::<f32>();
    let unknown_share = |kind| unknown_weight(kind) / (unknown_weight(kind) + matches.known_weight);
    let unspaced = matches
        .terms
        .iter()
        .filter(|term| term.kind.is_unspaced())
        .count();
    let unknown_names = unknown(TermKind::Word).filter(|term| term.is_name).count();
    let names = matches.terms.iter().filter(|term| term.is_name).count();
    vec![
        ("chunks_in_index", log(scope.chunks_in_index) / 3.0),
        ("question_weight", matches.known_weight.ln_1p()),
        ("asks_for_command", matches.asks_for_command / 2.0),
        ("names", log(names)),
        ("unknown_names", 2.0 * log(unknown_names)),
        ("unknown_words", log(unknown(TermKind::Word).count())),
        ("unknown_word_share", 2.0 * unknown_share(TermKind::Word)),
        ("unknown_pair_share", 2.0 * unknown_share(TermKind::Pair)),
        (
            "unspaced_share",
            unspaced as f32 / matches.terms.len().max(1) as f32,
        ),
    ]
}

fn add_chunk(matches: &Matches, passages: &[Scanned<'_>], features: &mut Features) {
    let terms = terms_in(passages.iter());
    let of_kind = |kind| terms_in(passages.iter().filter(|other| other.kind == kind));
    let scans = || passages.iter().map(|passage| passage.scan);
    let in_phrases = scans().fold(0, |all, scan| all | scan.in_phrases);
    let words: usize = scans().map(|scan| scan.words).sum();
    let matching_words: usize = scans().map(|scan| scan.matching_words).sum();
    let best = scans().map(|scan| matches.share(scan.terms));
    features.extend([
        ("chunk", matches.share(terms)),
        ("chunk_sharp", matches.sharp_share(terms)),
        (
            "chunk_weight",
            (matches.share(terms) * matches.known_weight).ln_1p(),
        ),
        ("chunk_phrases", matches.share(in_phrases)),
        ("best_in_chunk", best.fold(0.0, f32::max)),
        ("users_in_chunk", matches.share(of_kind(PieceKind::User))),
        ("errors_in_chunk", matches.share(of_kind(PieceKind::Error))),
        ("edits_in_chunk", matches.share(of_kind(PieceKind::Edited))),
        ("chunk_words", log(words) / 2.0),
        (
            "chunk_density",
            SHARE_SCALE * matching_words as f32 / (words as f32 + 20.0),
        ),
    ]);
}

fn add_match(matches: &Matches, passages: &[Scanned<'_>], place: usize, features: &mut Features) {
    let own = &passages[place];
    let terms_at = |place: Option<usize>| {
        let other = place.and_then(|place| passages.get(place));
        other.map_or(0, |other| other.scan.terms)
    };
    let before = terms_at(place.checked_sub(1));
    let after = terms_at(Some(place + 1));
    let is_sibling = |other: &&Scanned<'_>| other.passage.piece == own.passage.piece;
    let faded =
        |so_far: f32, other: &Scanned<'_>| (FADING * so_far).max(matches.share(other.scan.terms));
    let terms = own.scan.terms;
    let wish_for_command = (matches.asks_for_command - UNLIKELY_LOG_ODDS).max(0.0);
    let holds_command = own.kind.is_command() || own.text.contains("```");
    features.extend([
        (
            "is_wanted_command",
            wish_for_command * f32::from(holds_command),
        ),
        ("passage", matches.share(terms)),
        ("passage_sharp", matches.sharp_share(terms)),
        ("passage_phrases", matches.share(own.scan.in_phrases)),
        ("longest_phrase", log(own.scan.longest_phrase)),
        (
            "density",
            own.scan.matching_words as f32 / (own.scan.words as f32 + 2.0),
        ),
        ("passage_before", matches.share(before)),
        ("passage_after", matches.share(after)),
        ("passage_and_beside", matches.share(terms | before | after)),
        (
            "message",
            matches.share(terms_in(passages.iter().filter(is_sibling))),
        ),
        ("faded_before", passages[..place].iter().fold(0.0, faded)),
        (
            "faded_after",
            passages[place + 1..].iter().rev().fold(0.0, faded),
        ),
    ]);
}

fn add_form(passages: &[Scanned<'_>], place: usize, features: &mut Features) {
    let Scanned {
        passage,
        kind,
        text,
        scan,
    } = &passages[place];
    let next = passages.get(place + 1);
    let ends_piece = next.is_none_or(|next| next.passage.piece != passage.piece);
    let mut later_kinds = passages[place + 1..].iter().map(|later| later.kind);
    let flags = [
        ("is_users", *kind == PieceKind::User),
        ("is_assistants", *kind == PieceKind::Assistant),
        ("is_plan", *kind == PieceKind::Plan),
        ("is_summary", *kind == PieceKind::Summary),
        ("is_report", *kind == PieceKind::Report),
        ("is_command", kind.is_command()),
        ("has_failed", *kind == PieceKind::Failed),
        ("is_error", *kind == PieceKind::Error),
        (
            "is_label",
            matches!(kind, PieceKind::Edited | PieceKind::Title),
        ),
        ("opens_piece", passage.span.start == 0),
        ("ends_piece", ends_piece),
        (
            "leads_to_edit",
            next.is_some_and(|next| next.kind == PieceKind::Edited),
        ),
        (
            "follows_error",
            passages[..place]
                .iter()
                .any(|earlier| earlier.kind == PieceKind::Error),
        ),
        ("precedes_call", later_kinds.any(PieceKind::is_command)),
        ("has_bold", text.contains("**")),
        ("has_fence", text.contains("```")),
        ("asks", text.contains(['?', '？'])),
    ];
    features.extend(flags.map(|(name, flag)| (name, f32::from(flag))));
    let signs = text.bytes().filter(u8::is_ascii_punctuation).count();
    features.extend([
        ("words", log(scan.words)),
        ("lines", log(text.matches('\n').count())),
        ("code_spans", log(text.matches('`').count() / 2)),
        ("signs", SHARE_SCALE * signs as f32 / text.len() as f32),
    ]);
}

fn terms_in<'a>(passages: impl Iterator<Item = &'a Scanned<'a>>) -> TermSet {
    passages.fold(0, |terms, passage| terms | passage.scan.terms)
}
