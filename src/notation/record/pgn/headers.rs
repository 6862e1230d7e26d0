//! What can stand ahead of a game's moves: tags, or a position.

use crate::board::Position;
use crate::error::{Result, quoted, refuse};
use crate::notation::record::{after, is_name_char};

pub struct Tag<'a> {
    pub name: &'a str,
    /// All that follows the name.
    body: &'a str,
}

impl<'a> Tag<'a> {
    /// The tag that a line starts with, whole or not.
    pub fn at(line: &'a str) -> Option<Self> {
        let inside = line.strip_prefix('[')?.trim_start();
        let (name, body) = inside.split_at(inside.find(|c| !is_name_char(c))?);
        let tag = Self { name, body: body.trim_start() };
        (!name.is_empty() && (tag.body.starts_with(['"', '“']) || tag.is("FEN"))).then_some(tag)
    }

    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// Its value, and the rest of the line. Few programs escape quotes, so only one before `]` ends it.
    pub fn value(&self) -> Result<(String, &'a str)> {
        let Some(text) = self.body.strip_prefix(['"', '“']) else {
            return self
                .body
                .split_once(']')
                .map_or_else(|| self.unclosed(), |(fen, rest)| Ok((fen.into(), rest)));
        };
        let ends_line =
            |rest: &str| rest.strip_prefix("\"]").is_some_and(|tail| tail.trim_start().is_empty());
        let (mut value, mut chars) = (String::new(), text.chars());
        while let Some(c) = chars.next() {
            let rest = chars.as_str();
            match c {
                // A path may end in a backslash, just before the closing quote.
                '\\' if rest.starts_with(['"', '\\']) && !ends_line(rest) => value.extend(chars.next()),
                '"' | '”'
                    if (c == '"' || self.body.starts_with('“')) && rest.trim_start().starts_with(']') =>
                {
                    return Ok((value, &rest.trim_start()[1..]));
                }
                _ => value.push(c),
            }
        }
        self.unclosed()
    }

    fn unclosed<T>(&self) -> Result<T> {
        refuse!(InvalidRecord, "the tag {} is never closed", quoted(self.name))
    }
}

/// The position that a line starts with, as a FEN or as in UCI's `position`, and the rest of the line.
pub fn position_at(line: &str) -> Option<(Result<Position>, &str)> {
    if !line.starts_with(|c: char| c.is_ascii_alphanumeric()) || line.bytes().take(4).any(|byte| byte == b'.')
    {
        return None;
    }
    let line = after(line, "position").map_or(line, str::trim_start);
    if let Some(rest) = after(line, "startpos") {
        return Some((Ok(Position::start()), rest));
    }
    let gaps = [':', '：', ' ', '\t'];
    let labelled = after(line, "fen").filter(|rest| rest.starts_with(gaps));
    let fen = labelled.map_or(line, |rest| rest.trim_start_matches(gaps));
    let board = fen.bytes().take(256).take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'/');
    // A FEN that lacks a few ranks is still a FEN, and gets its own error.
    if board.filter(|&byte| byte == b'/').count() < if labelled.is_some() { 1 } else { 5 } {
        return None;
    }
    let mut rest = fen.trim_start_matches(|c: char| !c.is_whitespace());
    for index in 0..5 {
        let word = rest.trim_start();
        let (word, tail) = word.split_at(word.find(char::is_whitespace).unwrap_or(word.len()));
        let is_side = index == 0 && word.len() == 1;
        if !(is_side || word == "-" || word.bytes().all(|byte| byte.is_ascii_digit())) {
            break;
        }
        rest = tail;
    }
    Some((fen[..fen.len() - rest.len()].parse(), rest))
}
