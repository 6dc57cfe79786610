//! Relations between names, and the chains that a task asks for.

use std::collections::VecDeque;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::phrases::{PhraseId, Phrases, atoms};
use super::{Record, RecordKind};
use crate::read::prose::is_denial;
use crate::source::history::{History, Kind};
use crate::text::pattern;
use crate::text::terms::terms;

/// These keep the search small in a graph with cycles or heavy branching.
const MAX_PATHS: usize = 48;
const MAX_STEPS: usize = 200_000;
const MAX_PLAIN_HOPS: usize = 4;

static ASKED_CHAIN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)(?:relations?|关系)\s*[:：]\s*((?:[\w-]+(?: [\w-]+){0,2}\s*[>＞]\s*)*[\w-]+)")
});

#[derive(Debug)]
struct Edge {
    from: usize,
    relation: String,
    to: usize,
    segment: usize,
    /// A later line that says the relation has ended.
    denial: Option<usize>,
}

#[derive(Debug, Default)]
struct Node {
    name: String,
    outgoing: Vec<usize>,
    incoming: Vec<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Graph {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    node_ids: FxHashMap<PhraseId, usize>,
    edge_ids: FxHashMap<(usize, PhraseId, usize), usize>,
    names: Phrases,
}

impl Graph {
    pub(super) fn add(&mut self, from: &str, relation: &str, to: &str, segment: usize) {
        let (from, to) = (self.node(from), self.node(to));
        let next = self.edges.len();
        let id = *self
            .edge_ids
            .entry((from, PhraseId::of(relation), to))
            .or_insert(next);
        if id < next {
            self.edges[id].segment = segment;
            return;
        }
        self.edges.push(Edge {
            from,
            relation: relation.to_owned(),
            to,
            segment,
            denial: None,
        });
        self.nodes[from].outgoing.push(id);
        self.nodes[to].incoming.push(id);
    }

    fn node(&mut self, name: &str) -> usize {
        *self.node_ids.entry(PhraseId::of(name)).or_insert_with(|| {
            self.names.insert(&atoms(name), self.nodes.len());
            self.nodes.push(Node {
                name: name.to_owned(),
                ..Node::default()
            });
            self.nodes.len() - 1
        })
    }

    /// Marks each edge that later prose denies by naming both its ends, or one end and its relation.
    pub(super) fn find_denials(&mut self, history: &History) {
        let Some(first) = self.edges.iter().map(|edge| edge.segment).min() else {
            return;
        };
        for segment in (first..history.segments.len())
            .filter(|&segment| history.segments[segment].kind == Kind::Prose)
        {
            let text = history.body(segment);
            let named = self.names.find(&atoms(text));
            if named.is_empty() || !is_denial(text) {
                continue;
            }
            let said = terms(text);
            for &id in named
                .iter()
                .flat_map(|&node| self.nodes[node].outgoing.iter().rev().take(MAX_PATHS))
            {
                let edge = &mut self.edges[id];
                let names_relation = || {
                    named.len() == 1 && terms(&edge.relation).iter().any(|term| said.contains(term))
                };
                if edge.segment < segment && (named.contains(&edge.to) || names_relation()) {
                    edge.denial = Some(segment);
                }
            }
        }
    }

    /// The chains that `task` asks for, shortest first, each with the segments that deny a link of it.
    pub(crate) fn records(&self, task: &str, history: &History) -> Vec<(Record, Vec<usize>)> {
        if self.edges.is_empty() {
            return Vec::new();
        }
        let named = self.names.find(&atoms(&ASKED_CHAIN.replace(task, " ")));
        let paths = match ASKED_CHAIN.captures(task) {
            Some(found) => self.along(
                &named,
                &found[1]
                    .split(['>', '＞'])
                    .map(PhraseId::of)
                    .collect::<Vec<_>>(),
            ),
            None => self.around(&named, task),
        };
        paths
            .iter()
            .map(|path| self.record(path, history))
            .collect()
    }

