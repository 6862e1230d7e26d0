//! A position for every sentence of the coach, in English and Chinese, and that the other languages have their own.

use std::collections::HashSet;
use std::ops::ControlFlow;

use chuhe::coaching::{Puzzle, Remark};
use chuhe::{Coach, Engine, Language, Record, Topic};

use crate::coach_themes::FORK;
use crate::support::{MATE_IN_ONE, MATED, START};

/// Red has just taken a pawn with a cannon that a horse can take.
const LOOSE_CANNON: &str = "h2e2 h9g7 e2e6";
/// Black's one legal move blocks the check.
const IN_CHECK: &str = "3k5/9/9/9/9/9/9/9/r8/3RK4 b";
const PINNED_HORSE: &str = "4k4/9/4n4/9/9/9/9/4R4/9/3K5 b";
const PAWN_ON_CHARIOT: &str = "2bakab2/9/r8/P8/9/9/9/9/4A4/R2AK4 b";
/// Red mates in 2 by either of two quiet moves, and in 3 by checks.
pub const TWO_CHARIOTS: &str = "4k4/9/9/9/4p4/8p/9/9/1R7/R2K5 w";
const GAME: &str = "1. h2e2 h9g7 2. e2e6 g7e6 3. a0a5";

enum Question {
    Explain,
    Threats,
    Hint,
    Judge(&'static str),
    Solve(Puzzle),
    Review,
    Puzzles,
    /// With this solution.
    Answer(&'static str),
}
use Question::*;

/// In the sentences, `*` stands for what depends on the net.
#[rustfmt::skip]
fn cases() -> Vec<(Topic, &'static str, Question, [&'static str; 2])> {
    let (any, checks) = (Puzzle::new(), Puzzle::new().checks_only(true));
    vec![
        (Topic::Balance, MATE_IN_ONE, Explain,
            ["With no search, red's lead is +* by the net and +* by the classical terms.", "不经搜索，红方的局面分：神经网络为+*，传统评估为+*。"]),
        (Topic::Edge, MATE_IN_ONE, Explain, ["The term \"material\" favours red by *.", "“子力”一项，红方占优*分。"]),
        (Topic::GameOver, MATED, Hint, ["Red wins: black is checkmated.", "黑方被将死，红方胜。"]),
        (Topic::Check, IN_CHECK, Threats, ["Black is in check from the red chariot on d0.", "黑方正被红方肋道车将军。"]),
        (Topic::MateThreat, "4k4/1R7/9/9/4p4/8p/9/9/9/R2K5 b", Threats, ["Red threatens mate in 1: R9+9.", "红方伏有1步杀：车九进九。"]),
        (Topic::MaterialThreat, PAWN_ON_CHARIOT, Threats, ["Red threatens to win a chariot*: P9+1*.", "红方威胁*得一车*：兵九进一*。"]),
        (Topic::Threat, "2bakab2/9/6n2/9/r8/9/1N7/4B4/4A4/2BAK3R w", Threats,
            ["If red passed, its expected score would fall from *% to *%, with black playing *.", "红方若停一着，预期得分将从*%降至*%，黑方可走：*。"]),
        (Topic::NoThreat, "2bak1b2/4a4/9/p8/9/9/8P/9/9/2BAKAB2 w", Threats,
            ["A pass would cost red little: black would play *.", "红方即使停一着也损失不大，黑方会走*。"]),
        (Topic::Hanging, PINNED_HORSE, Threats,
            ["The black horse on e7 is undefended, and the red chariot on e2 attacks it.", "黑方中马无根，正被红方中路车捉住。"]),
        (Topic::Underdefended, PAWN_ON_CHARIOT, Threats,
            ["The black chariot on a7 is defended, but the red pawn on a6 still gains by taking it.", "黑方１路车虽然有根，红方边兵吃它仍可得子。"]),
        (Topic::Pinned, PINNED_HORSE, Threats,
            ["The black horse on e7 is pinned to its king by the red chariot on e2.", "黑方中马要掩护黑将，被红方中路车牵制。"]),
        (Topic::Mates, MATE_IN_ONE, Hint, ["Red has mate in 1: R9+9.", "红方有1步杀：车九进九。"]),
        (Topic::Mates, "3k5/1R7/9/9/9/9/9/9/9/4K4 w moves b8b9 d9d8 b9b8 d8d9 b8b9 d9d8 b9b8", Hint,
            ["Black has a forced win in 1: K4-1.", "黑方有1步必胜：将４退１。"]),
        (Topic::Wins, LOOSE_CANNON, Hint, ["H7+5 wins a cannon*, and scores *% (+*): H7+5*.", "马７进５可*得一炮*，预期得分*%（+*）：马７进５*。"]),
        (Topic::Outlook, IN_CHECK, Hint, ["R1.4 scores 0% (#-1) for black: R1.4 R6+1.", "车１平４，黑方预期得分0%（#-1）：车１平４ 车六进一。"]),
        (Topic::Book, START, Judge("h2e2"), ["C2.5 is a book move.", "炮二平五是谱着。"]),
        (Topic::Opening, GAME, Review, ["The opening is B05, Central cannon against left horse.", "开局：B05 中炮对进左马（其他）。"]),
        (Topic::Forced, IN_CHECK, Judge("a1d1"), ["R1.4 is the only legal move.", "车１平４是唯一合法的着法。"]),
        (Topic::Best, MATE_IN_ONE, Judge("a0a9"), ["R9+9 is the best move.", "车九进九是最佳着法。"]),
        (Topic::Good, MATE_IN_ONE, Judge("a0a1"), ["R9+1 loses little against R9+9.", "车九进一与车九进九相差不大。"]),
        (Topic::Worse, "h2e2 h9g7", Judge("e2e6"),
            ["C5+4 is a blunder: red's expected score falls from *% to *%.", "炮五进四是败着：红方的预期得分从*%降至*%。"]),
        (Topic::AllowsMate, "4k4/1R7/9/9/4p4/r7p/9/9/9/R2K5 b", Judge("a4g4"), ["It gives red mate in 1: R9+9.", "此后红方有1步杀：车九进九。"]),
        (Topic::LosesMaterial, "h2e2 h9g7", Judge("e2e6"),
            ["It lets black win a cannon for a pawn: H7+5.", "此后黑方可用一卒换得一炮：马７进５。"]),
        (Topic::Refutation, LOOSE_CANNON, Judge("b9c7"), ["Red answers it with *.", "红方可应以：*。"]),
        (Topic::MissesMate, "4k4/1R7/9/9/4p4/r8/9/9/9/3K4R w", Judge("i0i4"), ["It misses mate in 1: R1+9.", "错过了1步杀：车一进九。"]),
        (Topic::MissesMaterial, "b2b5 a9a8 a3a4 a8d8 b5d5", Judge("i6i5"),
            ["R4+3 would have won a cannon*: R4+3*.", "改走车４进３可*得一炮*：车４进３*。"]),
        (Topic::Better, "h2e2 h9g7", Judge("e2e6"), ["* was better: *.", "应改走*：*。"]),
        (Topic::Shortest, TWO_CHARIOTS, Solve(checks), ["There is no shorter mate by checks.", "没有更短的连将杀。"]),
        (Topic::MaybeShorter, TWO_CHARIOTS, Solve(any.nodes(150)),
            ["No shorter mate was found, but one is not ruled out.", "未找到更短的杀法，但不能排除。"]),
        (Topic::OtherMates, TWO_CHARIOTS, Solve(any),
            ["The first move is not unique: it also works with R8+7 (in 2).", "首着不唯一，车八进七（2步）也能成杀。"]),
        (Topic::Unique, MATE_IN_ONE, Solve(any), ["No other first move gives mate in 1.", "其他首着都没有1步以内的杀法。"]),
        (Topic::MaybeUnique, MATE_IN_ONE, Solve(checks.within(9).nodes(3)),
            ["No other first move was found to give mate by checks in 9, but one is not ruled out.", "未发现其他首着有9步以内的连将杀，但不能排除。"]),
        (Topic::NoMate, START, Solve(any.within(2)), ["Red has no mate in 2.", "红方没有2步以内的杀法。"]),
        (Topic::NoMateFound, START, Solve(any.within(9).nodes(1000)),
            ["No mate in 9 was found, but one is not ruled out.", "未找到9步以内的杀法，但不能排除。"]),
        (Topic::Accuracy, GAME, Review,
            ["Red's accuracy is *%. Inaccuracies: *, mistakes: 0, blunders: 1.", "红方准确率*%：缓着*步，错着0步，败着1步。"]),
        (Topic::TurningPoint, GAME, Review,
            ["The game turns at 2. C5+4, where red goes from *% to *%.", "转折点：2. 炮五进四，红方的预期得分从*%降至*%。"]),
        (Topic::IllegalMove, GAME, Review,
            ["The review stops where the record has a move that cannot be played: move 3 of red: *a0a5*.", "棋谱第3回合红方的着法不合法，复盘到此为止。"]),
        (Topic::Tactic, "h2e2 h9g7", Judge("e2e6"), ["H7+5 takes the red cannon on e6, which is hanging.", "马７进５吃掉保护不足的红方中炮。"]),
        (Topic::ClassicMate, MATE_IN_ONE, Solve(any), ["R9+9 completes a double-chariot mate.", "最后车九进九，形成“双车错”杀法。"]),
        (Topic::Positional, START, Judge("e0e1"), ["Compared with *, red suffers more from its raised king.", "与*相比，红方将帅升顶的弱点更突出。"]),
        (Topic::Puzzle, FORK, Puzzles,
            ["Red to move and win. Theme: fork. Difficulty: 2 of 5.", "红方先走，取得胜势。主题：捉双。难度：2级（共5级）。"]),
        (Topic::Right, "h2e2", Answer("h2e2 h9g7 h0g2"), ["C2.5 is right. Black answers H8+7.", "炮二平五正确，黑方应以马８进７。"]),
        (Topic::Solved, "h2e2", Answer("h2e2"), ["C2.5 solves the puzzle.", "炮二平五正确，解题成功。"]),
        (Topic::Wrong, "h2e2", Answer("b2e2"), ["C2.5 is not the solution.", "炮二平五不是正解。"]),
    ]
}

fn ask(coach: &Coach, text: &str, question: &Question) -> Vec<Remark> {
    let record = Record::salvage(text.as_bytes()).unwrap();
    let game = record.game();
    match question {
        Explain => coach.explain(game.position()).unwrap().remarks,
        Threats => coach.threats(&game).unwrap().remarks,
        Hint => coach.hints(&game, 1).unwrap().remarks,
        Judge(mv) => coach.judge(&game, mv.parse().unwrap()).unwrap().remarks,
        Solve(puzzle) => coach.solve(&game, *puzzle).unwrap().remarks,
        Review => coach.review(&record, |_| ControlFlow::Continue(())).unwrap().remarks,
        Puzzles => coach.puzzles(&record, |_| ControlFlow::Continue(())).unwrap().remarks,
        Answer(moves) => {
            coach.check_answer(&game, crate::support::game(START, moves).moves()).unwrap().remarks
        }
    }
}

fn fits(text: &str, pattern: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return text == pattern };
    let Some(text) = text.strip_prefix(start) else { return false };
    (0..=text.len()).any(|skipped| text.get(skipped..).is_some_and(|tail| fits(tail, rest)))
}

