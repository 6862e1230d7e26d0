//! A move in any notation, and a reply of the cloud book, give an error or legal moves.
#![no_main]

use chuhe::{CloudAction, CloudReply, CloudRequest, Game, Position};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let stacked = "3k5/9/P5P2/P5P2/6P2/2B4R1/1C7/1C1A3R1/N8/N1BAK4 w".parse().unwrap();
    for position in [Position::start(), stacked] {
        if let Ok(mv) = position.parse_move(&String::from_utf8_lossy(bytes)) {
            position.play(mv).unwrap();
        }
    }
    for action in [CloudAction::Moves, CloudAction::Best, CloudAction::Score, CloudAction::Line] {
        match CloudRequest::new(Position::start(), action).parse_reply(bytes) {
            Ok(CloudReply::Best(moves) | CloudReply::Table(moves) | CloudReply::Candidates(moves)) => {
                assert!(!moves.is_empty() && moves.iter().all(|&mv| Position::start().play(mv).is_ok()));
            }
            Ok(reply) => {
                let mv = reply.playable_move(&Game::default(), &[]);
                assert!(mv.is_none_or(|mv| Position::start().play(mv).is_ok()));
            }
            Err(error) => assert!(!error.to_string().contains(char::is_control)),
        }
    }
});
