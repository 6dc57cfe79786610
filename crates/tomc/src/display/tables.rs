//! The answers that are laid out in columns: statistics, snapshots, backups and a vault's records.

use serde_json::Value;
use tomc_messages::figure;
use tomc_ops::admin::backups::{Backup, BackupList};
use tomc_ops::admin::usage::UsageStats;
use tomc_ops::notes::tables::TableAnswer;
use tomc_ops::snapshots::card::SnapshotCard;

use super::{Line, Tone, ago, columns};

/// The commands accept the start of a snapshot's id.
const SNAPSHOT_ID_CHARS: usize = 8;
const KILOBYTE: u64 = 1000;

pub(crate) fn usage(stats: &UsageStats) -> Vec<Line> {
    if stats.by_client.is_empty() {
        return Vec::new();
    }
    let titles = [
        text!(display.preparations),
        text!(display.tokens_in),
        text!(display.tokens_out),
        text!(display.less),
    ];
    let mut heading = vec![Line::default()];
    heading.extend(titles.map(|title| Line::faint(title).right_aligned()));
    let mut rows = vec![heading];
    for client in &stats.by_client {
        let sizes = client.usage.reduction;
        let counts = [
            client.usage.preparations,
            sizes.input_tokens,
            sizes.output_tokens,
        ];
        let mut row = vec![Line::new(&client.name, Tone::Strong)];
        row.extend(counts.map(|count| Line::plain(figure(count)).right_aligned()));
        row.push(Line::new(format!("{:.1}%", sizes.percent), Tone::Good).right_aligned());
        rows.push(row);
    }
    columns(rows)
}

pub(crate) fn records(answer: &TableAnswer) -> Vec<Line> {
    let line_of = |cell: &Value| match cell {
        Value::Null => Line::default(),
        Value::String(text) => Line::plain(text.replace('\n', " ")),
        number => Line::plain(number.to_string()).right_aligned(),
    };
    let heading_of = |(column, name): (usize, &String)| {
        let has_numbers = answer.rows.iter().any(|row| row[column].is_number());
        if has_numbers {
            Line::faint(name).right_aligned()
        } else {
            Line::faint(name)
        }
    };
    let mut rows = vec![answer.columns.iter().enumerate().map(heading_of).collect()];
    rows.extend(
        answer
            .rows
            .iter()
            .map(|row| row.iter().map(line_of).collect()),
    );
    columns(rows)
}

pub(crate) fn snapshots(cards: &[SnapshotCard]) -> Vec<Line> {
    let row = |card: &SnapshotCard| {
        let id: String = card.id.chars().take(SNAPSHOT_ID_CHARS).collect();
        vec![
            Line::new(id, Tone::Accent),
            Line::faint(ago(&card.created)),
            Line::faint(text!(display.tokens, count = card.output_tokens)).right_aligned(),
            Line::plain(&card.title),
        ]
    };
    columns(cards.iter().map(row).collect())
}

/// Each path has a line to itself, so that it can be copied whole.
pub(crate) fn backups(list: &BackupList) -> Vec<Line> {
    let lines_of = |backup: &Backup, kind: String| {
        let size = figure(backup.bytes.div_ceil(KILOBYTE) as usize);
        let facts = format!("  {}  {size} kB", ago(&backup.created));
        [
            Line::new(kind, Tone::Strong).with(facts, Tone::Faint),
            Line::plain(&backup.path),
        ]
    };
    let backups = list
        .backups
        .iter()
        .map(|own| lines_of(own, text!(display.backup)));
    let copy = list
        .safety_copy
        .iter()
        .map(|own| lines_of(own, text!(display.safety_copy)));
    backups.chain(copy).flatten().collect()
}
