use chuhe::internals::{Backend, Evaluator, Nnue};
use chuhe::{Color, Net};
use clap::Parser;

use super::pass::Walk;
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
    let inputs = own::inputs(model.shape.king_buckets);
    let mut walk = Walk::new(&model, &inputs, None);
    let mut nnue = Nnue::new(Net::built_in().unwrap(), Backend::best()).unwrap();
    for position in (0..300).map(|round| Openings::Varied.pick(2, round)) {
        let logit = walk.forward(&Sample::new(&position, 0, None).position(Color::Red, false)).logit();
        nnue.reset(&position);
        let difference = logit * own::CENTIPAWNS_PER_LOGIT as f32 - nnue.evaluate(&position) as f32;
        assert!(difference.abs() < 2.0, "{position}: {difference}");
    }
}

/// The gradient of a model's loss, and its squared errors. Only the first run is not mirrored.
fn learn_from(model: &Model, runs: &[&[Sample]]) -> (Vec<f32>, f64) {
    let (inputs, mut gradient) = (own::inputs(model.shape.king_buckets), vec![0.0; model.values.len()]);
    let loss =
        Pass { model, inputs: &inputs, runs, result_share: 0.0, gradient: Some(&mut gradient), values: None }
            .run();
    (gradient, loss)
}

#[test]
fn a_run_teaches_what_its_positions_do_one_by_one() {
    let model = Model::from_net(include_bytes!("../../../../nets/chuhe.nnue")).unwrap();
    let (mut position, mut run) = (chuhe::Position::start(), Vec::new());
    // With captures, and a king that changes its bucket and its wing.
    for mv in "h2e2 h9g7 e2e6 g7e6 f0e1 e9e8 e0f0 b7b0 a0b0".split(' ') {
        position = position.play(mv.parse().unwrap()).unwrap();
        run.push(Sample::new(&position, 150, None));
    }
    run.remove(2);
    let mut together = learn_from(&model, &[&run]).0;
    assert!(together.iter().any(|slope| slope.abs() > 0.01));
    for sample in run {
        together.iter_mut().zip(learn_from(&model, &[&[sample]]).0).for_each(|(rest, alone)| *rest -= alone);
    }
    assert!(together.iter().all(|rest| rest.abs() < 1e-5));
}

#[test]
fn each_array_gets_the_slope_that_a_small_step_shows() {
    let model = Model::from_net(include_bytes!("../../../../nets/chuhe.nnue")).unwrap();
    let sample = [Sample::new(&Openings::Random.pick(1, 1), 400, None)];
    let ((gradient, loss), mut first) = (learn_from(&model, &[&sample]), 0);
    let predicted = data::expected_points(400.0) - loss.sqrt() as f32;
    // The gradient is of half the squared error, and the cross-entropy adds a share that depends on the prediction.
    let expected = 2.0 / (1.0 + pass::CROSS_ENTROPY_SHARE / (predicted * (1.0 - predicted)));
    for (index, part) in model.shape.parts().into_iter().enumerate() {
        let places = first..first + part.copies * part.len;
        first = places.end;
        let at = places.max_by(|&a, &b| gradient[a].abs().total_cmp(&gradient[b].abs())).unwrap();
        let loss_at = |step: f32| {
            let mut moved = model.clone();
            moved.values[at] += step;
            learn_from(&moved, &[&sample]).1 as f32
        };
        let ratio = (loss_at(0.004) - loss_at(-0.004)) / 0.008 / gradient[at];
        assert!((ratio / expected - 1.0).abs() < 0.05, "array {index}: {ratio}, not {expected}");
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
