//! Finds the positions that are lost because only perpetual check or chase holds them.
//!
//! A side is cornered when each move that does not already lose is a check, or each is a chase of one piece.
//! Those positions and the replies between them make a graph, in which `traps` looks for the losses.

use std::sync::atomic::Ordering::Relaxed;

use super::solve::{CORNERED, EXAMINED, OPEN, STEP, Solver, is_open};
use super::traps::{Graph, Key, Traps};
use crate::board::{Move, Position};
use crate::error::Result;
use crate::tablebase::index::Spot;
use crate::tablebase::parallel::Workers;
use crate::tablebase::value::{LOST, Level, PLIES};
use crate::tablebase::violations::Violations;

/// Cornered positions are linked so many at a time, which bounds the memory that waits to be merged.
const BATCH: usize = 1 << 16;

#[derive(Default)]
struct Links {
    graph: Graph,
    /// Cornered positions that lead to the linked ones, and have yet to be linked themselves.
    earlier: Vec<usize>,
    /// Those with a capture that loses only after more violations.
    waiting: Vec<usize>,
}

impl Solver<'_> {
    /// The traps once every level below `floor` is settled, and whether a later round may find more even
    /// if nothing else changes.
    ///
    /// A trap that was none in the last round must lead to a position that has lost a move since. So the graph
    /// is grown backward from those, and later rounds cost little.
    pub fn find_traps(&self, floor: Level, workers: &mut Workers<'_>) -> Result<(Traps, bool)> {
        let changed = workers.parallel_map(0..self.cells.len(), STEP, |indices| {
            let mut cornered = Vec::new();
            for (index, cell) in indices.clone().zip(&self.cells[indices]) {
                if cell.load(Relaxed) & (OPEN | EXAMINED) == OPEN && self.examine(index, floor) {
                    cornered.push(index);
                }
            }
            cornered
        })?;
        self.traps_from(changed.into_iter().flatten().collect(), floor, workers)
    }

    /// While a position is in `queue`, it is not marked as examined.
    fn traps_from(
        &self,
        mut queue: Vec<usize>,
        floor: Level,
        workers: &mut Workers<'_>,
    ) -> Result<(Traps, bool)> {
        let (mut graph, mut waiting, mut done) = (Graph::default(), Vec::new(), 0);
        while done < queue.len() {
            let batch = done..queue.len().min(done + BATCH);
            done = batch.end;
            let parts = workers.parallel_map(batch, 1024, |part| {
                let mut links = Links::default();
                queue[part].iter().for_each(|&index| self.link(index, floor, &mut links));
                links
            })?;
            for links in parts {
                graph.append(links.graph)?;
                queue.extend(links.earlier);
                waiting.extend(links.waiting);
            }
        }
        for index in queue {
            self.cells[index].fetch_or(EXAMINED, Relaxed);
        }
        for &index in &waiting {
            self.cells[index].fetch_and(!EXAMINED, Relaxed);
        }
        Ok((graph.traps(), !waiting.is_empty()))
    }

    /// Marks an open position as cornered or as examined, and says which.
    #[inline(never)]
    fn examine(&self, index: usize, floor: Level) -> bool {
        let (cell, spot, mut all) = (self.cell(index), self.layout.spot(index), Violations::ALL);
        if cell & CORNERED == 0
            && let Some(position) = &self.layout.position(&spot)
        {
            self.any_quiet_move(&spot, position, |mv, next| {
                self.cell(next) >= floor && {
                    all.narrow(position, mv);
                    !all.any()
                }
            });
        }
        self.cells[index].store(cell | if all.any() { CORNERED } else { EXAMINED }, Relaxed);
        all.any()
    }

    /// Whether `test` holds for a quiet move and the index after it. An illegal move leads to an impossible
    /// position, whose cell is below every level.
    #[inline(always)]
    fn any_quiet_move(
        &self,
        spot: &Spot,
        position: &Position,
        mut test: impl FnMut(Move, usize) -> bool,
    ) -> bool {
        let mut found = false;
        position.targets(!position.occupied(), |from, targets| {
            if !found {
                self.layout.successors(spot, (position.occupant(from), from), targets, |to, next| {
                    found = found || test(Move::new(from, to), next);
                });
            }
        });
        found
    }

    /// Whether `test` holds for a reply that leads from `index` to a cornered position.
    fn any_cornering_reply(&self, index: usize, mut test: impl FnMut(Move) -> bool) -> bool {
        let spot = self.layout.spot(index);
        self.layout.position(&spot).as_ref().is_some_and(|position| {
            self.any_quiet_move(&spot, position, |reply, to| is_cornered(self.cell(to)) && test(reply))
        })
    }

    /// Adds a cornered position to the graph, unless one of its moves gets away at once.
    fn link(&self, index: usize, floor: Level, links: &mut Links) {
        let spot = self.layout.spot(index);
        let Some(position) = &self.layout.position(&spot) else { return };
        let gets_away = |_, next| self.cell(next) >= floor && !self.any_cornering_reply(next, |_| true);
        if self.any_quiet_move(&spot, position, gets_away) {
            return;
        }
        if self.slowest_capture(index, self.cell(index)) >= floor {
            return links.waiting.push(index);
        }
        let (mut all, mut ways, mut answers) = (Violations::ALL, Vec::new(), 0);
        self.any_quiet_move(&spot, position, |mv, next| {
            if self.cell(next) >= floor {
                all.narrow(position, mv);
                let after = position.after(mv);
                let is_mirrored = self.layout.locate(&after, false).1;
                self.any_cornering_reply(next, |reply| {
                    let reply = if is_mirrored { reply.mirrored() } else { reply };
                    let to = self.layout.locate(&after.after(reply), false);
                    ways.push((answers, mv, reply, Violations::of(&after, reply), to));
                    false
                });
                answers += 1;
            }
            false
        });
        for fault in all.faults() {
            links.graph.add_node(Key::new(index, fault));
            for &(answers, mv, reply, offences, (to, is_mirrored)) in &ways {
                let offences =
                    offences.faults().filter(|&offence| fault.is_matched_by(offence)).map(|offence| {
                        [
                            offence.after(Move::new(mv.to(), mv.from()), false),
                            offence.after(reply, is_mirrored),
                        ]
                    });
                links.graph.add_reply(answers, Key::new(to, fault.after(reply, is_mirrored)), offences);
            }
        }
        // In the first round, every cornered position is in the queue already.
        if floor > LOST + PLIES {
            self.queue_earlier(&spot, floor, &mut links.earlier);
        }
    }

    fn queue_earlier(&self, spot: &Spot, floor: Level, queue: &mut Vec<usize>) {
        self.layout.predecessors(spot, |between| {
            if self.cell(between) >= floor {
                self.layout.predecessors(&self.layout.spot(between), |earlier| {
                    if is_cornered(self.cell(earlier))
                        && self.cells[earlier].fetch_and(!EXAMINED, Relaxed) & EXAMINED != 0
                    {
                        queue.push(earlier);
                    }
                });
            }
        });
    }
}

