//! Records for tests, and the files that other programs would save them as.

use chuhe::{Color, GameResult, Position, Record, RecordReader};
use fastrand::Rng;

use crate::support::random_positions;

pub fn record(text: &str) -> Record {
    Record::parse(text.as_bytes()).unwrap_or_else(|error| panic!("{error} in {text}"))
}

pub fn main_line(record: &Record) -> String {
    record.game().moves().iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

/// Each game's main line, or its error.
pub fn outline(bytes: impl Into<Vec<u8>>) -> Vec<String> {
    let games = RecordReader::from_bytes(bytes.into());
    games.map(|game| game.map_or_else(|error| format!("error: {error}"), |game| main_line(&game))).collect()
}

pub fn encoded(text: &str, encoding: &'static encoding_rs::Encoding) -> Vec<u8> {
    let (bytes, _, has_lost) = encoding.encode(text);
    assert!(!has_lost, "{text}");
    bytes.into()
}

pub fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

/// Text that would be markup, if a writer let it be.
pub fn awkward_text(rng: &mut Rng) -> String {
    let pieces = [
        "好棋",
        "\"",
        "\"]",
        "\\",
        "\n",
        "\n[Event \"x\"]\n",
        "[/DhtmlXQ]",
        "[DhtmlXQ_movelist]7747",
        "<script>",
        "&amp;",
        "||",
        "(",
        ")",
        "1-0",
        ";",
        "\n%",
        "\n1. h2e2",
        " ",
        "𠀀",
        "'",
    ];
    format!("a{}z", (0..rng.usize(..5)).map(|_| rng.choice(pieces).unwrap()).collect::<String>())
}

/// A tree of random moves from a random start, with tags and comments.
pub fn random_record(rng: &mut Rng, text: fn(&mut Rng) -> String) -> Record {
    let plies = if rng.bool() { 1 } else { rng.usize(1..100) };
    // Through FEN, which drops the count of checks.
    let mut record = Record::new(random_positions(rng, plies).pop().unwrap().to_string().parse().unwrap());
    for name in ["Event", "Red", "Black"] {
        record.set_tag(name, &text(rng)).unwrap();
    }
    record.set_result(
        rng.choice([GameResult::RedWins, GameResult::BlackWins, GameResult::Draw]).filter(|_| rng.bool()),
    );
    let mut node = Record::ROOT;
    for _ in 0..rng.usize(..60) {
        if rng.u8(..6) == 0 {
            record.set_comment(node, &text(rng)).unwrap();
            node = rng.u32(..=record.move_count());
        }
        if let Some(mv) = rng.choice(record.game_at(node).unwrap().position().legal_moves()) {
            node = record.add_move(node, mv).unwrap();
        }
    }
    record
}

/// The record as XQStudio of that version would save it. `seeds` are the mask and the eight key bytes.
pub fn xqf(record: &Record, version: u8, seeds: [u8; 9]) -> Vec<u8> {
    let [mask, _, _, _, _, sum, for_pieces, for_from, for_to] = seeds;
    let factor = |x: u8| x.wrapping_mul(x).wrapping_mul(54).wrapping_add(221);
    let pieces = if version > 10 { factor(for_pieces).wrapping_mul(for_pieces) } else { 0 };
    let from = factor(for_from).wrapping_mul(pieces);
    let keys = [from.wrapping_add(0x18), factor(for_to).wrapping_mul(from).wrapping_add(0x20)];
    let comment_key = (i32::from(sum) * 256 + i32::from(for_pieces)) % 32000 + 767;

    let mut file = [&b"XQ"[..], &[version, mask, 0, 0, 0, 0], &seeds[1..], &[0; 1008]].concat();
    for (piece, square) in lineup(record.start()).into_iter().enumerate() {
        let slot = if version >= 12 { (piece + 256 - usize::from(pieces) + 31) % 32 } else { piece };
        file[16 + slot] = square.wrapping_add(pieces);
    }
    file[51] = record.result().map_or(0, |result| result as u8 + 1);
    for (name, at) in [("Event", 208), ("Red", 304), ("Black", 320)] {
        let text = encoded(record.tag(name).unwrap_or_default(), encoding_rs::GB18030);
        file[at] = text.len() as u8;
        file[at + 1..][..text.len()].copy_from_slice(&text);
    }
    let mut open = vec![(Record::ROOT, false)];
    while let Some((number, has_sibling)) = open.pop() {
        let node = record.node(number).unwrap();
        let squares = node.mv.map_or([0; 2], |mv| [mv.from(), mv.to()].map(|at| at.file() * 10 + at.rank()));
        let comment = encoded(&node.comment.replace('\n', "\r\n"), encoding_rs::GB18030);
        let flags = [!node.children.is_empty(), has_sibling, !comment.is_empty()].map(u8::from);
        let bits = if version > 10 { [0x80, 0x40, 0x20] } else { [0xf0, 0x0f, 0] };
        let flags = flags.into_iter().zip(bits).map(|(flag, bits)| flag * bits).sum();
        file.extend([squares[0].wrapping_add(keys[0]), squares[1].wrapping_add(keys[1]), flags, 0]);
        if version <= 10 || !comment.is_empty() {
            file.extend((comment.len() as i32 + if version > 10 { comment_key } else { 0 }).to_le_bytes());
            file.extend(comment);
        }
        open.extend(node.children.iter().rev().enumerate().map(|(index, &child)| (child, index > 0)));
    }
    for (index, byte) in file[1024..].iter_mut().enumerate().filter(|_| version > 10) {
        let key = (seeds[5 + index % 4] & mask) | seeds[1 + index % 4];
        *byte = byte.wrapping_add(b"[(C) Copyright Mr. Dong Shiwei.]"[index % 32] & key);
    }
    file
}

fn lineup(position: &Position) -> Vec<u8> {
    use chuhe::PieceKind::*;
    let kinds = [Chariot, Horse, Elephant, Advisor, King, Advisor, Elephant, Horse, Chariot, Cannon, Cannon];
    let mut left: Vec<u8> = (0..90).collect();
    let mut take = |piece| {
        let holds =
            |code: &u8| position.piece_at(chuhe::Square::new(code / 10, code % 10).unwrap()) == Some(piece);
        left.iter().position(holds).map_or(0xff, |index| left.remove(index))
    };
    let side = |color| kinds.into_iter().chain([Pawn; 5]).map(move |kind| chuhe::Piece::new(color, kind));
    side(Color::Red).chain(side(Color::Black)).map(&mut take).collect()
}
