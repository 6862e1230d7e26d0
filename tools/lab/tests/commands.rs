//! The lab's commands, end to end.

use std::path::Path;
use std::process::Command;

/// What the command printed, or its error.
fn lab(folder: &Path, arguments: &str) -> Result<String, String> {
    let output = Command::new(env!("CARGO_BIN_EXE_lab"))
        .args(arguments.split(' '))
        .current_dir(folder)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

#[test]
fn learn_goes_on_from_the_step_that_it_was_in() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, small) = (folder.path(), "--positions 1500 --nodes 50");
    let learn =
        format!("learn --from classical --generations 1 --width 128 --gate-games 4 --gate-nodes 100 {small}");
    assert!(lab(folder, &learn).unwrap().starts_with("generation 1: 4 games"));

    // As if a kill had come after the second generation's games.
    lab(folder, &format!("selfplay work/fresh.shard --net classical {small}")).unwrap();
    let played = std::fs::read(folder.join("work/fresh.shard")).unwrap();
    assert!(lab(folder, &learn).unwrap().starts_with("generation 2:"));
    assert!(std::fs::read(folder.join("work/shards/000002.shard")).unwrap() == played);

    lab(folder, "train a.nnue work/shards/000001.shard work/shards/000002.shard --width 128").unwrap();
    assert!(chuhe::Net::from_file(folder.join("a.nnue")).is_ok());
}

#[test]
fn learn_promotes_a_winner_and_only_a_winner() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, strong) = (folder.path(), include_bytes!("../../../nets/chuhe.nnue"));
    let learn =
        "learn --from classical --generations 1 --positions 300 --nodes 50 --gate-games 60 --gate-nodes 200";
    std::fs::create_dir(folder.join("work")).unwrap();
    std::fs::write(folder.join("work/candidate.nnue"), strong).unwrap();
    assert!(lab(folder, learn).unwrap().ends_with(": promoted\n"));
    lab(folder, "train work/candidate.nnue work/shards/000001.shard --epochs 0").unwrap();
    assert!(lab(folder, learn).unwrap().ends_with(": not promoted\n"));
    assert!(std::fs::read(folder.join("work/best.nnue")).unwrap() == strong);
}

#[test]
fn a_foreign_net_may_not_make_training_data() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("foreign.nnue"), 0x7af3_2f20_u32.to_le_bytes()).unwrap();
    for command in ["selfplay a.shard", "survey late_move_base=5 --shard a.shard"] {
        assert!(
            lab(folder.path(), &format!("{command} --net foreign.nnue"))
                .unwrap_err()
                .contains("only our own nets")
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
    let tuned = lab(Path::new("."), "tune reduce_base --games 20 --tc 700n --rate 0.5 --threads 1").unwrap();
    let [name, "=", value, "//", "was", first] = tuned.split_whitespace().collect::<Vec<_>>()[..] else {
        panic!("{tuned}")
    };
    assert!(name == "reduce_base" && value.trim_end_matches(',') != first, "{tuned}");
    assert_eq!(lab(Path::new("."), "chances --games 10 --nodes 50").unwrap().matches("Curve {").count(), 6);
}
