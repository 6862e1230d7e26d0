//! Puzzles from games, and the checking of answers.

use std::ops::ControlFlow;

use chuhe::coaching::{PuzzleSet, Theme};
use chuhe::{ErrorKind, Record, RecordReader};

use crate::coach::coach;
use crate::coach_sentences::TWO_CHARIOTS;
use crate::coach_themes::FORK;
use crate::commands::Folder;
use crate::support::{START, game};

/// Black walks into a fork. Red's advisors keep black from having a mate first.
const FORKED: &str =
    "[Red \"甲\"]\n[FEN \"3aka3/9/9/r8/4N4/9/P7P/9/4A4/3K1A3 b\"]\n1... a6b6 2. e5d7 e9e8 3. d7b6 *\n";
/// Only the sacrifice mates before black does.
const SACRIFICE: &str = "3ak4/R3a4/4b4/9/4C4/1R7/9/9/4p2r1/5K3 w";

fn puzzles(text: &str) -> PuzzleSet {
    let record = Record::parse(text.as_bytes()).unwrap();
    coach().effort(2000).puzzles(&record, |_| ControlFlow::Continue(())).unwrap()
}

/// The topic, and the reply.
fn check(fen: &str, solution: &str, played: &str) -> (String, Option<String>) {
    let attempt = coach().check_answer(&game(fen, played), game(fen, solution).moves()).unwrap();
    let topic = attempt.remarks[0].topic.to_string();
    assert_eq!([attempt.is_right, attempt.is_solved()], [topic != "wrong", topic == "solved"]);
    (topic, attempt.reply.map(|reply| reply.to_string()))
}

#[test]
fn a_blunder_leaves_one_puzzle() {
    let [puzzle] = &puzzles(FORKED).puzzles[..] else { panic!("{}", puzzles(FORKED).to_text()) };
    assert_eq!((puzzle.ply, puzzle.theme, puzzle.difficulty, puzzle.was_played), (1, Theme::Fork, 2, true));
    assert_eq!(puzzle.solution, game(FORK, "e5d7 e9e8 d7b6").moves());
    assert!(puzzle.position.to_string().starts_with("3aka3/9/9/1r7/4N4/9/P7P/9/4A4/3K1A3 w"));
    assert_eq!(puzzle.tags, [("Red".into(), "甲".into())]);
}

#[test]
fn a_mate_is_given_in_full_with_its_name() {
    let set = puzzles(SACRIFICE);
    assert_eq!(set.puzzles[0].solution, game(SACRIFICE, "a8e8 d9e8 b4b9").moves());
    assert_eq!(
        set.remarks[0].text,
        "Red to move and mate in 2. Theme: throat-cutting mate. Difficulty: 3 of 5."
    );
}

#[test]
fn many_ways_to_win_or_a_plain_recapture_are_no_puzzle() {
    for text in [TWO_CHARIOTS, "h2e2 h9g7 h0g2", "2bakab2/9/9/p3r3p/4R4/4R4/P7P/9/9/3K5 b moves e6e5"] {
        assert_eq!(puzzles(text), PuzzleSet::default(), "{text}");
    }
}

#[test]
fn an_answer_is_checked_move_by_move() {
    for (played, topic, reply) in [
        ("e5d7", "right", Some("e9e8")),
        ("e5d7 e9e8 d7b6", "solved", None),
        ("e5f7", "wrong", None),
        ("e5d7 e9e8 a3a4", "wrong", None),
        ("e5d7 e9e8 d7b6 e8e9 a3a4", "wrong", None),
    ] {
        assert_eq!(
            check(FORK, "e5d7 e9e8 d7b6", played),
            (topic.into(), reply.map(String::from)),
            "{played}"
        );
    }
}

#[test]
fn any_mate_that_is_as_fast_is_right() {
    let check = |played: &str| check(TWO_CHARIOTS, "a0a8 e9f9 b1b9", played);
    let (topic, reply) = check("b1b8");
    assert_eq!([topic, check(&format!("b1b8 {} a0a9", reply.unwrap())).0], ["right", "solved"]);
    // This mates in 3.
    assert_eq!(check("a0a9").0, "wrong");
}

#[test]
fn a_game_or_a_solution_that_does_not_fit_is_refused() {
    let solution = game(FORK, "e5d7 e9e8 d7b6");
    for (game, solution, cause) in [
        (game(FORK, ""), solution.moves(), "0 plies"),
        (game(FORK, "e5d7 e9e8"), solution.moves(), "2 plies"),
        (game(START, "h2e2"), solution.moves(), "e5d7"),
        (game(FORK, "e5d7"), &[], "no moves"),
    ] {
        let error = coach().check_answer(&game, solution).unwrap_err();
        assert!(error.kind() == ErrorKind::InvalidMove && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn the_command_writes_pgn_that_reads_back_and_json() {
    let folder = Folder::with(&[("in/a.pgn", FORKED.repeat(2).as_bytes()), ("b.fen", SACRIFICE.as_bytes())]);
    let run = |more: &str| folder.run(&format!("puzzles in b.fen --effort 2000 {more}"));
    assert_eq!(run("-o out.pgn --language vi").unwrap(), "found 2 puzzles in 3 games\n");
    let records: Vec<_> = RecordReader::from_bytes(folder.read("out.pgn")).map(Result::unwrap).collect();
    assert_eq!(records[0].game().moves(), puzzles(FORKED).puzzles[0].solution);
    assert_eq!(["Theme", "Difficulty", "Red"].map(|tag| records[0].tag(tag).unwrap()), ["fork", "2", "甲"]);
    let json = run("--json").unwrap();
    assert!(
        json.starts_with("{\"version\":1,") && json.contains(r#""solution":["a8e8","d9e8","b4b9"]"#),
        "{json}"
    );
    for (more, cause) in
        [("-o out.pgn", "exists"), ("-o out.xqf", "--format"), ("-o b.fen --json", "the input")]
    {
        assert!(run(more).unwrap_err().contains(cause), "{more}");
    }
}
