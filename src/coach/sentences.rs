//! Every sentence of the coach: one for each topic, in each language.

use super::gains::Gain;
use super::tactics::Prey;
use super::voice::{Voice, along, capitalized, percent, say};
use super::{Grade, Judgement, Mate, Remark, Tally, Term, Topic, WHOLE, expected};
use crate::board::{Color, Move, Position, Square};
use crate::error::Error;
use crate::rules::{Verdict, can_move};
use crate::search::{Line, Score};

/// A line that proves nothing in particular is shown this far.
const SHOWN_PLIES: usize = 8;

/// Makes remarks on one position. "Side" is the side to move there, and "other" its opponent.
#[derive(Clone, Copy)]
pub struct Speaker<'a> {
    pub voice: Voice,
    pub position: &'a Position,
}

pub fn head(moves: &[Move]) -> &[Move] {
    &moves[..moves.len().min(SHOWN_PLIES)]
}

impl Speaker<'_> {
    fn side(self) -> &'static str {
        self.voice.side(self.position.side_to_move())
    }

    fn other(self) -> &'static str {
        self.voice.side(!self.position.side_to_move())
    }

    /// The first of `moves`, and all of them.
    fn spell(self, moves: &[Move]) -> [String; 2] {
        [self.voice.mv(self.position, moves[0]), self.voice.line(self.position, moves)]
    }

    /// What follows the first of `moves`.
    fn replies(self, moves: &[Move]) -> String {
        self.voice.line(&self.position.after(moves[0]), &moves[1..])
    }

    /// A mate score may stand for a win by rule, so it is called a mate only if its line ends in one.
    fn ending(self, moves: &[Move], length: u32) -> String {
        match along(self.position, moves).last().is_some_and(|end| !can_move(&end)) {
            true => say!(self.voice, "mate in {length}", "{length}步杀"),
            false => say!(self.voice, "a forced win in {length}", "{length}步必胜"),
        }
    }

    fn spoils(self, gain: &Gain, winner: Color) -> String {
        let (taken, given) = (self.voice.haul(!winner, &gain.taken), self.voice.haul(winner, &gain.given));
        match gain.given.is_empty() {
            true => say!(self.voice, "{taken}", "得{taken}"),
            false => say!(self.voice, "{taken} for {given}", "用{given}换得{taken}"),
        }
    }

    /// Both values are red's lead.
    pub fn balance(self, net: i32, classical: i32) -> Remark {
        let text = say!(
            self.voice,
            "With no search, red's lead is {net:+} by the net and {classical:+} by the classical terms.",
            "不经搜索，红方的局面分：神经网络为{net:+}，传统评估为{classical:+}。"
        );
        Remark::new(Topic::Balance, text)
    }

    pub fn edge(self, term: &Term) -> Remark {
        let side = self.voice.side(if term.red > term.black { Color::Red } else { Color::Black });
        let (label, lead) = (&term.label, term.red.abs_diff(term.black));
        let text = say!(
            self.voice,
            "The term \"{label}\" favours {side} by {lead}.",
            "“{label}”一项，{side}占优{lead}分。"
        );
        let mut squares = [&term.red_squares[..], &term.black_squares].concat();
        squares.sort_unstable();
        squares.dedup();
        Remark::new(Topic::Edge, text).on(squares)
    }

    pub fn game_over(self, verdict: Verdict) -> Remark {
        Remark::new(Topic::GameOver, self.voice.pick(verdict.english, verdict.chinese))
    }

    pub fn check(self) -> Remark {
        let (us, side) = (self.position.side_to_move(), capitalized(self.side()));
        let checkers = self.position.checkers(us);
        let names = self.voice.list(checkers.map(|square| self.voice.piece_on(self.position, square)));
        let text = say!(self.voice, "{side} is in check from {names}.", "{side}正被{names}将军。");
        Remark::new(Topic::Check, text).on([self.position.king(us)].into_iter().chain(checkers))
    }

    /// The position is that after the pass, as in the next three.
    pub fn mate_threat(self, moves: &[Move], length: u32) -> Remark {
        let (side, ending, [_, line]) =
            (capitalized(self.side()), self.ending(moves, length), self.spell(moves));
        let text = say!(self.voice, "{side} threatens {ending}: {line}.", "{side}伏有{ending}：{line}。");
        Remark::new(Topic::MateThreat, text).with(moves)
    }

    pub fn material_threat(self, moves: &[Move], gain: &Gain) -> Remark {
        let (moves, spoils) = (&moves[..gain.plies], self.spoils(gain, self.position.side_to_move()));
        let (side, [_, line]) = (capitalized(self.side()), self.spell(moves));
        let text =
            say!(self.voice, "{side} threatens to win {spoils}: {line}.", "{side}威胁{spoils}：{line}。");
        Remark::new(Topic::MaterialThreat, text).with(moves)
    }

    /// `before` is the expected score of the side that passed, had it moved.
    pub fn threat(self, threat: &Line, before: u32) -> Remark {
        let (side, other, [_, line]) = (self.side(), self.other(), self.spell(head(&threat.moves)));
        let (before, after) = (percent(before), percent(WHOLE - expected(threat)));
        let text = say!(
            self.voice,
            "If {other} passed, its expected score would fall from {before} to {after}, with {side} playing {line}.",
            "{other}若停一着，预期得分将从{before}降至{after}，{side}可走：{line}。"
        );
        Remark::new(Topic::Threat, text).with(head(&threat.moves))
    }

    pub fn no_threat(self, mv: Move) -> Remark {
        let (side, other, [name, _]) = (self.side(), self.other(), self.spell(&[mv]));
        let text = say!(
            self.voice,
            "A pass would cost {other} little: {side} would play {name}.",
            "{other}即使停一着也损失不大，{side}会走{name}。"
        );
        Remark::new(Topic::NoThreat, text).with(&[mv])
    }

    pub fn prey(self, prey: &Prey) -> Remark {
        let squares = [prey.capture.to(), prey.capture.from()];
        let [victim, hunter] = squares.map(|square| self.voice.piece_on(self.position, square));
        let victim = self.voice.pick(capitalized(&victim), victim);
        let remark = match prey.is_defended {
            false => Remark::new(
                Topic::Hanging,
                say!(
                    self.voice,
                    "{victim} is undefended, and {hunter} attacks it.",
                    "{victim}无根，正被{hunter}捉住。"
                ),
            ),
            true => Remark::new(
                Topic::Underdefended,
                say!(
                    self.voice,
                    "{victim} is defended, but {hunter} still gains by taking it.",
                    "{victim}虽然有根，{hunter}吃它仍可得子。"
                ),
            ),
        };
        remark.on(squares)
    }

    pub fn pinned(self, square: Square, pinner: Square) -> Remark {
        let king = self.position.king(self.position.occupant(square).color());
        let [piece, by, guarded] = [square, pinner, king].map(|at| self.voice.piece_on(self.position, at));
        let piece = self.voice.pick(capitalized(&piece), piece);
        let text = say!(
            self.voice,
            "{piece} is pinned to its king by {by}.",
            "{piece}要掩护{guarded}，被{by}牵制。"
        );
        Remark::new(Topic::Pinned, text).on([square, pinner, king])
    }

    pub fn mates(self, moves: &[Move], length: u32) -> Remark {
        let (side, ending, [_, line]) =
            (capitalized(self.side()), self.ending(moves, length), self.spell(moves));
        let text = say!(self.voice, "{side} has {ending}: {line}.", "{side}有{ending}：{line}。");
        Remark::new(Topic::Mates, text).with(moves)
    }

    pub fn wins(self, found: &Line, gain: &Gain) -> Remark {
        let (moves, spoils) = (&found.moves[..gain.plies], self.spoils(gain, self.position.side_to_move()));
        let ([name, line], score) = (self.spell(moves), self.score(found));
        let text = say!(
            self.voice,
            "{name} wins {spoils}, and scores {score}: {line}.",
            "{name}可{spoils}，预期得分{score}：{line}。"
        );
        Remark::new(Topic::Wins, text).with(moves)
    }

    pub fn outlook(self, found: &Line) -> Remark {
        let (side, [name, line], score) = (self.side(), self.spell(head(&found.moves)), self.score(found));
        let text = say!(
            self.voice,
            "{name} scores {score} for {side}: {line}.",
            "{name}，{side}预期得分{score}：{line}。"
        );
        Remark::new(Topic::Outlook, text).with(head(&found.moves))
    }

    fn score(self, line: &Line) -> String {
        let share = percent(expected(line));
        match line.score {
            Score::Centipawns(lead) => say!(self.voice, "{share} ({lead:+})", "{share}（{lead:+}）"),
            Score::Mate(moves) => say!(self.voice, "{share} (#{moves})", "{share}（#{moves}）"),
        }
    }

    pub fn grade(self, judgement: &Judgement) -> Remark {
        let (mv, side) = (judgement.mv, self.side());
        let [name, best] = [mv, judgement.best.moves[0]].map(|mv| self.voice.mv(self.position, mv));
        let [before, after] = [&judgement.best, &judgement.played].map(|line| percent(expected(line)));
        let (topic, text) = match judgement.grade {
            Grade::Forced => (
                Topic::Forced,
                say!(self.voice, "{name} is the only legal move.", "{name}是唯一合法的着法。"),
            ),
            Grade::Best => (Topic::Best, say!(self.voice, "{name} is the best move.", "{name}是最佳着法。")),
            Grade::Good => (
                Topic::Good,
                say!(self.voice, "{name} loses little against {best}.", "{name}与{best}相差不大。"),
            ),
            grade => {
                let (article, noun) =
                    (if grade == Grade::Inaccuracy { "an" } else { "a" }, grade.label(self.voice));
                let text = say!(
                    self.voice,
                    "{name} is {article} {noun}: {side}'s expected score falls from {before} to {after}.",
                    "{name}是{noun}：{side}的预期得分从{before}降至{after}。"
                );
                (Topic::Worse, text)
            }
        };
        Remark::new(topic, text).with(&[mv])
    }

    /// `moves` holds a reply, as in the next two.
    pub fn allows_mate(self, moves: &[Move], length: u32) -> Remark {
        let (other, ending, line) = (self.other(), self.ending(moves, length), self.replies(moves));
        let text = say!(self.voice, "It gives {other} {ending}: {line}.", "此后{other}有{ending}：{line}。");
        Remark::new(Topic::AllowsMate, text).with(moves)
    }

    pub fn loses_material(self, moves: &[Move], gain: &Gain) -> Remark {
        let (moves, spoils) = (&moves[..gain.plies], self.spoils(gain, !self.position.side_to_move()));
        let (other, line) = (self.other(), self.replies(moves));
        let text =
            say!(self.voice, "It lets {other} win {spoils}: {line}.", "此后{other}可{spoils}：{line}。");
        Remark::new(Topic::LosesMaterial, text).with(moves)
    }

    pub fn refutation(self, moves: &[Move]) -> Remark {
        let (other, line) = (capitalized(self.other()), self.replies(head(moves)));
        let text = say!(self.voice, "{other} answers it with {line}.", "{other}可应以：{line}。");
        Remark::new(Topic::Refutation, text).with(head(moves))
    }

    pub fn misses_mate(self, moves: &[Move], length: u32) -> Remark {
        let (ending, [_, line]) = (self.ending(moves, length), self.spell(moves));
        let text = say!(self.voice, "It misses {ending}: {line}.", "错过了{ending}：{line}。");
        Remark::new(Topic::MissesMate, text).with(moves)
    }

    pub fn misses_material(self, moves: &[Move], gain: &Gain) -> Remark {
        let (moves, spoils) = (&moves[..gain.plies], self.spoils(gain, self.position.side_to_move()));
        let [name, line] = self.spell(moves);
        let text =
            say!(self.voice, "{name} would have won {spoils}: {line}.", "改走{name}可{spoils}：{line}。");
        Remark::new(Topic::MissesMaterial, text).with(moves)
    }

    pub fn better(self, moves: &[Move]) -> Remark {
        let [name, line] = self.spell(head(moves));
        let text = say!(self.voice, "{name} was better: {line}.", "应改走{name}：{line}。");
        Remark::new(Topic::Better, text).with(head(moves))
    }

    /// What a puzzle counts as a solution.
    fn goal(self, checks_only: bool) -> &'static str {
        if checks_only {
            self.voice.pick("mate by checks", "连将杀")
        } else {
            self.voice.pick("mate", "杀法")
        }
    }

    pub fn shortest(self, is_proved: bool, checks_only: bool) -> Remark {
        let goal = self.goal(checks_only);
        match is_proved {
            true => Remark::new(
                Topic::Shortest,
                say!(self.voice, "There is no shorter {goal}.", "没有更短的{goal}。"),
            ),
            false => Remark::new(
                Topic::MaybeShorter,
                say!(
                    self.voice,
                    "No shorter {goal} was found, but one is not ruled out.",
                    "未找到更短的{goal}，但不能排除。"
                ),
            ),
        }
    }

    pub fn other_mates(self, others: &[Mate]) -> Remark {
        let firsts: Vec<_> = others.iter().map(|mate| mate.line[0]).collect();
        let names = self.voice.list(others.iter().map(|Mate { moves, line }| {
            let name = self.voice.mv(self.position, line[0]);
            say!(self.voice, "{name} (in {moves})", "{name}（{moves}步）")
        }));
        let text = say!(
            self.voice,
            "The first move is not unique: it also works with {names}.",
            "首着不唯一，{names}也能成杀。"
        );
        Remark::new(Topic::OtherMates, text).with(&firsts)
    }

    pub fn unique(self, is_proved: bool, checks_only: bool, within: u32) -> Remark {
        let goal = self.goal(checks_only);
        match is_proved {
            true => Remark::new(
                Topic::Unique,
                say!(
                    self.voice,
                    "No other first move gives {goal} in {within}.",
                    "其他首着都没有{within}步以内的{goal}。"
                ),
            ),
            false => Remark::new(
                Topic::MaybeUnique,
                say!(
                    self.voice,
                    "No other first move was found to give {goal} in {within}, but one is not ruled out.",
                    "未发现其他首着有{within}步以内的{goal}，但不能排除。"
                ),
            ),
        }
    }

    pub fn no_mate(self, is_proved: bool, checks_only: bool, within: u32) -> Remark {
        let (side, goal) = (capitalized(self.side()), self.goal(checks_only));
        match is_proved {
            true => Remark::new(
                Topic::NoMate,
                say!(self.voice, "{side} has no {goal} in {within}.", "{side}没有{within}步以内的{goal}。"),
            ),
            false => Remark::new(
                Topic::NoMateFound,
                say!(
                    self.voice,
                    "No {goal} in {within} was found, but one is not ruled out.",
                    "未找到{within}步以内的{goal}，但不能排除。"
                ),
            ),
        }
    }

    pub fn accuracy(self, color: Color, accuracy: u32, tally: &Tally) -> Remark {
        let (side, accuracy) = (capitalized(self.voice.side(color)), percent(accuracy));
        let Tally { inaccuracies, mistakes, blunders, .. } = tally;
        let text = say!(
            self.voice,
            "{side}'s accuracy is {accuracy}. Inaccuracies: {inaccuracies}, mistakes: {mistakes}, blunders: {blunders}.",
            "{side}准确率{accuracy}：缓着{inaccuracies}步，错着{mistakes}步，败着{blunders}步。"
        );
        Remark::new(Topic::Accuracy, text)
    }

    pub fn turning_point(self, judgement: &Judgement) -> Remark {
        let (side, name) = (self.side(), self.voice.numbered(self.position, judgement.mv));
        let [before, after] = [&judgement.best, &judgement.played].map(|line| percent(expected(line)));
        let text = say!(
            self.voice,
            "The game turns at {name}, where {side} goes from {before} to {after}.",
            "转折点：{name}，{side}的预期得分从{before}降至{after}。"
        );
        Remark::new(Topic::TurningPoint, text).with(&[judgement.mv])
    }

    /// The position is the last that the record reaches.
    pub fn illegal_move(self, fault: &Error) -> Remark {
        let (side, number) = (self.side(), self.position.setup().move_number);
        let text = say!(
            self.voice,
            "The review stops where the record has a move that cannot be played: {fault}.",
            "棋谱第{number}回合{side}的着法不合法，复盘到此为止。"
        );
        Remark::new(Topic::IllegalMove, text)
    }
}
