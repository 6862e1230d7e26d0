use chuhe::internals::{Backend, Evaluator, Nnue};
use chuhe::{Color, Net};
use clap::Parser;

use super::pass::{Active, forward};
use super::*;
use crate::openings::Openings;

#[derive(Parser)]
struct Defaults {
    #[command(flatten)]
    settings: Settings,
}

const SHAPE: Shape = Shape { width: 128, king_buckets: [1, 0, 2, 2, 2, 2] };

/// Labelled by whether the mover's king is at home, which any net can learn.
fn samples(count: u64) -> Vec<Sample> {
    let label = |position: chuhe::Position| {
        let home = if position.side_to_move() == Color::Red { "e0" } else { "e9" };
        Sample::new(
            &position,
            if position.piece_at(home.parse().unwrap()).is_some() { 100 } else { -300 },
            None,
        )
    };
    (0..count).map(|round| label(Openings::Varied.pick(1, round))).collect()
}

#[test]
fn the_engine_computes_what_the_trainer_does() {
    let file = include_bytes!("../../../../nets/chuhe.nnue");
    let model = Model::from_net(file).unwrap();
    assert!(model.to_net() == file);
    let (inputs, arrays) = (own::inputs(model.shape.king_buckets), model.shape.split(&model.values));
    let mut nnue = Nnue::new(Net::built_in().unwrap(), Backend::best()).unwrap();
    for position in (0..300).map(|round| Openings::Varied.pick(2, round)) {
        let active = Active::of(&Sample::new(&position, 0, None), &inputs, false);
        let logit = forward(&arrays, &active, &mut vec![[0.0; 64]; model.shape.width() / 32]);
        nnue.reset(&position);
        let difference = logit * own::CENTIPAWNS_PER_LOGIT as f32 - nnue.evaluate(&position) as f32;
        assert!(difference.abs() < 2.0, "{position}: {difference}");
    }
}

#[test]
fn training_lowers_the_loss_on_unseen_positions() {
    let settings = Defaults::parse_from(["", "--epochs", "120", "--rate", "0.01"]).settings;
    let mut run = Run::new(Model::random(SHAPE, &mut Rng::with_seed(1)), samples(900), &settings, 2).unwrap();
    let before = run.held_out_loss();
    (0..run.steps).for_each(|_| _ = run.step());
    assert!(run.held_out_loss() < before / 2.0, "{before} -> {}", run.held_out_loss());
}

#[test]
fn a_net_that_is_kept_whole_comes_back_unchanged() {
    let folder = tempfile::tempdir().unwrap();
    let (from, out) = (folder.path().join("from"), folder.path().join("out"));
    let start = Model::random(SHAPE, &mut Rng::with_seed(1)).to_net();
    std::fs::write(&from, &start).unwrap();
    for (keep, is_unchanged) in [("1", true), ("0.5", false)] {
        let settings = Defaults::parse_from(["", "--epochs", "9", "--rate", "0.1", "--keep", keep]).settings;
        train(samples(200), Some(&from), &out, &settings, 1).unwrap();
        assert_eq!(std::fs::read(&out).unwrap() == start, is_unchanged, "{keep}");
    }
}

#[test]
fn a_resumed_run_ends_exactly_as_an_unbroken_one() {
    let (settings, folder) =
        (Defaults::parse_from(["", "--epochs", "6"]).settings, tempfile::tempdir().unwrap());
    let start =
        |count| Run::new(Model::random(SHAPE, &mut Rng::with_seed(1)), samples(count), &settings, 2).unwrap();
    let (path, mut unbroken, mut resumed, mut other) =
        (folder.path().join("checkpoint"), start(200), start(200), start(201));
    (0..3).for_each(|_| _ = unbroken.step());
    unbroken.state.save(&path).unwrap();
    resumed.resume(State::load(&path).unwrap());
    other.resume(State::load(&path).unwrap());
    assert_eq!((resumed.state.steps_done, other.state.steps_done), (3, 0));
    (0..3).for_each(|_| _ = (unbroken.step(), resumed.step()));
    assert!(unbroken.state.model.values == resumed.state.model.values);

    let (file, mut rng) = (std::fs::read(&path).unwrap(), Rng::with_seed(1));
    for _ in 0..5 {
        let (mut damaged, at) = (file.clone(), rng.usize(..file.len()));
        damaged[at] ^= 1;
        for bytes in [&damaged, &file[..at]] {
            std::fs::write(&path, bytes).unwrap();
            assert!(State::load(&path).is_err());
        }
    }
}