#[test]
fn every_sentence_is_said_of_its_position() {
    let (cases, mut misses) = (cases(), Vec::new());
    for (index, language) in [Language::English, Language::Chinese].into_iter().enumerate() {
        let coach = Coach::new(&Engine::new().unwrap()).unwrap().language(language).effort(2000);
        for (topic, text, question, sentences) in &cases {
            let remarks = ask(&coach, text, question);
            if !remarks.iter().any(|remark| remark.topic == *topic && fits(&remark.text, sentences[index])) {
                misses
                    .push((sentences[index], Vec::from_iter(remarks.into_iter().map(|remark| remark.text))));
            }
        }
    }
    assert!(misses.is_empty(), "{misses:#?}");
    assert_eq!(cases.iter().map(|case| case.0).collect::<HashSet<_>>(), Topic::ALL.iter().copied().collect());
}

#[test]
fn every_sentence_keeps_to_its_script() {
    let coach = |language| Coach::new(&Engine::new().unwrap()).unwrap().language(language).effort(1000);
    let [traditional, vietnamese] = [Language::TraditionalChinese, Language::Vietnamese].map(coach);
    for (_, text, question, _) in cases() {
        for Remark { text, .. } in ask(&traditional, text, &question) {
            assert!(
                !encoding_rs::BIG5.encode(&text).2 && !text.contains('后') && text.ends_with('。'),
                "{text}"
            );
        }
        for Remark { text, .. } in ask(&vietnamese, text, &question) {
            assert!(!text.is_ascii() && text.chars().all(|c| c < '\u{2000}'), "{text}");
        }
    }
}

#[test]
fn the_manual_lists_every_topic() {
    for topic in Topic::ALL {
        assert!(include_str!("../../docs/coach.md").contains(&format!("`{topic}`")), "{topic}");
    }
}

#[test]
fn every_classical_term_has_a_label() {
    for language in [Language::Chinese, Language::TraditionalChinese, Language::Vietnamese] {
        let coach = Coach::new(&Engine::new().unwrap()).unwrap().language(language);
        let terms = coach.explain(&chuhe::Position::start()).unwrap().terms;
        assert!(!terms.is_empty() && terms.iter().all(|term| !term.label.is_ascii()), "{terms:?}");
    }
}
