//! A model, and what it takes to move it one step.

use anyhow::{Result, ensure};
use chuhe::internals::{Backend, Inputs, format};

use super::kernels::Floats;
use super::model::Model;
use super::optimizer::{Moments, Step};
use super::pass::{Batch, Pass, Run};
use crate::data::Sample;
use crate::parallel::side_by_side;

#[derive(clap::Args, Clone, Debug)]
#[group(id = "trainer")]
pub struct Settings {
    /// The learning rate, before its schedule lowers it
    #[arg(long, default_value_t = 0.0005)]
    pub rate: f32,
    /// How many positions each step learns from. Many threads gain from a larger batch
    #[arg(long, default_value_t = 16_384, value_parser = clap::value_parser!(u32).range(64..=1 << 20))]
    pub batch: u32,
    /// The optimiser's weight decay
    #[arg(long, default_value_t = 0.05)]
    pub decay: f32,
    /// The fraction of the training target that is the game's result. The rest is the search's score
    #[arg(long, default_value_t = 0.03, value_parser = crate::arguments::share)]
    pub result_share: f32,
    /// The λ of a second pass of TD(λ), which gives the stored labels a longer view of their games
    #[arg(long, default_value_t = 0.9, value_parser = crate::arguments::share)]
    pub smoothing: f32,
    /// The weight in the loss of one comparison with a human move. A typical position's loss is about 0.015
    #[arg(long, default_value_t = 0.1, value_parser = crate::arguments::share)]
    pub comparison_weight: f32,
}

pub struct Trainer {
    pub model: Model,
    pub moments: Moments,
    settings: Settings,
    inputs: Inputs,
    backend: Backend,
    /// One for each thread.
    gradients: Vec<Floats>,
}

impl Trainer {
    pub fn new(model: Model, moments: Option<Moments>, settings: &Settings, threads: usize) -> Result<Self> {
        let sizes_fit = [settings.rate, settings.decay].iter().all(|size| size.is_finite() && *size >= 0.0);
        ensure!(sizes_fit, "the rate and the decay must be numbers from 0 up");
        Ok(Self {
            moments: moments.unwrap_or_else(|| Moments::new(model.shape)),
            settings: settings.clone(),
            inputs: format::inputs(model.shape.king_buckets),
            backend: Backend::best(),
            gradients: vec![Floats::zeros(model.values.len()); threads],
            model,
        })
    }

    /// Learns from one batch at a share of the full rate, and returns the sum of its squared errors.
    pub fn step(&mut self, batch: Batch<'_>, schedule: f32) -> f64 {
        let Self { model, moments, settings, inputs, backend, gradients } = self;
        let (backend, threads, &mut Settings { result_share, comparison_weight, .. }) =
            (*backend, gradients.len(), &mut *settings);
        let passes = gradients.iter_mut().enumerate().map(|(thread, gradient)| {
            let batch = Batch {
                runs: share(batch.runs, thread, threads),
                comparisons: share(batch.comparisons, thread, threads),
            };
            Pass { model, inputs, batch, result_share, comparison_weight, gradient: Some(gradient) }
        });
        let loss = side_by_side(passes, |pass| backend.dispatch(pass)).into_iter().sum();
        Step { model, moments, gradients, rate: settings.rate * schedule, decay: settings.decay }
            .take(backend);
        loss
    }

    /// The mean of the squared errors.
    pub fn loss(&self, samples: &[Sample]) -> f64 {
        let runs: Vec<_> = samples.chunks(64).map(|samples| Run { samples, mirror: false }).collect();
        let (model, inputs, result_share) = (&self.model, &self.inputs, self.settings.result_share);
        let batch = Batch { runs: &runs, ..Batch::default() };
        let sum = self.backend.dispatch(Pass {
            model,
            inputs,
            batch,
            result_share,
            comparison_weight: 0.0,
            gradient: None,
        });
        sum / samples.len() as f64
    }
}

/// One of `count` nearly equal parts.
pub fn share<T>(all: &[T], index: usize, count: usize) -> &[T] {
    &all[all.len() * index / count..all.len() * (index + 1) / count]
}
