//! The referee's sentences. Each comes as a pair: English, then Chinese.

use super::{Chase, Conduct, Outcome, Reason, RepetitionRule, Rules};
use crate::board::{Color, Move, Piece};

/// Formats a sentence in both languages.
macro_rules! both {
    ($english:literal, $chinese:literal) => {
        [format!($english), format!($chinese)]
    };
}

pub fn side_name(color: Color) -> &'static str {
    ["红方", "黑方"][color as usize]
}

pub fn piece_name(piece: Piece) -> &'static str {
    const NAMES: [[&str; 7]; 2] = [
        ["红帅", "红仕", "红相", "红马", "红车", "红炮", "红兵"],
        ["黑将", "黑士", "黑象", "黑马", "黑车", "黑炮", "黑卒"],
    ];
    NAMES[piece.color() as usize][piece.kind() as usize]
}

/// `victim` is the piece of a perpetual chase, and `run` the count of moves that broke a limit.
pub fn of_outcome(outcome: Outcome, rules: Rules, victim: Option<Piece>, run: usize) -> [String; 2] {
    // The reasons that name the loser always have one.
    let loser = outcome.winner.map_or(Color::Red, |winner| !winner);
    let (side, plies) = (side_name(loser), rules.move_limit());
    let [cause, cause_zh] = match (outcome.reason, victim.map(|victim| (victim, piece_name(victim)))) {
        (Reason::Checkmate, _) => both!("{loser} is checkmated", "{side}被将死"),
        (Reason::Stalemate, _) => both!("{loser} has no legal move", "{side}被困毙"),
        (Reason::PerpetualCheck, _) => both!("{loser} checked on every move of a repetition", "{side}长将"),
        (Reason::PerpetualChase, Some((victim, name))) => {
            both!("{loser} chased the {victim} on every move of a repetition", "{side}长捉{name}")
        }
        (Reason::PerpetualChase, None) => {
            both!("{loser} chased a piece on every move of a repetition", "{side}长捉")
        }
        (Reason::PerpetualThreat, _) => both!(
            "{loser} checked, chased or threatened mate on every move of a repetition",
            "{side}长打（步步是将、捉或杀）"
        ),
        (Reason::Repetition, _) if rules.repetition_rule() == RepetitionRule::NoJudgement => {
            both!("the position stands for the third time", "同一局面出现三次")
        }
        (Reason::Repetition, _) => both!(
            "the position stands for the third time, and neither side is more at fault",
            "同一局面出现三次，双方均未犯规或犯规程度相同"
        ),
        (Reason::MoveLimit, _) => {
            both!(
                "the limit on plies without a capture, {plies}, is reached",
                "连续{plies}着未吃子，已达自然限着"
            )
        }
        (Reason::NoAttackers, _) => {
            both!("neither side has a chariot, cannon, horse or pawn", "双方均无进攻子力")
        }
        (Reason::CheckLimit, _) => {
            both!("{loser} checked {run} times in a row, past the limit", "{side}连续将军{run}次，超过上限")
        }
        (Reason::ChaseLimit, _) => both!(
            "{loser} chased one piece {run} times in a row, past the limit",
            "{side}连续捉同一子{run}次，超过上限"
        ),
        (Reason::CheckChaseLimit, _) => both!(
            "{loser} checked and chased in turn {run} times in a row, past the limit",
            "{side}连续将捉交替{run}次，超过上限"
        ),
    };
    let Some(winner) = outcome.winner else { return both!("Draw: {cause}.", "{cause_zh}，和棋。") };
    let (name, side) = (["Red", "Black"][winner as usize], side_name(winner));
    if matches!(outcome.reason, Reason::Repetition | Reason::MoveLimit) {
        both!("{name} wins by the draw rule: {cause}.", "{cause_zh}，按和棋判胜规则，{side}胜。")
    } else {
        both!("{name} wins: {cause}.", "{cause_zh}，{side}胜。")
    }
}

pub fn of_move(piece: Piece, mv: Move, conduct: Conduct, chases: &[Chase]) -> [String; 2] {
    let [deed, deed_zh] = match conduct {
        Conduct::Check => both!("gives check", "将军"),
        Conduct::MateThreat => both!("threatens mate", "做杀"),
        Conduct::Idle => both!("is idle", "闲着"),
        Conduct::Chase => {
            let (english, chinese): (Vec<_>, Vec<_>) =
                chases.iter().map(|chase| of_chase(chase).into()).unzip();
            [format!("is a chase: {}", english.join(", and ")), chinese.join("，")]
        }
    };
    let (name, from, to) = (piece_name(piece), mv.from(), mv.to());
    both!("The {piece}'s move from {from} to {to} {deed}.", "{name}从{from}走到{to}：{deed_zh}。")
}

fn of_chase(chase: &Chase) -> [String; 2] {
    let Chase { hunter, hunter_square, victim, victim_square } = *chase;
    let (hunter_name, victim_name) = (piece_name(hunter), piece_name(victim));
    both!(
        "the {hunter} on {hunter_square} threatens the {victim} on {victim_square}",
        "{hunter_square}的{hunter_name}捉{victim_square}的{victim_name}"
    )
}
