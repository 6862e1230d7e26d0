//! Tells a text's encoding from its bytes, and decodes it.

use crate::error::Result;

/// The encodings of Chinese Windows.
#[derive(Clone, Copy)]
pub enum Legacy {
    Gb18030,
    Big5,
}

impl Legacy {
    /// Most byte pairs are valid in both, so the one that gives the likelier text wins.
    pub fn of(sample: &[u8]) -> Result<Self> {
        /// Moves, the words of tags, and common surnames.
        const FAMILIAR: &str = "车車马馬炮砲包兵卒相象仕士帅帥将將进進退平前后後一二三四五六七八九\
            红紅黑胜勝负負和棋局赛賽杯盃年月日先方中国國大王李张張刘劉陈陳杨楊黄黃赵趙吴吳林许許吕呂郑鄭";
        let sample = &sample[..sample.len().min(8 << 10)];
        let (mut lead, mut gb, mut big5) = (None, 0, 0);
        for &byte in sample {
            match lead.take() {
                None => lead = Some(byte).filter(|byte| !byte.is_ascii()),
                // The ranges of each encoding's signs and everyday characters.
                Some(lead) => {
                    gb += usize::from(matches!((lead, byte), (0xa1..=0xa3 | 0xb0..=0xf7, 0xa1..)));
                    big5 += usize::from(matches!((lead, byte), (0xa1..=0xc6, 0x40..)));
                }
            }
        }
        for (encoding, score) in [(Self::Gb18030, &mut gb), (Self::Big5, &mut big5)] {
            let mut text = String::new();
            encoding.decode(sample, &mut text)?;
            *score += 2 * text.chars().filter(|&c| !c.is_ascii() && FAMILIAR.contains(c)).count();
        }
        Ok(if big5 > gb { Self::Big5 } else { Self::Gb18030 })
    }

    /// Appends to `text`. A malformed sequence becomes U+FFFD.
    #[cfg(feature = "encodings")]
    pub fn decode(self, bytes: &[u8], text: &mut String) -> Result<()> {
        let encoding = match self {
            Self::Gb18030 => encoding_rs::GB18030,
            Self::Big5 => encoding_rs::BIG5,
        };
        let mut decoder = encoding.new_decoder_without_bom_handling();
        // With room for the worst case, one call decodes it all.
        text.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let _ = decoder.decode_to_string(bytes, text, true);
        Ok(())
    }

    #[cfg(not(feature = "encodings"))]
    pub fn decode(self, bytes: &[u8], text: &mut String) -> Result<()> {
        if !bytes.is_ascii() {
            crate::error::refuse!(InvalidRecord, "GB18030 and Big5 text needs Chuhe's `encodings` feature");
        }
        text.extend(bytes.iter().copied().map(char::from));
        Ok(())
    }
}

/// Whether bytes are UTF-8, but for a little damage.
pub fn is_mostly_utf8(bytes: &[u8]) -> bool {
    if str::from_utf8(bytes).is_ok() {
        return true;
    }
    // Two bytes of GB18030 often pass for UTF-8, but seldom three.
    let (long_chars, faults) = bytes.utf8_chunks().fold((0, 0), |(long_chars, faults), chunk| {
        let found = chunk.valid().chars().filter(|c| c.len_utf8() > 2).count();
        (long_chars + found, faults + usize::from(!chunk.invalid().is_empty()))
    });
    long_chars >= 2 * faults
}

/// Whether bytes are Chinese in UTF-8, which the other encodings all but never pass for.
pub fn is_surely_utf8(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_ok_and(|text| text.chars().all(|c| c.len_utf8() != 2))
}

/// Turns UTF-16 into UTF-8, a piece at a time.
pub struct Utf16 {
    unit: fn([u8; 2]) -> u16,
    /// The bytes of a character that the last piece cut.
    unfinished: Vec<u8>,
}

impl Utf16 {
    /// A decoder, if a text that starts with `head` needs one.
    pub fn detect(head: &[u8]) -> Option<Self> {
        let orders: [fn([u8; 2]) -> u16; 2] = [u16::from_le_bytes, u16::from_be_bytes];
        let units =
            |unit: fn([u8; 2]) -> u16| head.as_chunks().0.iter().take(1024).map(move |&pair| unit(pair));
        let by_mark = orders.into_iter().find(|&unit| units(unit).next() == Some(0xfeff));
        // With no mark, it shows in the zero bytes of ASCII characters, which other encodings never hold.
        let ascii = |unit| units(unit).filter(|unit| matches!(unit, 0x0a | 0x0d | 0x20..0x7f)).count();
        let by_content = orders
            .into_iter()
            .max_by_key(|&unit| ascii(unit))
            .filter(|&unit| ascii(unit) * 32 > units(unit).count() && units(unit).all(|unit| unit != 0));
        by_mark.or(by_content).map(|unit| Self { unit, unfinished: Vec::new() })
    }

    /// Replaces `buffer[from..]` with its UTF-8.
    pub fn transcode(&mut self, buffer: &mut Vec<u8>, from: usize) {
        self.unfinished.extend(buffer.drain(from..));
        let pairs = self.unfinished.as_chunks().0;
        let is_cut = pairs.last().is_some_and(|&pair| matches!((self.unit)(pair), 0xd800..0xdc00));
        let whole = pairs.len() - usize::from(is_cut);
        for c in char::decode_utf16(pairs[..whole].iter().map(|&pair| (self.unit)(pair))) {
            buffer.extend(c.unwrap_or(char::REPLACEMENT_CHARACTER).encode_utf8(&mut [0; 4]).as_bytes());
        }
        self.unfinished.drain(..2 * whole);
    }
}
