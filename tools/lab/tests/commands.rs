//! The lab's commands, end to end.

mod common;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use common::{lab, positions_of};

const LEARN: &str = "learn --match-games 4 --match-nodes 100 --threads 2";

#[test]
fn learn_goes_on_from_its_folder_or_from_a_net_alone_and_shows_its_curve() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, best) = (folder.path(), folder.path().join("work/best.nnue"));
    std::fs::write(folder.join("games.txt"), "1-0 | C55 | h2e2 h9g7\n").unwrap();
    assert!(lab(folder, "curve").unwrap_err().contains("no match"));
    for (until, shape) in [(1000, "--width 128"), (2000, "--games games.txt"), (3000, "--width 256")] {
        let before = if best.exists() { positions_of(&best) } else { 0 };
        lab(folder, &format!("{LEARN} --from classical --nodes 30 --until {} {shape}", before + until))
            .unwrap();
        assert!(positions_of(&best) >= before + until);
    }
    assert_eq!(lab(folder, "curve").unwrap().matches("4 games").count(), 3);

    // On a new machine there is only the net.
    let elsewhere = format!("{LEARN} --dir new --from work/best.nnue --until");
    lab(folder, &format!("{elsewhere} {}", positions_of(&best))).unwrap();
    assert!(std::fs::read(folder.join("new/best.nnue")).unwrap() == std::fs::read(&best).unwrap());
    lab(folder, &format!("{elsewhere} {}", positions_of(&best) + 500)).unwrap();
    assert!(positions_of(&folder.join("new/best.nnue")) >= positions_of(&best) + 500);
}

#[test]
fn learn_has_its_folder_to_itself_takes_in_shards_and_outlives_a_kill() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, shards) = (folder.path(), folder.path().join("work/shards"));
    let learn = format!("{LEARN} --from classical --width 128 --nodes 30");
    let mut command = Command::new(env!("CARGO_BIN_EXE_lab"));
    let mut first =
        command.args(learn.split(' ')).current_dir(folder).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = String::new();
    BufReader::new(first.stderr.as_mut().unwrap()).read_line(&mut said).unwrap();
    let second = lab(folder, &format!("{learn} --until 1"));
    first.kill().and_then(|()| first.wait()).unwrap();
    assert!(second.unwrap_err().contains("another learn"), "{said}");

    lab(folder, "selfplay work/shards/b.shard --positions 20000 --nodes 20").unwrap();
    std::fs::write(shards.join("a.shard"), &std::fs::read(shards.join("b.shard")).unwrap()[..999]).unwrap();
    lab(folder, &format!("{learn} --until 1000")).unwrap();
    assert!(shards.join("a.shard").exists() && !shards.join("b.shard").exists());
    // Its own games were far fewer than a batch.
    assert!(positions_of(&folder.join("work/best.nnue")) > 5000);

    lab(folder, "train a.nnue work/shards/taken/b.shard --from work/learn.checkpoint").unwrap();
    assert!(chuhe::Net::from_file(folder.join("a.nnue")).is_ok());
}

#[test]
fn a_blend_lies_between_its_nets_and_tempo_lowers_the_mover_s_value() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join("a"), include_bytes!("../../../nets/chuhe.nnue")).unwrap();
    let value = |arguments: &str| {
        lab(folder, &format!("blend {arguments}")).unwrap();
        let engine = chuhe::Engine::new().unwrap();
        engine.set_net(chuhe::Net::from_file(folder.join(&arguments[..1])).unwrap()).unwrap();
        engine.evaluate(&chuhe::Position::start()).unwrap()
    };
    let [whole, lowered, between] = ["b a a", "c a a --tempo 100", "d a c --keep 0.25"].map(value);
    let gap = whole - lowered;
    assert!(gap > 40 && (whole - between - gap / 4).abs() <= 1, "{whole}, {lowered}, {between}");
}

