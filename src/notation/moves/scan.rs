//! Reads a move off the front of a text. Moves have a fixed length, so they need no space between them.

use super::relative::{Direction, Place, Relative};
use crate::board::PieceKind::{self, Advisor, Cannon, Chariot, Elephant, Horse, King, Pawn};
use crate::board::{Move, Position, Square};
use crate::error::{Result, quoted, refuse};

/// What a text says, before any position is asked.
#[derive(Clone, Copy)]
pub enum Written {
    Squares(Move),
    Relative(Relative),
}

impl Written {
    /// The one legal move that it names. `text` is for the message.
    pub fn resolve(self, position: &Position, text: &str) -> Result<Move> {
        let relative = match self {
            Self::Squares(mv) if position.is_legal(mv) => return Ok(mv),
            Self::Squares(mv) => {
                return position.play(mv).map(|_| mv).map_err(|error| error.within(quoted(text)));
            }
            Self::Relative(relative) => relative,
        };
        match relative.matches(position)[..] {
            [mv] => Ok(mv),
            [] => {
                let (us, kind) = (position.side_to_move(), relative.kind);
                let check = if position.in_check() { " out of check" } else { "" };
                refuse!(InvalidMove, "{} is illegal: no {us} {kind} has such a move{check}", quoted(text))
            }
            [one, other, ..] => {
                refuse!(InvalidMove, "{} is ambiguous: it fits both {one} and {other}", quoted(text))
            }
        }
    }
}

/// The move that `text` starts with, and its length in bytes.
pub fn scan(text: &str) -> Option<(Written, usize)> {
    let (mut symbols, mut ends) = (['\0'; 5], [0; 5]);
    for (slot, (at, c)) in text.char_indices().take(5).enumerate() {
        (symbols[slot], ends[slot]) = (narrow(c).to_ascii_lowercase(), at + c.len_utf8());
    }
    let (written, length) = squares(symbols).or_else(|| relative(symbols))?;
    Some((written, ends[length - 1]))
}

/// Whether a word that is no move is more likely a damaged one than prose.
pub fn resembles_move(word: &str) -> bool {
    let mut symbols = word.chars().map(|c| narrow(c).to_ascii_lowercase());
    let [a, b, c] = [(); 3].map(|()| symbols.next().unwrap_or('\0'));
    if word.is_ascii() {
        word.len() <= 5
            && a.is_ascii_alphabetic()
            && b.is_ascii_digit()
            && (c.is_ascii_alphabetic() || direction(c).is_some())
    } else {
        mover(a, b).is_some() && direction(c).is_some()
    }
}

/// A full-width letter, digit or sign as its ASCII twin.
pub fn narrow(c: char) -> char {
    match c {
        '！'..='～' => char::from((c as u32 - 0xfee0) as u8),
        '–' | '—' | '−' => '-',
        _ => c,
    }
}

fn squares(symbols: [char; 5]) -> Option<(Written, usize)> {
    let square = |file: char, rank: char| {
        Square::new(u8::try_from(file).ok()?.wrapping_sub(b'a'), rank.to_digit(10)? as u8)
    };
    let from = square(symbols[0], symbols[1])?;
    let at = if matches!(symbols[2], '-' | 'x') { 3 } else { 2 };
    Some((Written::Squares(Move::new(from, square(symbols[at], symbols[at + 1])?)), at + 2))
}

fn relative([a, b, c, d, e]: [char; 5]) -> Option<(Written, usize)> {
    let ((kind, file, place), way, last, length) = match direction(c) {
        // WXF's `25=4` is a pawn move, but `25.4` and `25-4` are more likely dates.
        Some(_) if a.is_ascii_digit() && b.is_ascii_digit() && matches!(c, '.' | '-') => return None,
        Some(way) => (mover(a, b)?, way, d, 4),
        None => ((piece(b)?, Some(number(c)?), Some(place(a)?)), direction(d)?, e, 5),
    };
    Some((Written::Relative(Relative { kind, file, place, direction: way, number: number(last)? }), length))
}

/// The kind, file and place that a move's first two symbols give.
fn mover(a: char, b: char) -> Option<(PieceKind, Option<u8>, Option<Place>)> {
    if let Some(kind) = piece(a) {
        return match (number(b), b) {
            (Some(file), _) => Some((kind, Some(file), None)),
            (_, '.' | '=') if kind == Pawn => Some((Pawn, None, Some(Place::Middle))),
            (_, 'a'..='e') if kind == Pawn => Some((Pawn, None, Some(Place::Nth(b as u8 - b'a' + 1)))),
            _ => Some((kind, None, Some(place(b)?))),
        };
    }
    let place = place(a).or_else(|| number(a).filter(|&nth| nth <= 5).map(Place::Nth))?;
    match piece(b) {
        Some(kind) => (kind == Pawn || !matches!(place, Place::Nth(_))).then_some((kind, None, Some(place))),
        None => Some((Pawn, Some(number(b)?), Some(place))),
    }
}

fn piece(c: char) -> Option<PieceKind> {
    Some(match c {
        'k' | '帅' | '帥' | '将' | '將' => King,
        'a' | 'g' | '仕' | '士' => Advisor,
        'e' | 'b' | '相' | '象' => Elephant,
        'h' | 'n' | '马' | '馬' | '傌' | '㐷' => Horse,
        'r' | '车' | '車' | '俥' | '伡' => Chariot,
        'c' | '炮' | '砲' | '包' => Cannon,
        'p' | '兵' | '卒' => Pawn,
        _ => return None,
    })
}

fn place(c: char) -> Option<Place> {
    Some(match c {
        '+' | '前' => Place::Front,
        '中' => Place::Middle,
        '-' | '后' | '後' => Place::Rear,
        _ => return None,
    })
}

fn direction(c: char) -> Option<Direction> {
    Some(match c {
        '+' | '进' | '進' | '上' => Direction::Forward,
        '-' | '退' | '下' => Direction::Back,
        '.' | '=' | '平' => Direction::Sideways,
        _ => return None,
    })
}

fn number(c: char) -> Option<u8> {
    Some(match c {
        '1'..='9' => c as u8 - b'0',
        '一' | '壹' => 1,
        '二' | '贰' | '貳' => 2,
        '三' | '叁' | '參' | '叄' => 3,
        '四' | '肆' => 4,
        '五' | '伍' => 5,
        '六' | '陆' | '陸' => 6,
        '七' | '柒' => 7,
        '八' | '捌' => 8,
        '九' | '玖' => 9,
        _ => return None,
    })
}
