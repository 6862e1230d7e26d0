//! Distillation: labels that are the values of other nets of ours, the teachers.
//!
//! A net values a position and its mirror image differently, and that gap is pure noise. So a label is the mean of both.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Result, ensure};
use chuhe::Net;
use chuhe::internals::{Backend, Evaluator, Nnue, setup};
use fastrand::Rng;

use super::epochs::RUN;
use super::model::Model;
use crate::data::Sample;
use crate::openings::detour;
use crate::parallel::side_by_side;

/// A stretch of random moves follows every so many positions, since a search meets far odder ones than a game does.
const PLAYED_A_STRETCH: usize = 3 * RUN;

#[derive(Clone, Debug, PartialEq)]
pub struct Teacher {
    path: PathBuf,
    weight: f32,
}

impl FromStr for Teacher {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (path, weight) = text.rsplit_once('=').unwrap_or((text, "1"));
        let number = weight.parse().ok().filter(|weight: &f32| weight.is_finite());
        Ok(Self {
            path: path.into(),
            weight: number.ok_or(format!("the weight {weight:?} is not a number"))?,
        })
    }
}

/// The samples' positions and random moves off them, with the teachers' values as labels.
pub fn labelled(samples: &[Sample], teachers: &[Teacher], threads: usize) -> Result<Vec<Sample>> {
    let total: f32 = teachers.iter().map(|teacher| teacher.weight).sum();
    ensure!(total > 0.0, "the teachers' weights add up to {total}, and must add up to more than 0");
    // Only our own format reads as a model, so no foreign net can teach.
    let with_share = |Teacher { path, weight }: &Teacher| {
        Ok((Net::from_bytes(&Model::read(path)?.to_net())?, weight / total))
    };
    let nets: Vec<_> = teachers.iter().map(with_share).collect::<Result<_>>()?;
    let size = samples.len().div_ceil(threads).next_multiple_of(PLAYED_A_STRETCH);
    let parts = side_by_side(samples.chunks(size), |part| {
        let mut samples = with_stretches(part);
        relabel(&mut samples, &nets).map(|()| samples)
    });
    Ok(parts.into_iter().collect::<Result<Vec<_>>>()?.concat())
}

fn with_stretches(samples: &[Sample]) -> Vec<Sample> {
    let (mut all, mut rng) = (Vec::new(), Rng::with_seed(1));
    for played in samples.chunks(PLAYED_A_STRETCH) {
        all.extend(played);
        // A shard's positions are not known to be legal.
        let Ok(mut position) = setup(&played[played.len() - 1].position(false)).validate() else { continue };
        for _ in 0..RUN {
            // The search values no position that is in check.
            position = Some(detour(position.clone(), 1, &mut rng))
                .filter(|next| !next.in_check())
                .unwrap_or(position);
            all.push(Sample::new(&position, 0, None));
        }
    }
    all
}

fn relabel(samples: &mut [Sample], nets: &[(Net, f32)]) -> Result<()> {
    // Each image has accumulators of its own, which then change little from one position to the next.
    let evaluators = || -> Result<Vec<_>> {
        nets.iter().map(|(net, share)| Ok((Nnue::new(net.clone(), Backend::best())?, share / 2.0))).collect()
    };
    let mut images = [(false, evaluators()?), (true, evaluators()?)];
    for sample in samples {
        let mut value = 0.0;
        for (mirror, evaluators) in &mut images {
            let position = sample.position(*mirror);
            for (nnue, share) in evaluators {
                nnue.reset(&position);
                value += *share * nnue.evaluate(&position) as f32;
            }
        }
        *sample = sample.without_result();
        sample.centipawns = value.round_ties_even() as i16;
    }
    Ok(())
}
