//! Splits a line into moves and their marks, and tells such a line from prose.

use std::ops::Range;

use crate::notation::moves::{Written, is_annotation, narrow, resembles_move, scan};
use crate::notation::record::{GameResult, after};

/// Words that announce moves.
const LABELS: [&str; 4] = ["moves", "着法", "著法", "棋谱"];

/// A line with more is taken in pieces, which bounds the memory.
const MAX_TOKENS: usize = 1 << 16;

#[derive(Clone, Copy)]
pub enum Token {
    Move(Written),
    /// A move number, and whether it has its dot.
    Number(u32, bool),
    Comment,
    /// A comment that goes on past the line.
    OpenComment,
    Open,
    Close,
    Result(Option<GameResult>),
    Unknown,
}

/// The tokens of one line, up to the game's result.
#[derive(Default)]
pub struct Tokens {
    /// Each with the place of its text.
    pub list: Vec<(Token, Range<usize>)>,
    /// The bytes of the line that follow them.
    pub left: usize,
}

impl Tokens {
    pub fn split(&mut self, line: &str) {
        self.list.clear();
        let mut rest = line;
        while let Some(first) = rest.chars().next()
            && self.list.len() < MAX_TOKENS
        {
            let at = line.len() - rest.len();
            let (token, length) = next(rest, first);
            rest = &rest[length..];
            let text = match token {
                None => continue,
                Some(Token::Comment) if first == '{' => at + 1..at + length - 1,
                Some(Token::Comment | Token::OpenComment) => at + 1..at + length,
                _ => at..at + length,
            };
            self.list.extend(token.map(|token| (token, text)));
            if let Some(Token::Move(_)) = token {
                rest = rest.trim_start_matches(is_annotation);
            }
            // A comment may follow the result, but anything else is no part of the game.
            let is_over =
                matches!(self.list[..], [.., (Token::Result(_), _)] | [.., (Token::Result(_), _), _]);
            if is_over && !(matches!(token, Some(Token::Result(_))) && rest.trim_start().starts_with('{')) {
                break;
            }
        }
        self.left = rest.len();
    }

    /// The move number that the line starts with.
    pub fn number(&self) -> Option<u32> {
        match self.list[..] {
            [(Token::Number(number, _), _), _, ..] => Some(number),
            _ => None,
        }
    }

    /// Whether the line is a title, an advert or a remark. A line of moves with a fault in it is not.
    pub fn are_prose(&self, line: &str, is_in_game: bool) -> bool {
        let Some((_, word)) = self.list.iter().find(|(token, _)| matches!(token, Token::Unknown)) else {
            return false;
        };
        let moves = self.list.iter().filter(|(token, _)| matches!(token, Token::Move(_))).count();
        let starts_as_moves = match self.list[0].0 {
            Token::Number(_, true) => is_in_game || moves > 0,
            // A title may start with a move, but then it runs on from it.
            Token::Move(_) => is_in_game || self.list[0].1.end < word.start,
            Token::Comment | Token::Close => is_in_game,
            Token::Open | Token::Number(..) => is_in_game && moves > 0,
            _ => false,
        };
        !(starts_as_moves || moves > 1 || resembles_move(&line[word.clone()]))
    }
}

/// The token that `text` starts with, or `None` for something to skip, and its length in bytes.
#[inline]
fn next(text: &str, first: char) -> (Option<Token>, usize) {
    if first == ' ' {
        return (None, 1);
    }
    if let Some((number, length)) = plain_number(text.as_bytes()) {
        return (Some(Token::Number(number, true)), length);
    }
    if let Some((written, length)) = scan(text) {
        // A digit after `h2e2` is a tenth rank or a slip. After Chinese it is the next move's number.
        if !(text[..length].is_ascii() && text[length..].starts_with(|c: char| c.is_ascii_digit())) {
            return (Some(Token::Move(written)), length);
        }
    }
    if is_separator(first) {
        return (None, first.len_utf8());
    }
    let length_of = |rest: &str| text.len() - rest.len();
    match (first, narrow(first)) {
        ('{', _) => {
            return text
                .find('}')
                .map_or((Some(Token::OpenComment), text.len()), |end| (Some(Token::Comment), end + 1));
        }
        (';', _) => return (Some(Token::Comment), text.len()),
        ('$', _) => return (None, length_of(text[1..].trim_start_matches(|c: char| c.is_ascii_digit()))),
        (_, '*') => return (Some(Token::Result(None)), first.len_utf8()),
        (_, ')') => return (Some(Token::Close), first.len_utf8()),
        (_, '(') => {
            let inside = &text[first.len_utf8()..];
            return result(inside)
                .and_then(|(token, rest)| Some((Some(token), length_of(rest.strip_prefix([')', '）'])?))))
                .unwrap_or((Some(Token::Open), first.len_utf8()));
        }
        _ => {}
    }
    if let Some((token, rest)) = number(text).or_else(|| result(text)) {
        return (Some(token), length_of(rest));
    }
    let rest = text[first.len_utf8()..].trim_start_matches(|c: char| {
        !c.is_whitespace() && !matches!(narrow(c), '{' | '(' | ')' | ':' | ',')
    });
    let word = &text[..length_of(rest)];
    let is_label = LABELS.iter().any(|label| after(word, label) == Some(""));
    ((!is_label).then_some(Token::Unknown), word.len())
}

fn is_separator(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, '…' | '、' | '。' | '；' | '\u{feff}' | '\u{200b}' | '\0' | '\u{1a}')
        || matches!(narrow(c), '.' | ',' | ':' | '!' | '?')
}

fn result(text: &str) -> Option<(Token, &str)> {
    let (result, length) = GameResult::scan(text)?;
    let rest = &text[length..];
    (!rest.starts_with(char::is_alphanumeric)).then_some((Token::Result(Some(result)), rest))
}

/// A move number in its usual form, such as `12. `, and its length. This is only a short cut.
fn plain_number(text: &[u8]) -> Option<(u32, usize)> {
    match *text {
        [ones @ b'0'..=b'9', b'.', b' ', ..] => Some(((ones - b'0').into(), 3)),
        [tens @ b'0'..=b'9', ones @ b'0'..=b'9', b'.', b' ', ..] => {
            Some(((10 * (tens - b'0') + (ones - b'0')).into(), 4))
        }
        _ => None,
    }
}

fn number(text: &str) -> Option<(Token, &str)> {
    let rest = text.trim_start_matches(|c| narrow(c).is_ascii_digit());
    let digits = text[..text.len() - rest.len()].chars().filter_map(|c| narrow(c).to_digit(10));
    let number = digits.reduce(|number, digit| number.saturating_mul(10).saturating_add(digit))?;
    let undotted = rest.trim_start_matches(['.', '．', '、']);
    let has_dot = undotted.len() < rest.len();
    // Dates, scores and telephone numbers go on in other ways.
    let is_whole = match undotted.chars().next() {
        Some(c) if has_dot && !narrow(c).is_ascii_digit() => true,
        Some(c) => c.is_whitespace() || scan(undotted).is_some(),
        None => true,
    };
    is_whole.then_some((Token::Number(number, has_dot), undotted))
}
