//! A thread's history tables: butterfly, capture and continuation history for move ordering, and correction history
//! for the static eval.

use bytemuck::Zeroable;

use super::Params;
use crate::board::{Color, KeyPart, Move, Position, Square, slots};
use crate::eval::reach::Attacks;
use crate::simd::{Bits, prefetch};

const HISTORY_LIMIT: i32 = 16_384;
const CORRECTION_LIMIT: i32 = 8192;
const CORRECTION_SIZE: usize = 16_384;
const PAIR_CORRECTION_SIZE: usize = 32_768;
const KEY_PARTS: [KeyPart; 3] = [KeyPart::Structure, KeyPart::RedAttackers, KeyPart::BlackAttackers];

/// Stands for the move before the root, and for a pass.
pub const NO_SLOT: usize = slots::COUNT;

/// What a quiet move's history depends on, besides the move.
#[derive(Clone, Copy)]
pub struct Context {
    /// The slots (piece and destination) of the moves one, two and four plies back.
    pub earlier: [usize; 3],
    pub against: Attacks,
}

/// By whether the opponent attacks a square.
type ByAttack<T> = [T; 2];

#[derive(Zeroable)]
pub struct Histories {
    /// Butterfly history: by side, origin and destination, and whether each of those is under attack.
    main: [[ByAttack<[ByAttack<i16>; Square::COUNT]>; Square::COUNT]; 2],
    /// By slot and the victim's kind.
    capture: [[i16; 8]; slots::COUNT],
    /// By an earlier move's slot and this one's.
    continuation: [[i16; slots::COUNT]; slots::COUNT + 1],
    /// Correction history: how far search scores have been from the static eval, by the key of a part of the
    /// position and the side.
    correction: [[[i16; 2]; CORRECTION_SIZE]; KEY_PARTS.len()],
    /// The same by the slot of the last move.
    move_correction: [i16; slots::COUNT + 1],
    /// And by a hash of the last two.
    pair_correction: [i16; PAIR_CORRECTION_SIZE],
}

pub struct QuietRows<'a> {
    slots: &'static [u16; Square::SPAN],
    main: &'a [ByAttack<i16>; Square::COUNT],
    attacked: &'a Bits,
    continuation: [&'a [i16; slots::COUNT]; 3],
}

impl QuietRows<'_> {
    #[inline(always)]
    pub fn to(&self, square: Square) -> i32 {
        let at = square.index();
        let (slot, mut score) =
            (usize::from(self.slots[at]), i32::from(self.main[at][self.attacked.bit(at)]));
        for row in self.continuation {
            score += i32::from(row[slot]);
        }
        score
    }
}

#[inline(always)]
pub fn slot_of(position: &Position, mv: Move) -> usize {
    slots::slot(position.occupant(mv.from()), mv.to())
}

#[inline(always)]
fn pair_of([last, before]: [usize; 2]) -> usize {
    (before * (slots::COUNT + 1) + last) % PAIR_CORRECTION_SIZE
}

/// History gravity: `value` moves less the nearer it is to the limit, so old bonuses fade and nothing overflows.
#[inline(always)]
fn apply_bonus(value: &mut i16, bonus: i32, limit: i32) {
    let (old, bonus) = (i32::from(*value), bonus.clamp(-limit, limit));
    *value = (old + bonus - old * bonus.abs() / limit) as i16;
}

impl Histories {
    pub fn clear(&mut self) {
        bytemuck::write_zeroes(self);
    }

    /// What held for the last search's position holds less for this one's.
    pub fn fade(&mut self, kept_16ths: i32) {
        if kept_16ths < 16 {
            for value in bytemuck::cast_slice_mut::<_, i16>(&mut self.main) {
                *value = (i32::from(*value) * kept_16ths / 16) as i16;
            }
        }
    }

    #[inline(always)]
    pub fn quiet(&self, position: &Position, mv: Move, context: &Context) -> i32 {
        self.quiet_from(position, mv.from(), context).to(mv.to())
    }

