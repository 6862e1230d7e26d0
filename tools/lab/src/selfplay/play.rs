//! One game of self-play.
//!
//! The games are not fair contests. They spend their nodes where a net has most to learn: a blunder is taken
//! back, random moves lead off the beaten track, and most games stop early.

use std::ops::RangeInclusive;

use anyhow::Result;
use chuhe::internals::rule60;
use chuhe::{Color, Game, Move, Net, Position, Score};
use fastrand::Rng;

use super::starts::{detour, start};
use super::thinker::Thinker;
use super::{Games, Settings};
use crate::arena::{Ending, Record};
use crate::data::{Link, Sample};
use crate::labels::{self, points_of};
use crate::player::Reply;

/// A game is so many legs of so many plies, with random moves between them. No label looks past its own leg.
const LEGS: usize = 3;
const LEG_PLIES: RangeInclusive<usize> = 12..=28;
const TAKE_BACKS_A_PLY: u8 = 2;
/// Both sides' scores must be this far out, for this many plies, before a game is cut short as decided.
const DECIDED_POINTS: f32 = 0.43;
const DECIDED_PLIES: usize = 6;
const STUCK_PLIES: u16 = 36;

pub struct SelfPlayer<'a> {
    usual: Thinker,
    deep: Thinker,
    settings: &'a Settings,
    games: &'a Games,
}

impl<'a> SelfPlayer<'a> {
    /// With no net, it uses the classical evaluation.
    pub fn new(net: Option<Net>, settings: &'a Settings, games: &'a Games) -> Result<Self> {
        let (usual, deep) =
            (Thinker::new(net.clone(), settings.nodes)?, Thinker::new(net, settings.deep_nodes)?);
        Ok(Self { usual, deep, settings, games })
    }

    /// Plays a game, and returns its samples in order.
    pub fn play(&mut self, mut rng: Rng) -> Result<Vec<Sample>> {
        let mut playout = Playout::new(start(self.games, &mut self.usual, &mut rng)?, self.settings, rng);
        let thinker = if playout.is_deep { &mut self.deep } else { &mut self.usual };
        while let Some(leg) = playout.waiting_leg() {
            leg.advance(thinker)?;
        }
        Ok(playout.samples)
    }
}

/// A game that waits for each search, so that one thread can keep thousands going.
pub struct Playout<'a> {
    settings: &'a Settings,
    rng: Rng,
    pub is_deep: bool,
    /// None once the game is over.
    pub leg: Option<Leg>,
    legs_left: usize,
    pub samples: Vec<Sample>,
}

impl<'a> Playout<'a> {
    pub fn new(start: Position, settings: &'a Settings, mut rng: Rng) -> Self {
        let is_deep = rng.f32() < settings.deep;
        let plies = (rng.f32() >= settings.whole).then(|| rng.usize(LEG_PLIES));
        let leg = Some(Leg::new(start, plies, settings.blunder));
        Self { settings, rng, is_deep, leg, legs_left: LEGS - 1, samples: Vec::new() }
    }

    /// The leg that needs a search, or none if the game is over.
    pub fn waiting_leg(&mut self) -> Option<&mut Leg> {
        while let Some((winner, ending)) = self.leg.as_ref()?.end() {
            let Leg { game, scores, mut asides, .. } = self.leg.take()?;
            let record = Record { game, scores, winner, ending };
            let mut played = labels::by_ply(&record, self.settings.hindsight);
            if let Some((_, first)) = played.first_mut()
                && self.samples.iter().any(|sample| sample.link() == Link::First)
            {
                *first = first.linked(Link::AfterDetour);
            }
            asides.extend(played);
            asides.sort_by_key(|(ply, _)| *ply);
            self.samples.extend(asides.into_iter().map(|(_, sample)| sample));
            if self.legs_left > 0
                && record.ending == Ending::CutShort
                && !is_spent(&record.game, &record.scores)
            {
                let start = detour(record.game.position().clone(), self.rng.u8(1..=3), &mut self.rng);
                self.leg = Some(Leg::new(start, Some(self.rng.usize(LEG_PLIES)), self.settings.blunder));
                self.legs_left -= 1;
            }
        }
        self.leg.as_mut()
    }
}

pub struct Leg {
    pub game: Game,
    scores: Vec<Option<Score>>,
    /// The positions after the moves that were taken back, by ply. They are where the net was most wrong.
    asides: Vec<(usize, Sample)>,
    /// With none, it is played to the end.
    plies: Option<usize>,
    blunder: f32,
    take_backs: u8,
    doubt: Option<Doubt>,
}

/// A move that has just been taken back.
struct Doubt {
    refuted: Move,
    refutation: Reply,
    aside: Option<Sample>,
}

impl Leg {
    fn new(start: Position, plies: Option<usize>, blunder: f32) -> Self {
        let (game, scores, asides) = (Game::new(start), Vec::new(), Vec::new());
        Self { game, scores, asides, plies, blunder, take_backs: 0, doubt: None }
    }

