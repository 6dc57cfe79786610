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
use crate::text::script::simplified_in_place;
use crate::text::terms::terms;

/// These keep the search small in a graph with cycles or heavy branching.
const MAX_PATHS: usize = 48;
const MAX_STEPS: usize = 200_000;
const MAX_PLAIN_HOPS: usize = 4;

/// This finds the `owns > runs_on` of "relation: owns > runs_on".
static ASKED_CHAIN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)(?:relations?|关系)\s*[:：]\s*((?:[\w-]+(?: [\w-]+){0,2}\s*[>＞]\s*)*[\w-]+)")
});

pub(super) fn asks_for_a_chain(task: &str) -> bool {
    ASKED_CHAIN.is_match(&simplified_in_place(task))
}

/// A node's place in the graph.
type NodeId = usize;
/// An edge's place in the graph.
type EdgeId = usize;
/// Edges that follow one another. A path that answers a task has at least one.
type Path = Vec<EdgeId>;

#[derive(Debug)]
struct Edge {
    from: NodeId,
    relation: String,
    to: NodeId,
    /// The latest line that states the relation.
    segment: usize,
    /// A later line that says the relation has ended.
    denial: Option<usize>,
}

#[derive(Debug, Default)]
struct Node {
    name: String,
    outgoing: Vec<EdgeId>,
    incoming: Vec<EdgeId>,
}

/// Every relation that a history states as `x -[relation]-> y`.
#[derive(Debug, Default)]
pub(crate) struct Graph {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    node_ids: FxHashMap<PhraseId, NodeId>,
    edge_ids: FxHashMap<(NodeId, PhraseId, NodeId), EdgeId>,
    names: Phrases,
}

impl Graph {
    pub(super) fn add(&mut self, from: &str, relation: &str, to: &str, segment: usize) {
        let from = self.node(from);
        let to = self.node(to);
        let ends_and_relation = (from, PhraseId::of(relation), to);
        if let Some(&known) = self.edge_ids.get(&ends_and_relation) {
            self.edges[known].segment = segment;
            return;
        }
        let id = self.edges.len();
        self.edge_ids.insert(ends_and_relation, id);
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

    /// Returns the node with this name, and adds it if it is new.
    fn node(&mut self, name: &str) -> NodeId {
        *self.node_ids.entry(PhraseId::of(name)).or_insert_with(|| {
            self.names.insert(&atoms(name), self.nodes.len());
            self.nodes.push(Node {
                name: name.to_owned(),
                ..Node::default()
            });
            self.nodes.len() - 1
        })
    }

    /// Marks each edge that later prose denies by naming both its ends, or one end and its
    /// relation.
    pub(super) fn find_denials(&mut self, history: &History) {
        let Some(first) = self.edges.iter().map(|edge| edge.segment).min() else {
            return;
        };
        for segment in first..history.segments.len() {
            if history.segments[segment].kind == Kind::Prose {
                self.deny_by(history.body(segment), segment);
            }
        }
    }

    fn deny_by(&mut self, text: &str, segment: usize) {
        let named = self.names.find(&atoms(text));
        if named.is_empty() || !is_denial(text) {
            return;
        }
        let said = terms(text);
        for &node in &named {
            for &id in self.nodes[node].outgoing.iter().rev().take(MAX_PATHS) {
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

    /// The chains that `task` asks for, shortest first, each with the segments that deny a link of
    /// it.
    pub(crate) fn records(&self, task: &str, history: &History) -> Vec<(Record, Vec<usize>)> {
        if self.edges.is_empty() {
            return Vec::new();
        }
        let task = &*simplified_in_place(task);
        let named = self.names.find(&atoms(&ASKED_CHAIN.replace(task, " ")));
        let paths = match ASKED_CHAIN.captures(task) {
            Some(chain) => {
                let relations: Vec<PhraseId> =
                    chain[1].split(['>', '＞']).map(PhraseId::of).collect();
                self.along(&named, &relations)
            }
            None => self.around(&named, task),
        };
        paths
            .iter()
            .map(|path| self.record(path, history))
            .collect()
    }

    /// Returns the paths that have exactly these relations and start at a named node. Failing
    /// those, it returns the ones that end at a named node or, if the task names none, all of them.
    fn along(&self, named: &[NodeId], relations: &[PhraseId]) -> Vec<Path> {
        let is_next_relation = |path: &[EdgeId], edge: &Edge| {
            relations.get(path.len()) == Some(&PhraseId::of(&edge.relation))
        };
        let is_complete = |path: &[EdgeId]| path.len() == relations.len();
        let from_named = self.walk(named, is_next_relation, is_complete);
        if !from_named.is_empty() {
            return from_named;
        }
        let every_node: Vec<NodeId> = (0..self.nodes.len()).collect();
        self.walk(&every_node, is_next_relation, |path| {
            is_complete(path) && (named.is_empty() || named.contains(&self.end_of(path)))
        })
    }

    fn end_of(&self, path: &[EdgeId]) -> NodeId {
        self.edges[path[path.len() - 1]].to
    }

    /// The paths that leave the names, and the edges that reach them; the task's relations come
    /// first.
    fn around(&self, named: &[NodeId], task: &str) -> Vec<Path> {
        let is_new = |path: &[EdgeId], edge: &Edge| {
            path.iter().all(|&step| self.edges[step].from != edge.to)
        };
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
        let is_asked = |&&id: &&EdgeId| {
            terms(&self.edges[id].relation)
                .iter()
                .any(|term| asked.contains(term))
        };
        paths.sort_by_cached_key(|path| std::cmp::Reverse(path.iter().filter(is_asked).count()));
        paths
    }

    /// Searches breadth first from `starts`, so that the shortest answers come first.
    fn walk(
        &self,
        starts: &[NodeId],
        may_follow: impl Fn(&[EdgeId], &Edge) -> bool,
        is_answer: impl Fn(&[EdgeId]) -> bool,
    ) -> Vec<Path> {
        let mut queue: VecDeque<(NodeId, Path)> =
            starts.iter().map(|&start| (start, Vec::new())).collect();
        // Of the equally long paths from one start that arrive by one relation, only the first goes
        // on.
        let mut reached = FxHashSet::default();
        let mut answers = Vec::new();
        let mut steps = 0;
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

    fn record(&self, path: &[EdgeId], history: &History) -> (Record, Vec<usize>) {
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
        let end = self.nodes[self.end_of(path)].name.clone();
        let mut record = Record::new(RecordKind::Path, subject, end, sources);
        record.later = later;
        (record, denials)
    }
}
