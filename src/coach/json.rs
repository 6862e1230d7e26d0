//! Writes JSON. The coach reads none, so it needs no more than this.

use std::fmt::Write;

use super::{Grade, Language, Topic, expected};
use crate::board::{Color, Move, PieceKind, Position, Square};
use crate::search::{Line, Score};

/// Later versions add fields, and keep these with their meanings.
const VERSION: u32 = 1;

/// A value, already written.
pub struct Json(String);

pub trait ToJson {
    fn json(&self) -> Json;
}

macro_rules! object {
    ($($name:ident: $value:expr),+ $(,)?) => {
        $crate::coach::json::Json::object([
            $((stringify!($name), $crate::coach::json::ToJson::json(&$value))),+
        ])
    };
}
pub(super) use object;

impl Json {
    pub fn object<'a>(fields: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        let fields = fields.into_iter().map(|(name, value)| format!("{}:{}", name.json().0, value.0));
        Self(format!("{{{}}}", fields.collect::<Vec<_>>().join(",")))
    }

    /// An object with the fields of another after its own. Neither is empty.
    pub fn and(self, more: Self) -> Self {
        Self(format!("{},{}", &self.0[..self.0.len() - 1], &more.0[1..]))
    }

    /// An object as a whole file, which starts with the format's version.
    pub fn document(self) -> String {
        format!("{{\"version\":{VERSION},{}\n", &self.0[1..])
    }
}

impl ToJson for Json {
    fn json(&self) -> Json {
        Self(self.0.clone())
    }
}

impl ToJson for &str {
    fn json(&self) -> Json {
        let mut text = String::from('"');
        for c in self.chars() {
            match c {
                '"' | '\\' => text.extend(['\\', c]),
                // With no `<`, the text cannot end a script that an app pastes it into.
                ..' ' | '<' | '\u{2028}' | '\u{2029}' => _ = write!(text, "\\u{:04x}", u32::from(c)),
                _ => text.push(c),
            }
        }
        Json(text + "\"")
    }
}

impl<T: ToJson> ToJson for Option<T> {
    fn json(&self) -> Json {
        self.as_ref().map_or(Json("null".into()), T::json)
    }
}

impl<T: ToJson> ToJson for Vec<T> {
    fn json(&self) -> Json {
        Json(format!("[{}]", self.iter().map(|item| item.json().0).collect::<Vec<_>>().join(",")))
    }
}

macro_rules! printed {
    ($wrap:expr, $($type:ty),+) => {$(
        impl ToJson for $type {
            fn json(&self) -> Json {
                $wrap(self.to_string())
            }
        }
    )+};
}
printed!(Json, bool, i32, u32, u64, usize);
printed!(
    |text: String| text.as_str().json(),
    String,
    Color,
    Grade,
    Language,
    Move,
    PieceKind,
    Position,
    Square,
    Topic
);

impl ToJson for Line {
    fn json(&self) -> Json {
        let (centipawns, mate) = match self.score {
            Score::Centipawns(centipawns) => (Some(centipawns), None),
            Score::Mate(moves) => (None, Some(moves)),
        };
        object! {
            moves: self.moves,
            depth: self.depth,
            centipawns: centipawns,
            mate: mate,
            win: self.chances.win,
            draw: self.chances.draw,
            loss: self.chances.loss,
            expected: expected(self),
        }
    }
}
