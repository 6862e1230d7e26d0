//! The move picker: staged move ordering, with captures by their victim's value (MVV) and history, and quiet
//! moves by the policy and history.
//! A stage's moves are generated only if the earlier stages gave no cut-off.

use arrayvec::ArrayVec;

use super::history::{Context, Histories};
use super::ranked_moves::{CAPACITY, RankedMoves};
use super::{Params, policy};
use crate::board::{Bitboard, Move, Position};
use crate::simd::Isa;

/// More than any position has: each slider has four captures at most.
const MAX_CAPTURES: usize = 72;
/// A quiet move's score loses so many bits, to fit 16.
const QUIET_SHIFT: u32 = 3;
const NO_FLOOR: i32 = i16::MIN as i32;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TtMove,
    ListCaptures,
    GoodCaptures,
    Killer,
    ListQuiets,
    Quiets,
    BadCaptures,
}

/// Hands out a position's pseudo-legal moves, each once, likeliest first.
pub struct MovePicker {
    stage: Stage,
    tt_move: Option<Move>,
    killer: Option<Move>,
    context: Context,
    /// Whether captures are sorted into good and bad by SEE.
    defer_bad_captures: bool,
    skip_quiets: bool,
    uses_policy: bool,
    /// The listed score below which a quiet move is too unlikely to search, and whether those are now left out.
    floor: i32,
    skip_unlikely: bool,
    only_checks: bool,
    listed: RankedMoves,
    /// The score of the latest move, if the policy had a part in it.
    rating: Option<i32>,
    bad_captures: ArrayVec<Move, MAX_CAPTURES>,
    next_bad_capture: usize,
}

impl MovePicker {
    #[inline(always)]
    pub fn all(tt_move: Option<Move>, killer: Option<Move>, context: Context) -> Self {
        Self {
            stage: Stage::TtMove,
            tt_move,
            killer: killer.filter(|_| killer != tt_move),
            context,
            defer_bad_captures: true,
            skip_quiets: false,
            uses_policy: false,
            floor: NO_FLOOR,
            skip_unlikely: false,
            only_checks: false,

            listed: RankedMoves::new(),
            rating: None,
            bad_captures: ArrayVec::new(),
            next_bad_capture: 0,
        }
    }

    /// Leaves out the quiet moves, and leaves judging exchanges to the caller.
    #[inline(always)]
    pub fn only_captures(&mut self, position: &Position) {
        self.tt_move = self.tt_move.filter(|&mv| position.is_capture(mv));
        self.defer_bad_captures = false;
        self.skip_quiets = true;
    }

    #[inline(always)]
    pub fn skip_quiets(&mut self) {
        self.skip_quiets = true;
    }

    /// Orders quiet moves by the policy too, unless in check. Those that score below `floor` are unlikely, except checks.
    #[inline(always)]
    pub fn use_policy(&mut self, position: &Position, floor: Option<i32>) {
        if !position.in_check() {
            self.uses_policy = true;
            self.floor = floor.map_or(NO_FLOOR, |floor| (floor >> QUIET_SHIFT).max(NO_FLOOR));
        }
    }

    #[inline(always)]
    pub fn skip_unlikely(&mut self) {
        self.skip_unlikely = true;
    }

    /// Lists no quiet moves but those that may check. A list that is already made stays whole.
    #[inline(always)]
    pub fn only_quiet_checks(&mut self) {
        self.only_checks = true;
    }

    #[inline(always)]
    pub fn next(
        &mut self,
        isa: impl Isa,
        position: &Position,
        histories: &Histories,
        params: &Params,
    ) -> Option<Move> {
        isa.run(
            #[inline(always)]
            || self.advance(isa, position, histories, params),
        )
    }