#[test]
fn a_policy_learns_the_moves_of_its_games() {
    let folder = tempfile::tempdir().unwrap();
    // Each move is its own mirror image. Any other would tie with its image in the symmetric start.
    std::fs::write(folder.path().join("games.txt"), "1-0 | A00 | e3e4 e9e8 e0e1 e8e7\n".repeat(200)).unwrap();
    // The search starts from the same few positions, so many of its moves would outvote the games' own.
    let said = lab(folder.path(), "policy games.txt a.policy --searched 100 --threads 1").unwrap();
    assert!(said.contains("people's 80 held-back quiet moves, it puts 100.0% first"), "{said}");
    let (made, built_in) = (
        std::fs::read(folder.path().join("a.policy")).unwrap(),
        include_bytes!("../../../nets/chuhe.policy"),
    );
    assert_eq!((made.len(), &made[..12]), (built_in.len(), &built_in[..12]));
}

/// With a margin below zero, futility pruning ruins the search.
const RUIN: &str = "futility_base=-3000";

fn surveyed_elo(arguments: &str) -> i32 {
    let said = lab(Path::new("."), &format!("survey {arguments} --tc 300n --games 60 --share 1")).unwrap();
    said.split_whitespace().nth_back(3).unwrap().parse().unwrap()
}

#[test]
fn a_survey_measures_its_changes_from_the_base() {
    assert!(surveyed_elo(&format!("{RUIN} --base futility_max_depth=8")) < -150);
    assert_eq!(surveyed_elo(&format!("{RUIN} --base futility_max_depth=0")), 0);
}

#[test]
fn a_survey_gives_the_change_after_a_slash_to_the_opponent() {
    assert!(surveyed_elo(&format!("futility_max_depth=8/{RUIN}")) > 150);
    assert_eq!(surveyed_elo(&format!("{RUIN}/{RUIN}")), 0);
}

#[test]
fn endings_are_made_from_games_for_a_match_to_start_from() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join("games.txt"), "1-0 | C55 | h2e2 h9g7\n").unwrap();
    lab(folder, "endings games.txt endings.txt --count 20").unwrap();
    let endings = std::fs::read_to_string(folder.join("endings.txt")).unwrap();
    let forces = Vec::from_iter(endings.lines().map(|fen| chuhe::internals::force(&fen.parse().unwrap())));
    assert!(forces.len() == 20 && forces.iter().all(|force| (2..=10).contains(force)), "{endings}");
    assert!(lab(folder, "match tc=50n tc=50n --games 2 --openings endings.txt").unwrap().contains("2 games"));

    std::fs::write(folder.join("rout.pgn"), "[FEN \"3k5/9/9/9/9/9/9/9/9/R3K4 w\"]\n1. a0a1").unwrap();
    assert!(lab(folder, "endings rout.pgn none.txt").unwrap_err().contains("too few endings"));
}

#[test]
fn games_lost_on_time_count_for_no_change() {
    for command in ["survey lmp_base=5", "tune lmp_base"] {
        let said = lab(Path::new("."), &format!("{command} --tc 0.000001 --games 4")).unwrap_err();
        assert!(said.contains("every pair had a game lost on time"), "{said}");
    }
}

#[test]
fn no_command_replaces_a_file_without_force() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, mine) = (folder.path(), folder.path().join("mine"));
    std::fs::write(&mine, "mine").unwrap();
    for command in [
        "selfplay mine --positions 9",
        "train mine a.shard",
        "blend mine a b",
        "match tc=9n tc=9n --games 2 --log mine",
        "survey lmp_base=5 --games 2 --shard mine",
        "tune --games 2 --shard mine",
        "policy games.txt mine",
        "endings games.txt mine",
        "chances --games 2 --shard mine",
        "rate tc=9n tc=9n --games 2 --pgn mine",
        "torus match tc=9n tc=9n --games 2 --log mine",
    ] {
        let error = lab(folder, command).unwrap_err();
        assert!(error.contains("mine exists"), "{command}: {error}");
    }
    assert_eq!(std::fs::read(&mine).unwrap(), b"mine");
    lab(folder, "selfplay mine --positions 9 --nodes 20 --force").unwrap();
    assert!(std::fs::read(&mine).unwrap().starts_with(b"CHUHEDAT"));
}

