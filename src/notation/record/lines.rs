//! A stream of bytes as lines of text, in bounded memory.

use std::collections::VecDeque;
use std::io::Read;

use super::encoding::{Legacy, Utf16, is_mostly_utf8, is_surely_utf8};
use crate::error::{Result, refuse};

/// How much is read at once, and how far ahead the encoding is judged.
pub const CHUNK_BYTES: usize = 64 << 10;
const MAX_LINE_BYTES: usize = 4 << 20;

pub struct Lines<R> {
    source: R,
    has_ended: bool,
    utf16: Option<Utf16>,
    buffer: Vec<u8>,
    /// Where the next line starts in the buffer.
    next: usize,
    /// Whether the rest of a line that was too long is still to come.
    is_skipping: bool,
    /// Both are judged at the first line that needs it: all may be ASCII for a long way.
    is_utf8: Option<bool>,
    legacy: Option<Legacy>,
    /// Lines that were handed back.
    returned: VecDeque<String>,
    line: String,
    /// How much of the line has been consumed, or `None` once all has.
    cursor: Option<usize>,
    number: u64,
}

impl<R: Read> Lines<R> {
    /// `head` is what has already been read from `source`.
    pub fn new(mut head: Vec<u8>, source: R) -> Result<Self> {
        let mut utf16 = Utf16::detect(&head);
        match &mut utf16 {
            Some(utf16) => utf16.transcode(&mut head, 0),
            None if head.iter().take(16).any(|&byte| byte == 0) => {
                refuse!(InvalidRecord, "this is neither text nor XQF")
            }
            None => {}
        }
        Ok(Self {
            source,
            has_ended: false,
            is_utf8: (utf16.is_some() || head.starts_with("\u{feff}".as_bytes())).then_some(true),
            utf16,
            buffer: head,
            next: 0,
            is_skipping: false,
            legacy: None,
            returned: VecDeque::new(),
            line: String::new(),
            cursor: None,
            number: 0,
        })
    }

    /// The number of the current line, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// What is left of the current line, or else the next line.
    pub fn peek(&mut self) -> Result<Option<&str>> {
        if self.cursor.is_none() {
            self.number += 1;
            match self.returned.pop_front() {
                Some(line) => self.line = line,
                None if self.read_line()? => {}
                None => {
                    self.number -= 1;
                    return Ok(None);
                }
            }
        }
        Ok(Some(&self.line[*self.cursor.get_or_insert(0)..]))
    }

    /// Consumes all but the last `bytes` of the current line.
    pub fn leave(&mut self, bytes: usize) {
        self.cursor = (bytes > 0).then(|| self.line.len() - bytes);
    }

    /// Hands back the lines of `text`, which came just before the current one, to be read again.
    pub fn rewind(&mut self, text: &str) {
        let current = self.cursor.take().map(|_| std::mem::take(&mut self.line));
        for line in current.into_iter().chain(text.lines().rev().map(String::from)) {
            self.returned.push_front(line);
            self.number -= 1;
        }
    }

    fn read_line(&mut self) -> Result<bool> {
        let mut length = 0;
        loop {
            let unread = &self.buffer[self.next..];
            let found = unread[length..].iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            length = found.map_or(unread.len(), |found| length + found);
            if length > MAX_LINE_BYTES || (self.is_skipping && found.is_none()) {
                self.next += std::mem::take(&mut length);
                if !std::mem::replace(&mut self.is_skipping, true) {
                    refuse!(TooLarge, "a line of text has a limit of {} MiB", MAX_LINE_BYTES >> 20);
                }
            }
            // The byte after a CR tells whether it is half of a CRLF.
            let is_whole = found.is_some() && self.next + length + 1 < self.buffer.len();
            if !is_whole && !self.has_ended {
                self.fill()?;
                continue;
            }
            if self.next == self.buffer.len() {
                return Ok(false);
            }
            let decoded = (!std::mem::take(&mut self.is_skipping)).then(|| self.decode(length));
            let ending = if self.buffer[self.next + length..].starts_with(b"\r\n") { 2 } else { 1 };
            self.next = (self.next + length + ending).min(self.buffer.len());
            match decoded {
                Some(decoded) => return decoded.map(|()| true),
                None => length = 0,
            }
        }
    }

    fn fill(&mut self) -> Result<()> {
        self.buffer.drain(..std::mem::take(&mut self.next));
        let old = self.buffer.len();
        self.has_ended = true;
        self.has_ended = read_up_to(&mut self.source, CHUNK_BYTES, &mut self.buffer)? < CHUNK_BYTES;
        if let Some(utf16) = &mut self.utf16 {
            utf16.transcode(&mut self.buffer, old);
        }
        Ok(())
    }

    /// Decodes the next `length` bytes. Each line is weighed too, since people join files of both kinds.
    fn decode(&mut self, length: usize) -> Result<()> {
        self.line.clear();
        let is_ascii = self.buffer[self.next..][..length].is_ascii();
        if !is_ascii && self.is_utf8.is_none() && !self.has_ended {
            self.fill()?;
        }
        let (ahead, bytes) = (&self.buffer[self.next..], &self.buffer[self.next..][..length]);
        let is_utf8 = is_ascii
            || match *self.is_utf8.get_or_insert_with(|| is_mostly_utf8(ahead)) {
                true => is_mostly_utf8(bytes),
                false => is_surely_utf8(bytes),
            };
        if is_utf8 {
            self.line.push_str(&String::from_utf8_lossy(bytes));
            return Ok(());
        }
        let legacy = self.legacy.map_or_else(|| Legacy::of(ahead), Ok)?;
        self.legacy.insert(legacy).decode(bytes, &mut self.line)
    }
}

/// Appends `limit` bytes to `buffer`, or fewer if the source ends, and returns how many.
pub fn read_up_to(source: &mut impl Read, limit: usize, buffer: &mut Vec<u8>) -> Result<usize> {
    source.take(limit as u64).read_to_end(buffer).or_else(|cause| refuse!(Io, "cannot read: {cause}"))
}
