//! Requests and replies. Nothing here opens a socket.

use chuhe::{CloudAction, CloudMetric, CloudReply, CloudRequest, Color, ErrorKind, Game, Move, Position};
use fastrand::Rng;

use crate::support::{START, game, mangled};

const MOVES: &str =
    "move:c3c4,score:1,rank:2,note:! (44-02),winrate:50.08|move:h2e2,score:-3,rank:1|move:a0a1,score:??";

fn moves(text: &str) -> Vec<Move> {
    text.split(' ').map(|mv| mv.parse().unwrap()).collect()
}

fn parse(action: CloudAction, body: impl AsRef<[u8]>) -> Result<CloudReply, chuhe::Error> {
    CloudRequest::new(Position::start(), action).parse_reply(body.as_ref())
}

#[test]
fn a_request_is_url_encoded_and_asks_not_to_learn() {
    let position: Position = "3k5/9/9/9/9/9/9/9/9/R3K4 w - - 7 30".parse().unwrap();
    let board = "board=3k5%2F9%2F9%2F9%2F9%2F9%2F9%2F9%2F9%2FR3K4%20w";
    let request = |action| CloudRequest::new(position.clone(), action);
    assert_eq!(
        request(CloudAction::Line).url("http://x/db.php"),
        format!("http://x/db.php?action=querypv&{board}&learn=0")
    );
    let full = request(CloudAction::Moves)
        .ban(&moves("a0a2 a0a1 i9i8"))
        .show_all(true)
        .metric(CloudMetric::Conversion);
    assert_eq!(
        full.learn(true).url("http://x/?token=1#top"),
        format!(
            "http://x/?token=1&action=queryall&{board}&ban=move%3Aa0a1%7Cmove%3Aa0a2&showall=1&egtbmetric=dtc&learn=1"
        )
    );
}

#[test]
fn every_reply_is_read() {
    use CloudAction::{Best, Line, Moves, Score};
    for (action, body, reply) in [
        (Best, "move:h2e2", CloudReply::Best(moves("h2e2"))),
        (Best, "egtb:h2e2", CloudReply::Table(moves("h2e2"))),
        (Best, "search:h2e2|search:c3c4", CloudReply::Candidates(moves("h2e2 c3c4"))),
        (Best, "nobestmove", CloudReply::NoBestMove),
        (Score, "eval:-29990", CloudReply::Score(-29990)),
        (Moves, "unknown", CloudReply::Unknown),
        (Line, "invalid board", CloudReply::InvalidBoard),
        (Score, "checkmate", CloudReply::Checkmate),
        (Best, "stalemate", CloudReply::Stalemate),
    ] {
        for ending in ["", "\0", "\r\n", "\n\0"] {
            assert_eq!(parse(action, format!("{body}{ending}")).as_ref(), Ok(&reply));
        }
    }
    let Ok(CloudReply::Line { score: 5, depth: 2, moves: line, .. }) =
        parse(Line, "score:5,depth:2,pv:h2e2|h9g7")
    else {
        panic!()
    };
    assert_eq!(line, moves("h2e2 h9g7"));
    let Ok(CloudReply::Moves(list)) = parse(Moves, MOVES) else { panic!() };
    let figures: Vec<_> =
        list.iter().map(|m| (m.score, m.rank, m.win_rate, m.note.as_str(), m.ending)).collect();
    assert_eq!(
        figures,
        [
            (Some(1), Some(2), Some(50.08), "! (44-02)", None),
            (Some(-3), Some(1), None, "", None),
            (None, None, None, "", None)
        ]
    );
}

#[test]
fn a_note_gives_the_tables_verdict() {
    for (note, verdict) in [
        ("! (W-M-0012)", (Some(Color::Red), CloudMetric::Mate, 12)),
        ("? (L-00-007)\u{1b}[2J", (Some(Color::Black), CloudMetric::Conversion, 7)),
        ("(D-M-0000)", (None, CloudMetric::Mate, 0)),
    ] {
        let Ok(CloudReply::Moves(list)) = parse(CloudAction::Moves, format!("move:h2e2,note:{note}")) else {
            panic!()
        };
        assert_eq!(
            list[0].ending.map(|ending| (ending.winner, ending.metric, ending.distance)),
            Some(verdict)
        );
        assert!(!list[0].note.contains(char::is_control));
    }
}

#[test]
fn a_wrong_reply_is_an_error_that_quotes_it() {
    for (action, body, cause) in [
        (CloudAction::Moves, "", "no field \"move\""),
        (CloudAction::Moves, "<html>Too many requests</html>", "Too many requests"),
        (CloudAction::Moves, "move:h2e2,score:many", "\"many\" is not a number"),
        (CloudAction::Moves, "move:h2e2|move:h2", "\"h2\" is not a move"),
        (CloudAction::Best, "move:a0a5", "a0a5 is illegal"),
        (CloudAction::Best, "eval:3", "names no move"),
        (CloudAction::Score, "eval:99999999999", "not a number in range"),
        (CloudAction::Line, "score:1,depth:2,pv:h2e2|h2e2", "h2e2 is illegal"),
    ] {
        let error = parse(action, body).unwrap_err();
        assert!(error.kind() == ErrorKind::CloudFailed && error.to_string().contains(cause), "{error}");
    }
    assert_eq!(parse(CloudAction::Moves, [b' '; 65537]).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn the_move_to_play_is_the_best_that_is_allowed() {
    let choose = |action, body, banned: &[Move]| {
        parse(action, body).unwrap().playable_move(&Game::default(), banned).map(|mv| mv.to_string())
    };
    assert_eq!(choose(CloudAction::Moves, MOVES, &[]).unwrap(), "c3c4");
    assert_eq!(choose(CloudAction::Moves, MOVES, &moves("c3c4")).unwrap(), "h2e2");
    assert_eq!(choose(CloudAction::Moves, MOVES, &moves("c3c4 h2e2")), None);
    assert_eq!(
        choose(CloudAction::Moves, "move:c3c4,score:1,rank:2|move:b2b9,score:-400,rank:0", &moves("c3c4")),
        None
    );
    assert_eq!(choose(CloudAction::Best, "search:h2e2", &[]), None);
    assert_eq!(parse(CloudAction::Best, "move:h2e2").unwrap().playable_move(&game(START, "c3c4"), &[]), None);

    let checking = game("3k5/1R7/9/9/9/9/9/9/9/4K4 w", "b8b9 d9d8 b9b8 d8d9 b8b9 d9d8");
    let reply =
        CloudRequest::new(checking.position().clone(), CloudAction::Best).parse_reply(b"egtb:b9b8|egtb:b9a9");
    assert_eq!(reply.unwrap().playable_move(&checking, &[]), "b9a9".parse().ok());
}

#[test]
fn mangled_replies_are_refused_or_hold_legal_moves() {
    let (mut rng, mut accepted) = (Rng::with_seed(1), 0);
    let samples = [
        (CloudAction::Moves, MOVES),
        (CloudAction::Best, "egtb:h2e2"),
        (CloudAction::Line, "score:5,depth:2,pv:h2e2|h9g7"),
    ];
    for (action, body) in samples.repeat(3000) {
        if let Ok(reply) = parse(action, mangled(&mut rng, body.as_bytes(), b"|,:()-?.ah019\0\xff")) {
            accepted += 1;
            if let CloudReply::Best(moves) | CloudReply::Table(moves) | CloudReply::Line { moves, .. } = reply
            {
                assert!(moves.first().is_none_or(|&mv| Position::start().play(mv).is_ok()));
            }
        }
    }
    assert!((500..8000).contains(&accepted), "{accepted}");
}
