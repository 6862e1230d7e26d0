use chuhe::internals::{Backend, Evaluator, Nnue, format};
use chuhe::{Color, Net};
use clap::Parser;

use super::kernels::Floats;
use super::optimizer::{Moments, Step};
use super::pass::Pass;
use super::trainer::Trainer;
use super::*;
use crate::openings::Openings;

#[derive(Parser)]
struct Defaults {
    #[command(flatten)]
    settings: Settings,
}

#[derive(Parser)]
struct Line {
    #[command(flatten)]
    args: Args,
}

const SHAPE: Shape = Shape { width: 128, ..Shape::SMALL };
const BUILT_IN: &[u8] = include_bytes!("../../../../nets/chuhe.nnue");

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

fn epochs(count: u64, settings: &Settings) -> Epochs<'_> {
    Epochs::new(Model::random(SHAPE, &mut Rng::with_seed(1)), samples(count), Vec::new(), settings, 2)
        .unwrap()
}

/// Runs `lab train` on 200 samples, and returns the file `out`. An `@` stands for the folder.
fn train(folder: &Path, options: &str) -> Result<Vec<u8>> {
    data::write_shard(&folder.join("shard"), &samples(200))?;
    let line = format!("train @out @shard {options}");
    let words = line.split(' ').map(|word| word.replace('@', &format!("{}/", folder.display())));
    command(&Line::try_parse_from(words)?.args, 2)?;
    Ok(std::fs::read(folder.join("out"))?)
}

/// Every weight differs, so that no mix-up of them can go unseen.
fn noisy_model(shape: Shape) -> Model {
    let (mut model, mut rng) = (Model::random(shape, &mut Rng::with_seed(1)), Rng::with_seed(2));
    model.values.iter_mut().for_each(|value| *value += 0.06 * (rng.f32() - 0.5));
    model
}

fn engine_values(file: &[u8]) -> Vec<(chuhe::Position, i32)> {
    let mut nnue = Nnue::new(Net::from_bytes(file).unwrap(), Backend::best()).unwrap();
    let with_value = |position| {
        nnue.reset(&position);
        let value = nnue.evaluate(&position);
        (position, value)
    };
    (0..300).map(|round| Openings::Varied.pick(2, round)).map(with_value).collect()
}

/// The gradient of a model's loss, and its squared errors.
fn learn_on(backend: Backend, model: &Model, batch: Batch<'_>) -> (Floats, f64) {
    let (inputs, mut all) = (&format::inputs(model.shape.king_buckets), Floats::zeros(model.values.len()));
    let gradient = Some(&mut all[..]);
    let loss =
        backend.dispatch(Pass { model, inputs, batch, result_share: 0.0, comparison_weight: 1.0, gradient });
    (all, loss)
}

fn learn_from(model: &Model, samples: &[Sample]) -> (Floats, f64) {
    learn_on(Backend::best(), model, Batch { runs: &[Run { samples, mirror: false }], comparisons: &[] })
}

#[test]
fn the_engine_computes_what_the_trainer_does() {
    let others = format::THREAT_UNIT_COUNTS
        .map(|count| noisy_model(Shape { threat_units: count as u16, ..Shape::SMALL }).to_net());
    for file in others.iter().map(Vec::as_slice).chain([BUILT_IN]) {
        let model = Model::from_net(file).unwrap();
        let trainer =
            Trainer::new(model, None, &Defaults::parse_from(["", "--result-share", "0"]).settings.trainer, 1)
                .unwrap();
        for (position, value) in engine_values(file) {
            let samples = &[Sample::new(&position, value as i16, None)];
            // Two centipawns, in a level position.
            assert!(trainer.loss(samples).sqrt() < 0.0025, "{position}");
        }
    }
}