    /// What the quiet moves of one piece share, so that listing them looks it up once.
    #[inline(always)]
    pub fn quiet_from<'a>(
        &'a self,
        position: &Position,
        from: Square,
        context: &'a Context,
    ) -> QuietRows<'a> {
        let ([first, second, third], attacked) = (context.earlier, &context.against.any);
        QuietRows {
            slots: slots::of(position.occupant(from)),
            main: &self.main[position.side_to_move() as usize][from.index()][attacked.bit(from.index())],
            attacked,
            continuation: [&self.continuation[first], &self.continuation[second], &self.continuation[third]],
        }
    }

    #[inline(always)]
    pub fn capture(&self, position: &Position, mv: Move) -> i32 {
        self.capture[slot_of(position, mv)][position.occupant(mv.to()).kind() as usize].into()
    }

    /// Rewards a move, or with a negative `bonus` marks it down.
    #[inline(always)]
    pub fn update(&mut self, params: &Params, position: &Position, mv: Move, context: &Context, bonus: i32) {
        let slot = slot_of(position, mv);
        if let Some(victim) = position.piece_at(mv.to()) {
            let value = &mut self.capture[slot][victim.kind() as usize];
            return apply_bonus(value, bonus * params.capture_history_16ths / 16, HISTORY_LIMIT);
        }
        self.update_quiet(params, (position.side_to_move(), mv, slot), context, bonus);
    }

    #[inline(always)]
    pub fn update_main(&mut self, params: &Params, side: Color, mv: Move, attacked: &Bits, bonus: i32) {
        let (from, to) = (mv.from().index(), mv.to().index());
        apply_bonus(
            &mut self.main[side as usize][from][attacked.bit(from)][to][attacked.bit(to)],
            bonus * params.main_history_16ths / 16,
            HISTORY_LIMIT,
        );
    }

    #[inline(always)]
    pub fn update_quiet(
        &mut self,
        params: &Params,
        (side, mv, slot): (Color, Move, usize),
        context: &Context,
        bonus: i32,
    ) {
        self.update_main(params, side, mv, &context.against.any, bonus);
        for (earlier, share) in context.earlier.into_iter().zip([2, 2, 1]) {
            if earlier != NO_SLOT {
                let bonus = bonus * params.continuation_history_16ths * share / 32;
                apply_bonus(&mut self.continuation[earlier][slot], bonus, HISTORY_LIMIT);
            }
        }
    }

    #[inline(always)]
    pub fn prefetch_correction(&self, position: &Position) {
        for (table, part) in self.correction.iter().zip(KEY_PARTS) {
            prefetch(&table[usize::from(position.part_key(part)) % CORRECTION_SIZE]);
        }
    }

    /// The centipawns to add to a position's static eval. `latest` are the slots of the last move and the one before.
    #[inline(always)]
    pub fn correction(&self, params: &Params, position: &Position, latest: [usize; 2]) -> i32 {
        let mut sum = 0;
        for (table, part) in self.correction.iter().zip(KEY_PARTS) {
            let by_side = &table[usize::from(position.part_key(part)) % CORRECTION_SIZE];
            sum += i32::from(by_side[position.side_to_move() as usize]);
        }
        (sum * params.correction_1024ths
            + i32::from(self.pair_correction[pair_of(latest)]) * params.pair_correction_1024ths
            + i32::from(self.move_correction[latest[0]]) * params.move_correction_1024ths)
            / 1024
    }

    #[inline(always)]
    pub fn update_correction_history(
        &mut self,
        position: &Position,
        latest: [usize; 2],
        error: i32,
        depth: i32,
    ) {
        let bonus = (error * depth * 2).clamp(-CORRECTION_LIMIT / 4, CORRECTION_LIMIT / 4);
        apply_bonus(&mut self.move_correction[latest[0]], bonus, CORRECTION_LIMIT);
        apply_bonus(&mut self.pair_correction[pair_of(latest)], bonus, CORRECTION_LIMIT);
        for (table, part) in self.correction.iter_mut().zip(KEY_PARTS) {
            let by_side = &mut table[usize::from(position.part_key(part)) % CORRECTION_SIZE];
            apply_bonus(&mut by_side[position.side_to_move() as usize], bonus, CORRECTION_LIMIT);
        }
    }
}
