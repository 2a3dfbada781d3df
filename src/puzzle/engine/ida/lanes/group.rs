//! The first iterations of several boards at once, on one thread. Most boards need no more.
//!
//! A board that looks easy starts without its patterns' whole distances, since a search only needs
//! the change that each move makes. Its sums may then be too low by a constant, so that a bound
//! lets through paths that are longer by as much. The first bound that lets any through still lets
//! only optimal ones through.

use super::batch::Batch;
use super::node::{NoTrail, Node, Search, Trail};
use super::slides::MAX_BATCH;
use super::views::{Start, Views, for_views};
use crate::puzzle::board::{Move, Problem};
use crate::puzzle::engine::ida::deepening::MIN_NODES_TO_SHARE;
use crate::puzzle::engine::ida::memo::{Knowledge, Memo};
use crate::puzzle::engine::ida::space::{NODES_BETWEEN_CHECKS, Objective};
use crate::puzzle::engine::nodes::{MAX_DEPTH, PackedPath};
use crate::puzzle::engine::outcome::{Detail, Outcome, Status};

/// A board looks easy if its estimate is at most this, until it has taken `MAX_EASY_NODES`. Those
/// take about as long as finding the whole distances does.
const MAX_EASY_ESTIMATE: usize = 28;
const MAX_EASY_NODES: u64 = 100;
/// A wide search wastes more work once a path is near. So each starts with one place in the batch,
/// and gains another for each so many nodes that it has generated.
const NODES_PER_PLACE: usize = 1024;
/// If there are few searches, they start with this many places among them.
const MIN_PLACES: usize = 24;

/// Boards of one standard shape and goal, and what is wanted of them. If paths are wanted, the
/// boards must share their order of moves too.
pub struct Group<'a> {
    pub problems: &'a [&'a Problem],
    /// For each board, the greatest bound that is searched.
    pub ceilings: &'a [usize],
    pub views: &'a Views,
    pub memo: &'a Memo,
    /// `Detail::Count` or `Detail::Path`.
    pub detail: Detail,
    /// It is called now and then, with the nodes that better tables might have saved since its last
    /// call.
    pub should_stop: &'a dyn Fn(u64) -> bool,
}

/// How far the group has got with one board.
#[derive(Clone, Default)]
pub struct Attempt {
    pub knowledge: Knowledge,
    pub nodes: u64,
    /// True if the board has taken too few nodes to be worth remembering, or better tables.
    pub is_easy: bool,
}

/// A board that is being searched.
struct Member<const VIEWS: usize, const PATTERNS: usize> {
    /// Its place among the group's problems.
    place: usize,
    start: Start<VIEWS, PATTERNS>,
    is_located: bool,
}

