// Adam with shared factors, as in `tools/lab/src/train/optimizer.rs`.
#pragma once

#include <cmath>

#include "study.h"

constexpr float BETA_MEAN = 0.9F, BETA_SQUARE = 0.999F, EPSILON_SQUARED = 1e-8F;
constexpr float OWN_STEP_SHARE = 0.3F, PULL_TO_SHARED = 0.5F;
// A sum that overflows a half counts as this.
constexpr float LARGEST_HALF = 65504;

// A job updates the same eight weights in each of an array's buckets, and zeroes their gradients.
struct Update {
    Study study;
    Step step;

    DEVICE void operator()(u32 job) const {
        int array = 0;
        for (; job >= study.plan.parts[array].len / 8; array++) job -= study.plan.parts[array].len / 8;
        const Part& part = study.plan.parts[array];
        u32 stride = part.len / 8, first = study.firsts[array] + job, end = study.firsts[array + 1];
        Floats total{}, sum{};
        for (u32 at = first; at < end; at += stride) {
            total = total + gradient_at(at);
            sum = sum + study.values[at];
        }
        Floats shared = direction(total, first + study.skips[array]);
        float rate = step.rate * part.pace, pull = part.copies > 1 ? rate * PULL_TO_SHARED : 0;
        for (u32 at = first; at < end; at += stride) {
            Floats own = part.copies > 1 ? direction(gradient_at(at), at + study.skips[array + 1]) : Floats{};
            Floats old = study.values[at],
                   values = floats_of([&](int i) {
                       float value = old.at[i] * (1 - rate * part.decay - pull) + sum.at[i] * pull / part.copies -
                                     rate * (shared.at[i] + OWN_STEP_SHARE * own.at[i]);
                       value = fminf(fmaxf(value, -part.limit), part.limit);
                       return step.rounds != 0 && part.grid > 0 ? roundf(value * part.grid) / part.grid : value;
                   });
            study.values[at] = values;
            study.weights[at] = narrowed(values);
            for (u32 replica = 0; replica < REPLICAS; replica++)
                study.gradients[replica * study.firsts[ARRAYS] + at] = {};
        }
    }

    DEVICE Floats gradient_at(u32 at) const {
        Floats total{};
        for (u32 replica = 0; replica < REPLICAS; replica++)
            total = total + widened(study.gradients[replica * study.firsts[ARRAYS] + at]);
        return floats_of(
            [&](int i) { return fminf(fmaxf(total.at[i], -LARGEST_HALF), LARGEST_HALF) / GRADIENT_SCALE; });
    }

    // Takes in a gradient, and returns the direction to step against.
    DEVICE Floats direction(const Floats& gradient, u32 at) const {
        Floats mean = study.means[at], square = study.squares[at];
        for (int i = 0; i < 8; i++) {
            mean.at[i] += (1 - BETA_MEAN) * (gradient.at[i] - mean.at[i]);
            square.at[i] += (1 - BETA_SQUARE) * (gradient.at[i] * gradient.at[i] - square.at[i]);
        }
        study.means[at] = mean;
        study.squares[at] = square;
        return floats_of([&](int i) { return mean.at[i] / sqrtf(square.at[i] + EPSILON_SQUARED); });
    }
};
