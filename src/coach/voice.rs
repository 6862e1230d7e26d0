//! The language and the notation that the coach speaks in, and its words for things.

use std::fmt;
use std::str::FromStr;

use crate::board::{Color, Move, Piece, PieceKind, Position, Square};
use crate::error::{Error, Result, quoted, refuse};
use crate::notation::Notation;
use crate::rules::sentences::{piece_name, side_name};

/// A language of the coach. It prints as `en` or `zh`, and parses from that or from its name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// `en`
    #[default]
    English,
    /// `zh`, in simplified characters.
    Chinese,
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["en", "zh"][*self as usize])
    }
}

impl FromStr for Language {
    type Err = Error;

    /// A locale such as `zh-CN` or `en_GB.UTF-8` counts as its language.
    fn from_str(text: &str) -> Result<Self> {
        match text.split(['-', '_']).next().unwrap_or_default().to_ascii_lowercase().as_str() {
            "en" | "english" => Ok(Self::English),
            "zh" | "chinese" | "中文" => Ok(Self::Chinese),
            _ => refuse!(InvalidOption, "{} is not one of the languages: en, zh", quoted(text)),
        }
    }
}

/// Formats the one of two texts that is in a voice's language.
macro_rules! say {
    ($voice:expr, $english:literal, $chinese:literal) => {
        match $voice.language {
            $crate::coach::Language::English => format!($english),
            $crate::coach::Language::Chinese => format!($chinese),
        }
    };
}
pub(super) use say;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Voice {
    pub language: Language,
    pub notation: Option<Notation>,
}

impl Voice {
    pub fn pick<T>(self, english: T, chinese: T) -> T {
        match self.language {
            Language::English => english,
            Language::Chinese => chinese,
        }
    }

    pub fn notation(self) -> Notation {
        self.notation.unwrap_or(self.pick(Notation::Wxf, Notation::Chinese))
    }

    pub fn side(self, color: Color) -> &'static str {
        self.pick(["red", "black"][color as usize], side_name(color))
    }

    pub fn piece(self, piece: Piece) -> String {
        self.pick(piece.to_string(), piece_name(piece).into())
    }

    /// Such as `the red horse on c2`.
    pub fn piece_on(self, position: &Position, square: Square) -> String {
        let piece = self.piece(position.occupant(square));
        say!(self, "the {piece} on {square}", "{square}的{piece}")
    }

    /// Such as `a chariot and 2 pawns`. Equal kinds come together in `kinds`.
    pub fn haul(self, owner: Color, kinds: &[PieceKind]) -> String {
        self.list(kinds.chunk_by(PartialEq::eq).map(|same| {
            let (kind, count) = (same[0], same.len());
            let name = piece_name(Piece::new(owner, kind)).chars().last().unwrap_or_default();
            let number = ["一", "两", "三", "四", "五"][count - 1];
            let article = if matches!(kind, PieceKind::Advisor | PieceKind::Elephant) { "an" } else { "a" };
            match count {
                1 => say!(self, "{article} {kind}", "{number}{name}"),
                _ => say!(self, "{count} {kind}s", "{number}{name}"),
            }
        }))
    }

    /// Such as `a, b and c`.
    pub fn list(self, items: impl IntoIterator<Item = String>) -> String {
        let mut items: Vec<_> = items.into_iter().collect();
        let last = items.pop().unwrap_or_default();
        match items.is_empty() {
            true => last,
            false => items.join(self.pick(", ", "、")) + self.pick(" and ", "和") + &last,
        }
    }

    pub fn mv(self, position: &Position, mv: Move) -> String {
        position.format_move(mv, self.notation()).unwrap_or_else(|_| mv.to_string())
    }

    /// Legal moves in turn, with spaces between.
    pub fn line(self, position: &Position, moves: &[Move]) -> String {
        let spelled = along(position, moves).zip(moves).map(|(position, &mv)| self.mv(&position, mv));
        spelled.collect::<Vec<_>>().join(" ")
    }

    /// Such as `12. C2.5` or `12... H8+7`.
    pub fn numbered(self, position: &Position, mv: Move) -> String {
        let dots = if position.side_to_move() == Color::Red { "." } else { "..." };
        format!("{}{dots} {}", position.setup().move_number, self.mv(position, mv))
    }
}

/// The position before each of these legal moves, and then the one after the last.
pub fn along(start: &Position, moves: &[Move]) -> impl Iterator<Item = Position> {
    let mut moves = moves.iter();
    std::iter::successors(Some(start.clone()), move |position| moves.next().map(|&mv| position.after(mv)))
}

/// Thousandths as a whole percentage.
pub fn percent(thousandths: u32) -> String {
    format!("{}%", (thousandths + 5) / 10)
}

pub fn capitalized(text: &str) -> String {
    let mut text = text.to_owned();
    text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    text
}

/// `text` with spaces after it, up to a width on a terminal, where a Chinese character takes two columns.
pub fn padded(text: &str, columns: usize) -> String {
    let width: usize = text.chars().map(|c| if c.is_ascii() { 1 } else { 2 }).sum();
    text.to_owned() + &" ".repeat(columns.saturating_sub(width))
}

/// Items with spaces between.
pub fn spaced(items: &[impl ToString]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}