    #[inline(always)]
    fn advance(
        &mut self,
        isa: impl Isa,
        position: &Position,
        histories: &Histories,
        params: &Params,
    ) -> Option<Move> {
        if self.stage == Stage::TtMove {
            self.stage = Stage::ListCaptures;
            if let Some(mv) = self.tt_move
                && position.is_pseudo_legal(mv)
            {
                return Some(mv);
            }
        }
        if self.stage == Stage::ListCaptures {
            self.stage = Stage::GoodCaptures;
            self.list_captures(position, histories);
            self.listed.close();
        }
        if self.stage == Stage::GoodCaptures {
            while let Some((mv, score)) = self.listed.take_best() {
                if Some(mv) == self.tt_move {
                    continue;
                }
                if !self.defer_bad_captures
                    || position.see_ge(mv, -score / 32 - params.see_good_capture_margin)
                {
                    return Some(mv);
                }
                self.bad_captures.push(mv);
            }
            self.stage = Stage::Killer;
        }
        if self.skip_quiets {
            self.stage = Stage::BadCaptures;
        }
        if self.stage == Stage::Killer {
            self.stage = Stage::ListQuiets;
            if let Some(mv) = self.killer
                && !position.is_capture(mv)
                && position.is_pseudo_legal(mv)
            {
                return Some(mv);
            }
        }
        if self.stage == Stage::ListQuiets {
            self.stage = Stage::Quiets;
            self.listed.clear();
            self.uses_policy &= !self.only_checks;
            if self.uses_policy {
                self.list_by_policy(isa, position, histories, params);
            } else {
                self.floor = NO_FLOOR;
                self.list_by_history(position, histories);
            }
            self.listed.close();
        }
        if self.stage == Stage::Quiets {
            while let Some((mv, score)) = self.listed.take_best() {
                if self.skip_unlikely && score < self.floor {
                    break;
                }
                if Some(mv) != self.tt_move && Some(mv) != self.killer {
                    self.rating = self.uses_policy.then_some(score << QUIET_SHIFT);
                    return Some(mv);
                }
            }
            self.stage = Stage::BadCaptures;
        }
        self.next_bad_capture += 1;
        self.bad_captures.get(self.next_bad_capture - 1).copied()
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn list_captures(&mut self, position: &Position, histories: &Histories) {
        position.targets(
            position.of_color(!position.side_to_move()),
            #[inline(always)]
            |from, targets| {
                for to in targets {
                    let mv = Move::new(from, to);
                    let score =
                        3 * position.occupant(to).kind().value() + histories.capture(position, mv) / 8;
                    self.listed.push(mv, score);
                }
            },
        );
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn list_by_history(&mut self, position: &Position, histories: &Histories) {
        let checks = if self.only_checks { Some(position.quiet_checks()) } else { None };
        position.targets(
            !position.occupied(),
            #[inline(always)]
            |from, targets| {
                let wanted = match &checks {
                    Some(checks) if !checks.uncovering.has(from) => {
                        checks.by_kind[position.occupant(from).kind() as usize].into()
                    }
                    _ => Bitboard::ALL,
                };
                let rows = histories.quiet_from(position, from, &self.context);
                for to in targets & wanted {
                    self.listed.push(Move::new(from, to), rows.to(to) >> QUIET_SHIFT);
                }
            },
        );
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn list_by_policy(&mut self, isa: impl Isa, position: &Position, histories: &Histories, params: &Params) {
        let (mut moves, mut count) = ([None; CAPACITY], 0);
        let (mut by_history, mut log_chances, mut checks) = ([0; CAPACITY], [0; CAPACITY], [false; CAPACITY]);
        let context = &self.context;
        policy::rate_quiets(
            isa,
            position,
            (&context.against, context.earlier[0]),
            #[inline(always)]
            |from| histories.quiet_from(position, from, context),
            #[inline(always)]
            |rows, mv, log_chance, may_check| {
                let at = count % CAPACITY;
                (moves[at], by_history[at]) = (Some(mv), rows.to(mv.to()));
                (log_chances[at], checks[at]) = (log_chance, may_check);
                count += 1;
            },
        );
        let (&Params { policy_least, policy_neutral, policy_weight, .. }, floor) = (params, self.floor);
        self.listed.fill(
            count,
            #[inline(always)]
            |at| {
                let appeal = log_chances[at].max(-policy_least).min(0) + policy_neutral;
                let score = (by_history[at] + policy_weight * appeal) >> QUIET_SHIFT;
                (moves[at], score.max(if checks[at] { floor } else { NO_FLOOR }))
            },
        );
    }

    /// For a quiet move that has just been handed out: its histories plus its appeal to the policy, if that was asked.
    #[inline(always)]
    pub fn rating(&self) -> Option<i32> {
        self.rating
    }

    /// The listed move that is next in line.
    #[inline(always)]
    pub fn upcoming(&self) -> Option<Move> {
        self.listed.peek()
    }
}