    fn end(&self) -> Option<(Option<Color>, Ending)> {
        if self.is_rethinking() {
            return None;
        }
        if let Some(outcome) = self.game.outcome() {
            return Some((outcome.winner, Ending::Rule(outcome.reason.to_string())));
        }
        let is_cut =
            self.plies.is_some_and(|plies| self.scores.len() >= plies || is_spent(&self.game, &self.scores));
        is_cut.then_some((None, Ending::CutShort))
    }

    /// Whether the next search chooses again, after a move was taken back.
    pub fn is_rethinking(&self) -> bool {
        self.doubt.is_some()
    }

    fn advance(&mut self, thinker: &mut Thinker) -> Result<()> {
        let reply = match &self.doubt {
            Some(doubt) => thinker.rethink(&mut self.game, doubt.refuted)?,
            None => thinker.think(&mut self.game)?,
        };
        self.take(reply)
    }

    /// Takes the result of a search of the game's position.
    pub fn take(&mut self, reply: Reply) -> Result<()> {
        if let Some(doubt) = self.doubt.take() {
            self.play(&reply)?;
            if reply.mv == doubt.refuted {
                self.take_backs = 0;
                return self.play(&doubt.refutation);
            }
            self.asides.extend(doubt.aside.map(|sample| (self.scores.len(), sample)));
            self.take_backs += 1;
            return Ok(());
        }
        let hoped = self.scores.last().copied().flatten().map(points_of);
        let cost = hoped.zip(reply.score).map_or(0.0, |(hoped, score)| hoped - (1.0 - points_of(score)));
        if cost <= self.blunder || self.take_backs >= TAKE_BACKS_A_PLY {
            self.take_backs = 0;
            return self.play(&reply);
        }
        let aside = labels::aside(self.game.position(), reply.mv, reply.score);
        self.scores.pop();
        self.doubt = self.game.undo().map(|refuted| Doubt { refuted, refutation: reply, aside });
        Ok(())
    }

    fn play(&mut self, reply: &Reply) -> Result<()> {
        self.scores.push(reply.score);
        Ok(self.game.play(reply.mv)?)
    }
}

/// Whether a game is decided or stuck, and so has little more to teach.
fn is_spent(game: &Game, scores: &[Option<Score>]) -> bool {
    let is_far_out =
        |score: &Option<Score>| score.is_some_and(|score| (points_of(score) - 0.5).abs() > DECIDED_POINTS);
    rule60(game.position()) >= STUCK_PLIES
        || scores.last_chunk::<DECIDED_PLIES>().is_some_and(|latest| latest.iter().all(is_far_out))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::openings::Openings;

    fn legs(nodes: u32, blunder: f32, plies: Option<usize>) -> Vec<Leg> {
        let mut thinker = Thinker::new(Net::built_in().ok(), nodes).unwrap();
        let starts = (0..30).map(|round| Openings::Random.pick(1, round));
        let mut legs: Vec<_> = starts.map(|start| Leg::new(start, plies, blunder)).collect();
        for leg in &mut legs {
            while leg.end().is_none() {
                leg.advance(&mut thinker).unwrap();
            }
        }
        legs
    }

    #[test]
    fn taking_blunders_back_leaves_fewer_of_them_and_keeps_their_positions() {
        for nodes in [20, 30] {
            let [with, without] = [0.1, 1.0].map(|blunder| {
                let legs = legs(nodes, blunder, Some(100));
                assert_eq!(legs.iter().any(|leg| !leg.asides.is_empty()), blunder < 1.0);
                let pairs = || legs.iter().flat_map(|leg| leg.scores.windows(2));
                let cost =
                    |pair: &[Option<Score>]| pair.iter().flatten().copied().map(points_of).sum::<f32>() - 1.0;
                pairs().filter(|pair| cost(pair) > 0.1).count() as f32 / pairs().count() as f32
            });
            assert!(with < 0.7 * without, "{with} against {without} at {nodes} nodes");
        }
    }

    #[test]
    fn a_game_marks_its_first_sample_its_detours_and_its_asides() {
        let settings = Settings {
            games: Vec::new(),
            nodes: 30,
            deep: 0.0,
            deep_nodes: 30,
            blunder: 0.05,
            whole: 0.0,
            hindsight: 0.7,
        };
        let (games, mut totals) = (Games::default(), [0; 4]);
        let mut player = SelfPlayer::new(Net::built_in().ok(), &settings, &games).unwrap();
        for seed in 0..20 {
            let links: Vec<_> = player.play(Rng::with_seed(seed)).unwrap().iter().map(Sample::link).collect();
            links.iter().for_each(|&link| totals[link as usize] += 1);
            let mut played = links.into_iter().filter(|&link| link != Link::Aside);
            assert!(played.next().is_none_or(|link| link == Link::First));
            assert!(played.all(|link| link != Link::First));
        }
        let [firsts, nexts, detours, asides] = totals;
        assert!((1..LEGS * firsts).contains(&detours) && asides > 0 && nexts > 5 * detours, "{totals:?}");
    }

    #[test]
    fn only_a_game_that_is_not_whole_is_cut_short() {
        let cut = |plies| {
            legs(20, 0.1, plies).iter().filter(|leg| leg.end() == Some((None, Ending::CutShort))).count()
        };
        assert!(cut(None) == 0 && cut(Some(60)) > 15);
    }
}
