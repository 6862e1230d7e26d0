//! Playing below full strength: the options, and what each level does to a search.

use super::options::{FULL_SKILL, LevelId, MAX_ELO, MAX_LEVEL, MIN_ELO, Value};
use crate::board::{PieceKind, Position, split_mix};
use crate::eval::material_lead;
use crate::rules::Game;
use crate::search::{Skill, Style};

/// The place of `Skill Level` 0 among the grades.
const FIRST_SKILL: usize = (MAX_LEVEL - FULL_SKILL) as usize;

/// The most centipawns that each step of the option `randomness` may give up.
const RANDOMNESS: [u32; 6] = [0, 5, 10, 30, 80, 160];

/// A lead in material that is to be played out once the game has stalled, and against a lone horse or cannon.
const WINNING_LEAD: i32 = 250;
const CRUSHING_LEAD: i32 = 700;
const STALLED_PLIES: u16 = 20;
const FINISHING_NODES: u32 = 4000;

/// What a level may do.
#[derive(Clone, Copy)]
struct Grade {
    /// The first ply is always searched whole.
    nodes: u32,
    noise: u32,
    /// The share of turns on which it looks at no reply.
    haste_permille: u32,
}

const fn grade(nodes: u32, noise: u32, haste_permille: u32) -> Grade {
    Grade { nodes, noise, haste_permille }
}

/// By `Level`. docs/levels.md gives the ladder that spaces them.
#[rustfmt::skip]
const GRADES: [Grade; MAX_LEVEL as usize] = [
    grade(1, 300, 1000), grade(1, 292, 840), grade(1, 284, 700), grade(1, 275, 560), grade(1, 266, 445),
    grade(1, 256, 335), grade(1, 243, 255), grade(1, 230, 190), grade(1, 218, 140), grade(1, 205, 95),
    grade(30, 188, 70), grade(46, 157, 40), grade(67, 135, 18), grade(95, 117, 5), grade(133, 101, 0),
    grade(177, 88, 0), grade(245, 74, 0), grade(345, 64, 0), grade(455, 55, 0), grade(590, 50, 0),
    grade(780, 44, 0), grade(1040, 38, 0), grade(1410, 34, 0), grade(1940, 29, 0), grade(2730, 26, 0),
    grade(3890, 23, 0), grade(5500, 19, 0), grade(8200, 16, 0), grade(12_500, 13, 0), grade(20_000, 11, 0),
];

impl Grade {
    /// Two moves at the lowest level, and one more for each second level.
    fn book_plies(self) -> usize {
        4 + 2 * (GRADES.iter().filter(|lower| lower.noise > self.noise).count() / 2)
    }

    /// A blend of the two skill levels around `elo`.
    fn of_elo(elo: u32) -> Self {
        let (span, progress) = (MAX_ELO - MIN_ELO, (elo - MIN_ELO) * (FULL_SKILL - 1));
        let (below, done) = (FIRST_SKILL + (progress / span) as usize, progress % span);
        let (low, high) = (GRADES[below], *GRADES.get(below + 1).unwrap_or(&GRADES[below]));
        let blend = |low: u32, high: u32| (low * (span - done) + high * done) / span;
        grade(
            blend(low.nodes, high.nodes),
            blend(low.noise, high.noise),
            blend(low.haste_permille, high.haste_permille),
        )
    }
}

/// How to play one move.
pub struct Manner {
    pub skill: Skill,
    /// The most nodes, unless it plays at full strength.
    pub nodes: Option<u64>,
    /// Whether a level still follows the book. At full strength there is no word on it.
    pub is_in_book: Option<bool>,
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
        if self.seed == 0 { crate::platform::random_seed() } else { self.seed.into() }
    }

    /// The style stays, since the TT's scores rest on its worth of a draw.
    pub fn candid_manner(&self) -> Manner {
        Manner { skill: Skill { style: self.style, ..Skill::default() }, nodes: None, is_in_book: None }
    }

    /// The same for the same options and game, on every machine.
    pub fn manner(&self, game: &Game) -> Manner {
        let position = game.position();
        let seed = split_mix(split_mix(self.seed()) ^ position.key() ^ game.moves().len() as u64);
        let skill = Skill { style: self.style, noise: self.randomness, seed, ..Skill::default() };
        let Some(mut grade) = self.grade() else { return Manner { skill, nodes: None, is_in_book: None } };
        let is_in_book = Some(game.moves().len() < grade.book_plies());
        if should_finish(position) {
            grade = Grade { nodes: grade.nodes.max(FINISHING_NODES), noise: 0, haste_permille: 0 };
        }
        let ignores_replies = seed % 1000 < u64::from(grade.haste_permille);

        let skill =
            Skill { noise: grade.noise.max(self.randomness), follows_prior: true, ignores_replies, ..skill };
        Manner { skill, nodes: Some(grade.nodes.into()), is_in_book }
    }

    fn grade(&self) -> Option<Grade> {
        if self.level > 0 {
            Some(GRADES[self.level as usize - 1])
        } else if self.uses_elo {
            Some(Grade::of_elo(self.elo))
        } else {
            GRADES.get(FIRST_SKILL + self.skill as usize).copied()
        }
    }
}

/// A short horizon would shuffle a won game into a draw.
fn should_finish(position: &Position) -> bool {
    let (lead, them) = (material_lead(position), !position.side_to_move());
    match position.force(them) {
        0 if position.pieces(them, PieceKind::Pawn).is_empty() || lead >= WINNING_LEAD => true,
        1 if lead >= CRUSHING_LEAD => true,
        _ => lead >= WINNING_LEAD && position.rule60() >= STALLED_PLIES,
    }
}
