//! The evaluations that need no net, from the whole classical one down to a count of material.

use super::Evaluator;
use super::classical::{self, Classical, Term};
use crate::board::{Move, Position};

/// How much the evaluation knows, in the order of the option's choices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Knowledge {
    /// The net if there is one, and otherwise the classical terms.
    Full,
    Classical,
    Placement,
    Material,
}

impl Knowledge {
    pub const ALL: [Self; 4] = [Self::Full, Self::Classical, Self::Placement, Self::Material];
}

/// The side to move's lead in material.
pub fn material_lead(position: &Position) -> i32 {
    let worth =
        |color| position.of_color(color).map(|square| position.occupant(square).kind().value()).sum::<i32>();
    worth(position.side_to_move()) - worth(!position.side_to_move())
}

fn placement_lead(position: &Position) -> i32 {
    let (terms, us) = (classical::terms(position), position.side_to_move());
    terms[us as usize][Term::Placement as usize] - terms[!us as usize][Term::Placement as usize]
}

impl Evaluator for Knowledge {
    fn reset(&mut self, _: &Position) {}

    fn push(&mut self, _: &Position, _: Move) {}

    fn pop(&mut self) {}

    #[inline(always)]
    fn evaluate(&mut self, position: &Position) -> i32 {
        match self {
            Self::Full | Self::Classical => Classical.evaluate(position),
            Self::Placement => material_lead(position) + placement_lead(position),
            Self::Material => material_lead(position),
        }
    }
}
