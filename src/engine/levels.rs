//! Playing below full strength: the options, and what each rating does to a search.

use std::hash::{BuildHasher, RandomState};

use super::options::{LevelId, Value};
use crate::board::{PieceKind, Position, split_mix};
use crate::eval::material_lead;
use crate::rules::Game;
use crate::search::{Character, Style};

pub const MIN_ELO: u32 = 1280;
pub const MAX_ELO: u32 = 3133;
pub const FULL_SKILL: u32 = 20;
pub const MAX_LEVEL: u32 = 30;
/// The `Level` that is `Skill Level` 0.
const LEVEL_OF_MIN_ELO: i32 = 11;

/// The most centipawns that each step of the option `randomness` may give up.
const RANDOMNESS: [u32; 4] = [0, 10, 30, 80];

/// A lead in material that is to be played out once the game has stalled, and against a lone horse or cannon.
const WINNING_LEAD: i32 = 250;
const CRUSHING_LEAD: i32 = 700;
const STALLED_PLIES: u16 = 20;
const FINISHING_NODES: u32 = 4000;

/// What a rating may do.
#[derive(Clone, Copy)]
struct Grade {
    elo: i32,
    /// The first ply is always searched whole, with its captures.
    nodes: u32,
    whim: u32,
    /// The share of turns on which it looks at no reply.
    haste_permille: u32,
    /// The share of turns on which it counts material alone.
    blind_permille: u32,
}

const fn grade(elo: i32, nodes: u32, whim: u32, haste_permille: u32, blind_permille: u32) -> Grade {
    Grade { elo, nodes, whim, haste_permille, blind_permille }
}

/// Set from the ladder in docs/levels.md. Ratings between two rows blend them.
const GRADES: &[Grade] = &[
    grade(300, 1, 300, 1000, 1000),
    grade(690, 1, 300, 1000, 0),
    grade(970, 1, 260, 400, 0),
    grade(1280, 1, 200, 120, 0),
    grade(1590, 50, 120, 0, 0),
    grade(1880, 200, 80, 0, 0),
    grade(2095, 500, 50, 0, 0),
    grade(2270, 1200, 35, 0, 0),
    grade(2480, 3000, 25, 0, 0),
    grade(2720, 8000, 15, 0, 0),
    grade(2930, 20_000, 10, 0, 0),
    grade(3133, 50_000, 8, 0, 0),
];

impl Grade {
    fn at(elo: i32) -> Self {
        let above = GRADES.partition_point(|grade| grade.elo < elo).clamp(1, GRADES.len() - 1);
        let (low, high) = (GRADES[above - 1], GRADES[above]);
        let (done, span) = (i64::from(elo - low.elo), i64::from(high.elo - low.elo));
        let blend =
            |low: u32, high: u32| ((i64::from(low) * (span - done) + i64::from(high) * done) / span) as u32;
        Self {
            elo,
            nodes: blend(low.nodes, high.nodes),
            whim: blend(low.whim, high.whim),
            haste_permille: blend(low.haste_permille, high.haste_permille),
            blind_permille: blend(low.blind_permille, high.blind_permille),
        }
    }
}

/// How to play one move.
pub struct Manner {
    pub character: Character,
    /// The most nodes, unless it plays at full strength.
    pub nodes: Option<u64>,
}

pub struct Levels {
    level: u32,
    skill: u32,
    uses_elo: bool,
    elo: u32,
    seed: u32,
    randomness: u32,
    style: Style,
}

impl Levels {
    pub fn new() -> Self {
        Self {
            level: 0,
            skill: FULL_SKILL,
            uses_elo: false,
            elo: MIN_ELO,
            seed: 0,
            randomness: 0,
            style: Style::Normal,
        }
    }

    pub fn set(&mut self, id: LevelId, value: Value<'_>) {
        match (id, value) {
            (LevelId::Level, Value::Spin(level)) => self.level = level,
            (LevelId::Skill, Value::Spin(skill)) => self.skill = skill,
            (LevelId::UseElo, Value::Check(on)) => self.uses_elo = on,
            (LevelId::Elo, Value::Spin(elo)) => self.elo = elo,
            (LevelId::Seed, Value::Spin(seed)) => self.seed = seed,
            (LevelId::Randomness, Value::Combo(step, _)) => self.randomness = RANDOMNESS[step],
            (LevelId::Style, Value::Combo(style, _)) => self.style = Style::ALL[style],
            _ => {}
        }
    }

    /// The host's seed, or else one that differs each time.
    pub fn seed(&self) -> u64 {
        if self.seed == 0 { RandomState::new().hash_one(0) } else { self.seed.into() }
    }

    /// The same for the same options and game, on every machine.
    pub fn manner(&self, game: &Game) -> Manner {
        let position = game.position();
        let seed = split_mix(split_mix(self.seed()) ^ position.key() ^ game.moves().len() as u64);
        let character = Character { style: self.style, whim: self.randomness, seed, ..Character::default() };
        let Some(mut grade) = self.rating().map(Grade::at) else { return Manner { character, nodes: None } };
        if should_finish(position) {
            grade = Grade {
                nodes: grade.nodes.max(FINISHING_NODES),
                whim: 0,
                haste_permille: 0,
                blind_permille: 0,
                ..grade
            };
        }
        let is_hasty = seed % 1000 < grade.haste_permille.into();
        let is_blind = seed / 1000 % 1000 < grade.blind_permille.into();
        let character = Character { whim: grade.whim.max(self.randomness), is_hasty, is_blind, ..character };
        Manner { character, nodes: Some(grade.nodes.into()) }
    }

    fn rating(&self) -> Option<i32> {
        let of_skill =
            |skill: i32| MIN_ELO as i32 + skill * (MAX_ELO - MIN_ELO) as i32 / (FULL_SKILL as i32 - 1);
        if self.level > 0 {
            Some(of_skill(self.level as i32 - LEVEL_OF_MIN_ELO))
        } else if self.uses_elo {
            Some(self.elo as i32)
        } else {
            (self.skill < FULL_SKILL).then(|| of_skill(self.skill as i32))
        }
    }
}

/// A short horizon would shuffle a won game into a draw.
fn should_finish(position: &Position) -> bool {
    let (lead, them) = (material_lead(position), !position.side_to_move());
    match position.force(them) {
        0 if position.pieces(them, PieceKind::Pawn).is_empty() || lead >= WINNING_LEAD => true,
        1 if lead >= CRUSHING_LEAD => true,
        _ => lead >= WINNING_LEAD && position.quiet_plies() >= STALLED_PLIES,
    }
}