#[test]
fn a_net_keeps_its_values_and_its_count_through_the_trainer_and_as_it_grows() {
    let mut model = Model { positions: 12345, ..noisy_model(SHAPE) };
    // A weight too large for a byte, as a net of version 2 may have.
    for large in [false, true] {
        model.values[0] += f32::from(large);
        let file = model.to_net();
        let read = Model::from_net(&file).unwrap();
        assert!(read.to_net() == file && read.positions == 12345);
        for shape in [
            Shape { width: 384, ..SHAPE },
            Shape { threat_units: 64, ..SHAPE },
            Shape { width: 256, king_buckets: [1, 0, 2, 3, 4, 5], threat_units: 64 },
        ] {
            let grown = read.grown(shape).unwrap();
            assert!(
                engine_values(&grown.to_net()) == engine_values(&file) && grown.positions == 12345,
                "{shape:?}"
            );
        }
    }
    assert!(model.grown(Shape { king_buckets: [0, 0, 1, 1, 1, 1], ..SHAPE }).is_err());
    assert!(Model::zeros(Shape::SMALL).grown(SHAPE).is_err());
}

#[test]
fn every_back_end_and_count_of_threads_takes_the_same_steps() {
    let stepped = |backend: Backend, threads: usize| {
        let (mut model, mut moments) = (noisy_model(SHAPE), Moments { steps: 999, ..Moments::new(SHAPE) });
        for _ in 0..2 {
            let gradient_of = |samples| {
                let runs = &[Run { samples, mirror: false }];
                learn_on(backend, &model, Batch { runs, comparisons: &[] }).0
            };
            let mut gradients: Vec<_> = samples(42).chunks(42 / threads).map(gradient_of).collect();
            let (model, moments) = (&mut model, &mut moments);
            Step { model, moments, gradients: &mut gradients, rate: 0.001, decay: 0.1 }.take(backend);
            assert!(gradients.iter().all(|gradient| gradient.iter().all(|&slope| slope == 0.0)));
        }
        model.values
    };
    let distance = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f32>();
    let best = stepped(Backend::best(), 1);
    let moved = distance(&best, &noisy_model(SHAPE).values);
    for backend in Backend::available() {
        assert!(distance(&stepped(backend, 1), &best) < 0.01 * moved, "{}", backend.name());
    }
    assert!(distance(&stepped(Backend::best(), 3), &best) < 0.01 * moved);
}

#[test]
fn a_run_teaches_what_its_positions_do_one_by_one() {
    let model = Model::from_net(BUILT_IN).unwrap();
    let (mut position, mut run) = (chuhe::Position::start(), Vec::new());
    // With captures, and a king that changes its bucket and its wing.
    for mv in "h2e2 h9g7 e2e6 g7e6 f0e1 e9e8 e0f0 b7b0 a0b0".split(' ') {
        position = position.play(mv.parse().unwrap()).unwrap();
        run.push(Sample::new(&position, 150, None));
    }
    run.remove(2);
    let mut together = learn_from(&model, &run).0;
    assert!(together.iter().any(|slope| slope.abs() > 0.01));
    for sample in run {
        together
            .iter_mut()
            .zip(learn_from(&model, &[sample]).0.iter())
            .for_each(|(rest, alone)| *rest -= alone);
    }
    assert!(together.iter().all(|rest| rest.abs() < 1e-5));
}

#[test]
fn each_array_gets_the_slope_that_a_small_step_shows() {
    let model = Model::from_net(BUILT_IN).unwrap();
    let sample = [Sample::new(&Openings::Random.pick(1, 1), 400, None)];
    let ((gradient, loss), mut first) = (learn_from(&model, &sample), 0);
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
            learn_from(&moved, &sample).1 as f32
        };
        let ratio = (loss_at(0.004) - loss_at(-0.004)) / 0.008 / gradient[at];
        assert!((ratio / expected - 1.0).abs() < 0.05, "array {index}: {ratio}, not {expected}");
    }
}