#[inline(always)]
fn is_cornered(cell: u16) -> bool {
    is_open(cell) && cell & CORNERED != 0
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;
    use std::sync::atomic::AtomicU16;

    use super::*;
    use crate::rules::{Game, Reason};
    use crate::tablebase::build::solve::IMPOSSIBLE;
    use crate::tablebase::index::Layout;
    use crate::tablebase::whole::Smaller;

    /// A game in which each side has moved a piece there and back, twice.
    fn random_cycle(layout: &Layout, rng: &mut fastrand::Rng) -> Option<Game> {
        let start = layout.position(&layout.spot(rng.usize(..layout.len())))?;
        let mut game = Game::new(start.setup().validate().ok()?);
        for ply in 0_usize..8 {
            let back =
                ply.checked_sub(2).map(|ply| game.moves()[ply]).map(|mv| Move::new(mv.to(), mv.from()));
            let mv = back.or_else(|| rng.choice(game.position().legal_moves()))?;
            // A move to the mirror square would open a way between the cycle and its mirror image.
            let is_fit = game.position().piece_at(mv.to()).is_none() && mv.to() != mv.from().mirrored();
            is_fit.then(|| game.play(mv).ok())??;
        }
        Some(game)
    }

    /// No ending that a test could build turns on a chase. So every move is made to lose but those of one cycle.
    #[test]
    fn a_forced_cycle_is_lost_by_the_side_that_the_referee_blames() {
        let (mut rng, mut reasons, smaller) =
            (fastrand::Rng::with_seed(1), HashMap::<_, u32>::new(), Smaller::none());
        for name in ["KRKN", "KRKCA", "KNKNP"] {
            let layout = Layout::new(name.parse().unwrap()).unwrap();
            let cells: Vec<_> = (0..layout.len()).map(|_| AtomicU16::new(IMPOSSIBLE)).collect();
            let solver = Solver::new(&layout, &smaller, &cells).unwrap();
            for mut game in (0..40_000).filter_map(|_| random_cycle(&layout, &mut rng)) {
                let (outcome, played) = (game.outcome().unwrap(), game.clone());
                let mut indices = Vec::new();
                while game.undo().is_some() {
                    let mut mirrored = game.position().setup();
                    mirrored.board.chunks_mut(9).for_each(<[_]>::reverse);
                    indices.extend(
                        [game.position(), &mirrored.validate().unwrap()]
                            .map(|position| layout.index_of(position, false)),
                    );
                }
                indices.sort_unstable();
                indices.dedup();
                indices.iter().for_each(|&index| cells[index].store(OPEN | 1, Relaxed));
                let (floor, workers) =
                    (LOST + PLIES, &mut Workers { threads: 1, should_stop: &mut || false });
                let cornered =
                    indices.iter().copied().filter(|&index| solver.examine(index, floor)).collect();
                let lost = solver.traps_from(cornered, floor, workers).unwrap().0.lost;
                let loser = outcome.winner.map(|winner| !winner as usize);
                assert_eq!(lost.first().map(|index| index / layout.half), loser, "{played:?}");
                indices.iter().for_each(|&index| cells[index].store(IMPOSSIBLE, Relaxed));
                *reasons.entry(outcome.reason).or_default() += 1;
            }
        }
        assert!(
            reasons[&Reason::PerpetualChase] > 20 && reasons[&Reason::PerpetualCheck] > 20,
            "{reasons:?}"
        );
    }
}