    /// The paths with exactly these relations: from the names, else to them, or with no names all.
    fn along(&self, named: &[usize], relations: &[PhraseId]) -> Vec<Vec<usize>> {
        let from = |starts: &[usize], ends: &[usize]| {
            self.walk(
                starts,
                |path, edge| relations.get(path.len()) == Some(&PhraseId::of(&edge.relation)),
                |path| {
                    path.len() == relations.len()
                        && (ends.is_empty() || ends.contains(&self.edges[path[path.len() - 1]].to))
                },
            )
        };
        let paths = from(named, &[]);
        if paths.is_empty() {
            from(&(0..self.nodes.len()).collect::<Vec<_>>(), named)
        } else {
            paths
        }
    }

    /// The paths that leave the names, and the edges that reach them; the task's relations come first.
    fn around(&self, named: &[usize], task: &str) -> Vec<Vec<usize>> {
        let is_new =
            |path: &[usize], edge: &Edge| path.iter().all(|&step| self.edges[step].from != edge.to);
        let mut paths = self.walk(
            named,
            |path, edge| path.len() < MAX_PLAIN_HOPS && is_new(path, edge),
            |_| true,
        );
        let incoming = named.iter().flat_map(|&node| &self.nodes[node].incoming);
        paths.extend(
            incoming
                .filter(|&&id| !named.contains(&self.edges[id].from))
                .take(MAX_PATHS)
                .map(|&id| vec![id]),
        );
        let asked: FxHashSet<String> = terms(task).into_iter().collect();
        let is_asked = |&&id: &&usize| {
            terms(&self.edges[id].relation)
                .iter()
                .any(|term| asked.contains(term))
        };
        paths.sort_by_cached_key(|path| std::cmp::Reverse(path.iter().filter(is_asked).count()));
        paths
    }

    fn walk(
        &self,
        starts: &[usize],
        may_follow: impl Fn(&[usize], &Edge) -> bool,
        is_answer: impl Fn(&[usize]) -> bool,
    ) -> Vec<Vec<usize>> {
        let mut queue: VecDeque<(usize, Vec<usize>)> =
            starts.iter().map(|&start| (start, Vec::new())).collect();
        let mut reached = FxHashSet::default();
        let (mut answers, mut steps) = (Vec::new(), 0);
        while let Some((node, path)) = queue.pop_front() {
            for &id in &self.nodes[node].outgoing {
                steps += 1;
                if steps > MAX_STEPS || answers.len() == MAX_PATHS {
                    return answers;
                }
                let edge = &self.edges[id];
                let start = path.first().map_or(node, |&first| self.edges[first].from);
                if may_follow(&path, edge)
                    && reached.insert((start, path.len(), edge.to, edge.relation.as_str()))
                {
                    let longer = [path.as_slice(), &[id]].concat();
                    if is_answer(&longer) {
                        answers.push(longer.clone());
                    }
                    queue.push_back((edge.to, longer));
                }
            }
        }
        answers
    }

    fn record(&self, path: &[usize], history: &History) -> (Record, Vec<usize>) {
        let edges: Vec<&Edge> = path.iter().map(|&id| &self.edges[id]).collect();
        let relations: Vec<&str> = edges.iter().map(|edge| edge.relation.as_str()).collect();
        let subject = format!(
            "{} -[{}]->",
            self.nodes[edges[0].from].name,
            relations.join(" > ")
        );
        let mut sources: Vec<_> = edges
            .iter()
            .map(|edge| history.segments[edge.segment].label)
            .collect();
        let mut denials: Vec<usize> = edges.iter().filter_map(|edge| edge.denial).collect();
        sources.dedup();
        denials.dedup();
        let later = denials
            .iter()
            .map(|&segment| history.segments[segment].label)
            .collect();
        let end = self.nodes[edges[edges.len() - 1].to].name.clone();
        (
            Record {
                later,
                ..Record::new(RecordKind::Path, subject, end, sources)
            },
            denials,
        )
    }
}