#[test]
fn a_comparison_lifts_the_person_s_move_above_its_rivals_whoever_moves_in_the_leaves() {
    let after = |moves: &str| {
        moves.split(' ').fold(chuhe::Position::start(), |at, mv| at.play(mv.parse().unwrap()).unwrap())
    };
    let leaves = ["h2e2 a9a8", "h2e2 b7b0 a0b0", "h2e2 h9g7", "h2e2 a6a5 a3a4"].map(after);
    for chosen in 0..leaves.len() {
        let mut listed: Vec<_> = leaves.iter().map(|leaf| Sample::new(leaf, 0, None)).collect();
        listed.swap(0, chosen);
        let comparisons = &[Comparison { chooser: Color::Black, leaves: listed }];
        let settings = Defaults::parse_from(["", "--rate", "0.01"]).settings.trainer;
        let mut trainer = Trainer::new(noisy_model(SHAPE), None, &settings, 1).unwrap();
        (0..100).for_each(|_| _ = trainer.step(Batch { runs: &[], comparisons }, 1.0));
        let mut nnue = Nnue::new(Net::from_bytes(&trainer.model.to_net()).unwrap(), Backend::best()).unwrap();
        let for_black = |&at: &usize| {
            nnue.reset(&leaves[at]);
            nnue.evaluate(&leaves[at]) * if leaves[at].side_to_move() == Color::Black { 1 } else { -1 }
        };
        assert_eq!((0..leaves.len()).max_by_key(for_black), Some(chosen));
    }
}

#[test]
fn training_lowers_the_loss_on_unseen_positions_and_ends_with_output_weights_that_the_file_holds() {
    let settings = Defaults::parse_from(["", "--epochs", "120", "--rate", "0.01", "--run", "1"]).settings;
    let mut run = epochs(900, &settings);
    let before = run.held_out_loss();
    (0..run.steps).for_each(|_| _ = run.step());
    assert!(run.held_out_loss() < before / 2.0, "{before} -> {}", run.held_out_loss());
    let (model, read) = (&run.trainer.model, Model::from_net(&run.trainer.model.to_net()).unwrap());
    let [trained, stored] = [model, &read].map(|model| SHAPE.split(&model.values));
    assert!(trained.head == stored.head && trained.gate == stored.gate && trained.weights != stored.weights);
}

#[test]
fn a_net_that_is_kept_whole_comes_back_unchanged() {
    let folder = tempfile::tempdir().unwrap();
    let start = Model::random(SHAPE, &mut Rng::with_seed(1)).to_net();
    std::fs::write(folder.path().join("from"), &start).unwrap();
    for (keep, is_unchanged) in [("1", true), ("0.5", false)] {
        let out = train(folder.path(), &format!("--from @from --epochs 9 --rate 0.1 --keep {keep}")).unwrap();
        assert_eq!(out[64..] == start[64..], is_unchanged, "{keep}");
    }
}

#[test]
fn a_resumed_run_ends_exactly_as_an_unbroken_one() {
    let (settings, folder) =
        (Defaults::parse_from(["", "--epochs", "6"]).settings, tempfile::tempdir().unwrap());
    let start = |count| epochs(count, &settings);
    let (path, mut unbroken, mut resumed, mut other) =
        (folder.path().join("checkpoint"), start(200), start(200), start(201));
    (0..3).for_each(|_| _ = unbroken.step());
    unbroken.save(&path).unwrap();
    resumed.resume(Checkpoint::load(&path).unwrap());
    other.resume(Checkpoint::load(&path).unwrap());
    std::fs::copy(&path, folder.path().join("out.checkpoint")).unwrap();
    let refusal = train(folder.path(), "--width 128").unwrap_err();
    assert!(refusal.to_string().contains("other data") && folder.path().join("out.checkpoint").exists());
    assert_eq!((resumed.steps_done(), other.steps_done()), (3, 0));
    (0..3).for_each(|_| _ = (unbroken.step(), resumed.step()));
    assert!(unbroken.trainer.model.values[..] == resumed.trainer.model.values[..]);

    let (file, mut rng) = (std::fs::read(&path).unwrap(), Rng::with_seed(1));
    for _ in 0..5 {
        let (mut damaged, at) = (file.clone(), rng.usize(..file.len()));
        damaged[at] ^= 1;
        for bytes in [&damaged, &file[..at]] {
            std::fs::write(&path, bytes).unwrap();
            assert!(Checkpoint::load(&path).is_err());
        }
    }
}