impl Group<'_> {
    pub fn attempt(&self) -> Vec<Attempt> {
        let moves = self.problems[0].moves;
        if self.detail == Detail::Count {
            for_views!(
                self.views,
                self.run::<VIEWS, PATTERNS, NoTrail>(Objective::AnyPath, Move::ALL)
            )
        } else {
            for_views!(
                self.views,
                self.run::<VIEWS, PATTERNS, PackedPath>(Objective::FirstPath, moves)
            )
        }
    }

    fn run<const VIEWS: usize, const PATTERNS: usize, T: Trail>(
        &self,
        objective: Objective,
        moves: [Move; 4],
    ) -> Vec<Attempt> {
        let mut attempts = vec![Attempt::default(); self.problems.len()];
        let mut batch = Batch::<VIEWS, PATTERNS, T>::new(self.views, moves, objective);
        let mut waiting = 0..self.problems.len();
        // Each member has the search in the same place. Any searches after those are spare.
        let mut members: Vec<Member<VIEWS, PATTERNS>> = Vec::new();
        let mut searches: Vec<Search<VIEWS, PATTERNS, T>> = Vec::new();
        let (mut unchecked_nodes, mut costly_nodes) = (0, 0);
        loop {
            let mut total_width: usize =
                searches[..members.len()].iter().map(|search| search.width).sum();
            while total_width < MAX_BATCH
                && let Some(place) = waiting.next()
            {
                if searches.len() == members.len() {
                    searches.push(Search::new(objective, 0, MAX_DEPTH));
                }
                let start = self.views.start(self.problems[place]);
                let mut member = Member { place, start, is_located: false };
                let search = &mut searches[members.len()];
                (search.bound, search.nodes) = (start.estimate(), 0);
                if self.start_iteration(&mut member, search, &mut attempts[place]) {
                    members.push(member);
                    total_width += 1;
                }
            }
            if members.is_empty() {
                break;
            }

            let active = &mut searches[..members.len()];
            let narrowest = MIN_PLACES.div_ceil(active.len());
            for search in active.iter_mut() {
                search.width = (narrowest + search.nodes as usize / NODES_PER_PLACE).min(MAX_BATCH);
            }
            unchecked_nodes += batch.expand(active) as u64;

            for number in (0..members.len()).rev() {
                let (member, search) = (&mut members[number], &mut searches[number]);
                if !search.frontier.is_empty() {
                    continue;
                }
                let attempt = &mut attempts[member.place];
                if member.is_located {
                    costly_nodes += search.nodes - attempt.nodes;
                }
                attempt.nodes = search.nodes;
                if !self.go_on(member, search, attempt) {
                    members.swap_remove(number);
                    searches.swap(number, members.len());
                }
            }
            if unchecked_nodes >= NODES_BETWEEN_CHECKS {
                unchecked_nodes = 0;
                if (self.should_stop)(std::mem::take(&mut costly_nodes)) {
                    return attempts;
                }
            }
        }
        if costly_nodes > 0 {
            (self.should_stop)(costly_nodes);
        }
        attempts
    }

    /// Ends a member's iteration, and returns true if it has started another.
    fn go_on<const VIEWS: usize, const PATTERNS: usize, T: Trail>(
        &self,
        member: &mut Member<VIEWS, PATTERNS>,
        search: &mut Search<VIEWS, PATTERNS, T>,
        attempt: &mut Attempt,
    ) -> bool {
        let moves = search.findings.moves;
        match search.findings.paths.pop() {
            // Every path to the goal has the same parity.
            None => search.bound += 2,
            // This path may have been cut off, so it proves nothing.
            Some(_) if moves == MAX_DEPTH => return false,
            Some(path) => {
                let solved = Outcome::new(Status::Solved(moves as u32));
                attempt.knowledge =
                    Knowledge::of(Outcome { path, solutions: 1, ..solved }, self.detail);
                attempt.is_easy = !member.is_located;
                return false;
            }
        }
        self.start_iteration(member, search, attempt)
    }

    /// Starts a member's search under its bound, which is proven, unless the group is done with it.
    fn start_iteration<const VIEWS: usize, const PATTERNS: usize, T: Trail>(
        &self,
        member: &mut Member<VIEWS, PATTERNS>,
        search: &mut Search<VIEWS, PATTERNS, T>,
        attempt: &mut Attempt,
    ) -> bool {
        let ceiling = self.ceilings[member.place];
        let looks_easy = search.nodes < MAX_EASY_NODES
            && member.start.estimate() <= MAX_EASY_ESTIMATE
            && search.bound <= ceiling;
        if !member.is_located && !looks_easy {
            let problem = self.problems[member.place];
            // A board that is in the group twice is searched once, and then recalled.
            if self.problems[..member.place]
                .iter()
                .any(|earlier| earlier.cells() == problem.cells())
            {
                return false;
            }
            if let Some(knowledge) = self.memo.recall(problem) {
                attempt.knowledge = knowledge;
                return false;
            }
            search.bound += self.views.locate(problem, &mut member.start);
            search.bound = search.bound.max(member.start.estimate());
            member.is_located = true;
        }
        attempt.knowledge.bound = search.bound;
        let may_search =
            search.bound <= ceiling.min(MAX_DEPTH) && search.nodes < MIN_NODES_TO_SHARE;
        let Some(root) = Node::root(&member.start, search.bound).filter(|_| may_search) else {
            return false;
        };
        search.frontier.push(&root, 0);
        true
    }
}