#[test]
fn a_foreign_net_may_not_make_training_data() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("foreign.nnue"), 0x7af3_2f20_u32.to_le_bytes()).unwrap();
    for command in ["selfplay a.shard --net", "survey lmp_base=5 --shard a.shard --net", "learn --from"] {
        assert!(
            lab(folder.path(), &format!("{command} foreign.nnue")).unwrap_err().contains("only our own nets")
        );
    }
}

#[test]
fn a_match_finds_the_stronger_player() {
    let output = lab(Path::new("."), "match tc=2000n tc=20n,net=classical --games 400 --sprt 0 50").unwrap();
    assert!(output.contains("SPRT passed") && !output.contains("400 games"), "{output}");
}

#[test]
fn a_bad_player_is_refused_by_name() {
    for (player, cause) in [
        ("net=classical", "needs tc"),
        ("tc=fast", "neither a clock"),
        ("tc=-1+0", "neither a clock"),
        ("tc=9n,param.luck=1", "no parameter"),
        ("tc=9n,protocol=ucci", "need a cmd"),
        ("tc=9n,option.Hsah=1", "unknown option"),
        ("tc=9n,cmd=no-such-engine", "cannot start"),
    ] {
        let error = lab(Path::new("."), &format!("match tc=9n {player}")).unwrap_err();
        assert!(error.contains(cause), "{player}: {error}");
    }
}

#[cfg(unix)]
#[test]
fn a_program_forfeits_by_an_illegal_move_a_crash_or_its_clock() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let script = "#!/bin/sh\nwhile read -r word first rest; do case $word in\n\
                  uci|ucci) echo ${word}ok;; isready) echo readyok;; setoption) [ \"$first\" = newgame ] || fault=\"$first $rest\";;\n\
                  go) case $fault in *illegal) echo bestmove e4e4;; *crash) exit 1;; *slow) sleep 0.1; echo bestmove e0e1;; esac;;\n\
                  esac; done\n";
    std::fs::write(folder.path().join("mock"), script).unwrap();
    std::fs::set_permissions(folder.path().join("mock"), PermissionsExt::from_mode(0o755)).unwrap();
    std::fs::write(folder.path().join("start.fen"), chuhe::Position::start().to_string()).unwrap();
    for (protocol, fault, ending) in
        [("uci", "illegal", "e4e4 is illegal"), ("ucci", "crash", "exited"), ("uci", "slow", "lost on time")]
    {
        let mock = format!("tc=0.01,cmd=./mock,protocol={protocol},option.fault={fault}");
        let output =
            lab(folder.path(), &format!("match tc=100n {mock} --games 2 --openings start.fen")).unwrap();
        assert!(output.contains(ending) && output.contains("+2 =0 -0"), "{output}");
    }
}

#[test]
fn a_round_robin_ranks_its_players_and_writes_games_that_read_back() {
    let folder = tempfile::tempdir().unwrap();
    let players = "tc=999n,option.Level=10 tc=999n,option.Level=1 tc=999n,option.Level=20";
    let table = lab(folder.path(), &format!("rate {players} --games 10 --pgn games.pgn")).unwrap();
    assert!(table.contains("| option.Level=1 | -") && table.contains("| option.Level=20 | +"), "{table}");
    let games = chuhe::RecordReader::from_file(folder.path().join("games.pgn")).unwrap().map(Result::unwrap);
    let is_whole = |game: &chuhe::Record| {
        game.result().is_some() && game.tag("Red") != game.tag("Black") && game.move_count() > 0
    };
    assert_eq!(games.filter(is_whole).count(), 30);
}

#[test]
fn the_tuner_and_the_fit_of_chances_print_source_lines() {
    let tuned = lab(Path::new("."), "tune lmr_base --games 20 --tc 700n --rate 0.5 --threads 1").unwrap();
    let [name, "=", value, "//", "was", first] = tuned.split_whitespace().collect::<Vec<_>>()[..] else {
        panic!("{tuned}")
    };
    assert!(name == "lmr_base" && value.trim_end_matches(',') != first, "{tuned}");
    assert_eq!(
        lab(Path::new("."), "chances --games 10 --nodes 50").unwrap().matches("WdlModel {").count(),
        6
    );
}
