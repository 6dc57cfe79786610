//! Casts doubt on the values that a clause may bear on. Nothing here gives a value, so a wrong guess
//! costs only a question mark and a quoted line.

use super::focus::Focus;
use super::reading::{Reading, Shape};
use crate::read::prose::clause::{Act, Frame, Look};
use crate::state::phrases::atoms;
use crate::state::{FactId, Ledger, Origin};
use crate::text::script::is_han;

/// A change with no topic casts doubt on this many values, among this many of the latest keys.
const MAX_SUSPECTS: usize = 2;
const MAX_KEYS_SEARCHED: usize = 64;

/// A clause that fits no frame can still name a key, or follow one, and hold something like a value.
pub(super) fn doubt_mentioned(reading: &Reading<'_>, focus: &Focus, ledger: &mut Ledger) {
    let clause = reading.clause;
    let has_cue = clause.signals_change || clause.commits || reading.revises;
    let suspects = if !reading.named.is_empty() {
        &reading.named
    } else if !reading.valued.is_empty() && has_cue {
        &reading.valued
    } else if !clause.has_own_subject && (focus.is_open || has_cue) {
        focus.fresh_facts()
    } else {
        return;
    };
    // Chinese names cannot be told from other words, so there a cue has to be enough.
    let is_chinese = clause.text.contains(is_han) && (focus.is_open || !reading.named.is_empty());
    let has_only_a_cue = (clause.signals_change || clause.commits || clause.is_fresh)
        && clause.values.is_empty()
        && (is_chinese || (clause.signals_change && reading.revises));
    for &id in suspects {
        // 数据库的备份在 S3 上 speaks of the backup.
        let owns_the_topic = clause.text.contains(&format!("{}的", ledger.facts[id].key));
        if owns_the_topic && !has_cue && !clause.links {
            continue;
        }
        let is_named = reading.named.contains(&id);
        let gives_it_up = clause.drops && (is_named || reading.holds_value_of(id, ledger));
        if gives_it_up
            || has_only_a_cue
            || (clause.signals_change && is_named)
            || reading.offers_a_value_for(id, ledger)
        {
            ledger.doubt(id, reading.remark.segment);
        }
    }
}

/// "The build server is not Hopper" denies the current value, and gives no other.
pub(super) fn doubt_denied(reading: &Reading<'_>, focus: &Focus, ledger: &mut Ledger) {
    for &id in &reading.valued {
        let is_about_it = reading.clause.signals_change
            || reading.named.contains(&id)
            || focus.fresh_facts().contains(&id);
        if is_about_it && reading.holds_value_of(id, ledger) {
            ledger.doubt(id, reading.remark.segment);
        }
    }
}

/// A new key may be a known one under another name: "production database" for "database".
pub(super) fn doubt_similar_keys(
    key: &str,
    value: &str,
    frame: &Frame<'_>,
    reading: &Reading<'_>,
    ledger: &mut Ledger,
) {
    if frame.look == Look::Judgement || frame.is_personal {
        return;
    }
    let mut suspects = Vec::new();
    if frame.act != Act::Describes || reading.revises {
        suspects = ledger.similar_to(key);
        let is_left = |id: &&FactId| {
            frame
                .old
                .is_some_and(|old| ledger.facts[**id].has_value(old))
        };
        suspects.extend(reading.valued.iter().filter(is_left));
    }
    // Chinese has no spaces to show where a topic ends, so any key within it may be meant.
    if key.contains(is_han) || frame.is_doubtful {
        suspects.extend(&reading.named);
    }
    for id in suspects {
        let fact = &ledger.facts[id];
        if Shape::of(&fact.value).is_like(Shape::of(value)) && !fact.has_value(value) {
            ledger.doubt(id, reading.remark.segment);
        }
    }
}

/// "Launch has been pushed back to April 14" has only one word of the key "launch date".
pub(super) fn doubt_partly_named(reading: &Reading<'_>, ledger: &mut Ledger) {
    let clause = reading.clause;
    if !clause.signals_change && !reading.revises {
        return;
    }
    let framed = clause
        .frame
        .as_ref()
        .map(|frame| reading.topic_and_value(frame, ledger));
    for id in ledger.partly_named_in(&atoms(clause.text)) {
        let fact = &ledger.facts[id];
        let shape = Shape::of(&fact.value);
        let may_change_it = match &framed {
            Some((Some(topic), value)) => {
                let key = atoms(&fact.key);
                ledger.find(topic).is_none()
                    && atoms(topic).iter().all(|atom| key.contains(atom))
                    && Shape::of(value).is_like(shape)
                    && !fact.has_value(value)
            }
            // Any capital looks like a name, so with no topic to go by only an amount counts.
            _ => shape != Shape::Name && reading.offers_a_value_for(id, ledger),
        };
        if may_change_it {
            ledger.doubt(id, reading.remark.segment);
        }
    }
}

/// "We moved to Eleventy" tells of a change to something. If the talk does not show to what, it may
/// be one of the latest values of that kind.
pub(super) fn doubt_latest_of_kind(frame: &Frame<'_>, reading: &Reading<'_>, ledger: &mut Ledger) {
    let tells_of_a_change = frame.act == Act::Changes
        && frame.look == Look::Distinct
        && (reading.clause.is_report || reading.revises);
    let shows_its_topic = frame.points_back || frame.old.is_some();
    if !tells_of_a_change || shows_its_topic || !reading.remark.is_human {
        return;
    }
    let is_of_its_kind = |&id: &FactId| {
        let fact = &ledger.facts[id];
        fact.origin == Origin::Prose
            && Shape::of(&fact.value) == Shape::of(frame.new)
            && !fact.has_value(frame.new)
    };
    let latest = (0..ledger.facts.len()).rev().take(MAX_KEYS_SEARCHED);
    let suspects: Vec<FactId> = latest.filter(is_of_its_kind).take(MAX_SUSPECTS).collect();
    for id in suspects {
        ledger.doubt(id, reading.remark.segment);
    }
}
