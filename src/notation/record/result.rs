use std::fmt;

use crate::board::Color;

/// How a recorded game ended. It prints as in PGN: `1-0`, `0-1` or `1/2-1/2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GameResult {
    /// 红胜
    RedWins,
    /// 黑胜
    BlackWins,
    /// 和棋
    Draw,
}

use GameResult::{BlackWins, Draw, RedWins};

const SPELLINGS: [(GameResult, &[&str]); 3] = [
    (RedWins, &["1-0", "1:0", "红胜", "紅勝", "红方胜", "紅方勝", "红先胜", "紅先勝", "黑先负", "黑先負"]),
    (BlackWins, &["0-1", "0:1", "黑胜", "黑勝", "黑方胜", "黑方勝", "黑先胜", "黑先勝", "红先负", "紅先負"]),
    (Draw, &["1/2-1/2", "½-½", "0.5-0.5", "和棋", "和局", "红先和", "紅先和", "黑先和"]),
];

impl GameResult {
    pub(crate) fn won_by(winner: Option<Color>) -> Self {
        winner.map_or(Draw, |winner| if winner == Color::Red { RedWins } else { BlackWins })
    }

    /// The result that `text` starts with, and its length in bytes.
    pub(super) fn scan(text: &str) -> Option<(Self, usize)> {
        SPELLINGS.iter().find_map(|&(result, spellings)| {
            spellings.iter().find(|&spelling| text.starts_with(spelling)).map(|found| (result, found.len()))
        })
    }

    pub(super) fn in_chinese(self) -> &'static str {
        ["红胜", "黑胜", "和棋"][self as usize]
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(SPELLINGS[*self as usize].1[0])
    }
}
