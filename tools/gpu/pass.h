// One warp's way forward and back through one sample, as in `tools/lab/src/train/pass.rs` and `walk.rs`.
//
// Half a warp takes one view, with eight units a lane in each chunk. Red is always to move.
#pragma once

#include <cmath>

#include "nnue.h"
#include "study.h"

constexpr float CENTIPAWNS_PER_LOGIT = 200, TEMPERATURE = 25, CROSS_ENTROPY_SHARE = 0.02F;
constexpr int NO_RESULT = 3;

struct Features {
    ThreatLists lists;
    u16 inputs[2][LANES];
    int piece_count, bucket;
    // The pieces of each code that have been given a lane.
    int seated[CODES];
    // A threat feature adds to both views, so the halves of the warp trade these.
    Eight traded[LANES];
};

PER_WARP Features features;

struct Sums {
    Eight chunks[CHUNKS];
};

struct Output {
    float value, gate;

    DEVICE float factor() const { return fminf(fmaxf(gate, 0), 2); }
    DEVICE float logit() const { return value * factor(); }
};

DEVICE int first_lane(int code) { return 16 * (code & 1) + (0x0bd957f >> 4 * (code / 2) & 15); }

DEVICE void set_up(const Sample& sample, bool is_mirrored) {
    each([](int lane) {
        position.squares[lane] = NOWHERE;
        for (int at = lane; at < SQUARES; at += LANES) position.board[at] = NOBODY;
        if (lane < CODES) features.seated[lane] = 0;
    });
    each([&](int lane) {
        for (int word = 0, before = 0; word < 3; before += count(sample.occupied[word++])) {
            if (bit_at(sample.occupied[word], lane) == 0) continue;
            int number = before + count(sample.occupied[word] & lanes_below(lane)), at = 32 * word + lane;
            int code = sample.pieces[number / 2] >> number % 2 * 4 & 15;
            position.squares[first_lane(code) + post_increment(features.seated[code])] =
                square_at(is_mirrored ? 8 - at % 9 : at % 9, at / 9);
        }
    });
    position.mover = RED;
    fill_bitboards();
}

DEVICE void list_features() {
    u32 living = living_lanes();
    find_attacks();
    list_threats(features.lists, living);
    features.piece_count = count(living);
    features.bucket = output_bucket(living);
    each([&](int lane) {
        if (!(living >> lane & 1)) return;
        for (int color : {RED, BLACK}) {
            features.inputs[color][count(living & lanes_below(lane))] =
                tables.net.inputs[color][palace_place(king_of(color), color)][code_of(lane)][position.squares[lane]];
        }
    });
}

// Where a lane's eights lie in the arrays.
class Places {
  public:
    DEVICE Places(const Study& study, int lane) : study(study), color(color_of(lane)), part(lane & 15) {}

    DEVICE u32 row(Array array, int number) const {
        return study.firsts[array] + number * (study.plan.width / 8) + part;
    }
    DEVICE u32 input(int at) const { return row(WEIGHTS, features.inputs[color][at]); }
    DEVICE u32 output(Array array) const { return row(array, 2 * features.bucket + color); }

    // The lanes of a half take its side's features: the first eight for that side's view, and the rest for the other's.
    DEVICE int threat_count() const { return (part & 7) < eights() ? features.lists.counts[color] : 0; }
    DEVICE u32 threat(int at) const {
        return study.firsts[THREAT_WEIGHTS] + (2 * features.lists.threats[color][at] + part / 8) * eights() + part % 8;
    }

    template <class F> DEVICE void each_chunk(F work) const {
        UNROLL(unroll)
        for (int chunk = 0; chunk < CHUNKS; chunk++) {
            if (128 * chunk < study.plan.width) work(chunk, 16 * chunk);
        }
    }

  private:
    DEVICE int eights() const { return study.plan.threat_units / 8; }

    const Study& study;
    int color, part;
};

DEVICE Floats clipped(const Eight& sums) {
    Floats wide = widened(sums);
    return floats_of([&](int i) { return fminf(fmaxf(wide.at[i], 0), 1); });
}

DEVICE void add_up(const Study& study, Lanes<Sums>& sums) {
    each([&](int lane) {
        Places places(study, lane);
        Eight *chunks = sums[lane].chunks, threats{};
        places.each_chunk([&](int chunk, int at) { chunks[chunk] = study.weights[places.row(BIASES, 0) + at]; });
        UNROLL(unroll 2)
        for (int piece = 0; piece < features.piece_count; piece++) {
            const Eight* row = study.weights + places.input(piece);
            places.each_chunk([&](int chunk, int at) { chunks[chunk] = plus(chunks[chunk], row[at]); });
        }
        UNROLL(unroll 4)
        for (int at = 0; at < places.threat_count(); at++) threats = plus(threats, study.weights[places.threat(at)]);
        features.traded[lane] = threats;
    });
    each([&](int lane) {
        Eight& first = sums[lane].chunks[0];
        if ((lane & 8) == 0) first = plus(first, plus(features.traded[lane], features.traded[lane ^ 24]));
    });
}

DEVICE Output forward(const Study& study, Lanes<Sums>& sums) {
    add_up(study, sums);
    Lanes<Output> shares;
    each([&](int lane) {
        Places places(study, lane);
        auto psqt = [&](int color) {
            return study.values[study.firsts[PSQT] + features.inputs[color][lane]].at[features.bucket];
        };
        Output share{lane < features.piece_count ? (psqt(RED) - psqt(BLACK)) / 2 : 0, 0};
        places.each_chunk([&](int chunk, int at) {
            Floats units = clipped(sums[lane].chunks[chunk]), head = widened(study.weights[places.output(HEAD) + at]),
                   gate = widened(study.weights[places.output(GATE) + at]);
            for (int i = 0; i < 8; i++) {
                share.value += units.at[i] * units.at[i] * head.at[i];
                share.gate += units.at[i] * units.at[i] * gate.at[i];
            }
        });
        shares[lane] = share;
    });
    const Floats* biases = study.values + study.firsts[OUTPUT_BIASES];
    return {reduce_floats([&](int lane) { return shares[lane].value; }) + biases[0].at[features.bucket],
            reduce_floats([&](int lane) { return shares[lane].gate; }) + biases[1].at[features.bucket] + 1};
}

// `slope` is that of the loss by the logit.
DEVICE void backward(const Study& study, Lanes<Sums>& sums, Output output, float slope, Eight* gradient) {
    // A clipped gate learns only on its way back, or it would stay clipped for good.
    bool is_free = slope * output.value > 0 ? output.gate > 0 : output.gate < 2;
    float by_value = GRADIENT_SCALE * slope * output.factor(),
          by_gate = is_free ? GRADIENT_SCALE * slope * output.value : 0;
    auto add_to_bucket = [&](u32 place, float more) {
        add_atomically(gradient[place], narrowed(floats_of([&](int i) { return i == features.bucket ? more : 0; })));
    };
    each([&](int lane) {
        Places places(study, lane);
        // From here on these hold the slopes of the sums.
        Eight* chunks = sums[lane].chunks;
        places.each_chunk([&](int chunk, int at) {
            u32 of_head = places.output(HEAD) + at, of_gate = places.output(GATE) + at;
            Floats units = clipped(chunks[chunk]), head = widened(study.weights[of_head]),
                   gate = widened(study.weights[of_gate]);
            auto squares_by = [&](float by) {
                return narrowed(floats_of([&](int i) { return by * units.at[i] * units.at[i]; }));
            };
            add_atomically(gradient[of_head], squares_by(by_value));
            add_atomically(gradient[of_gate], squares_by(by_gate));
            chunks[chunk] = narrowed(floats_of([&](int i) {
                return units.at[i] < 1 ? 2 * units.at[i] * (by_value * head.at[i] + by_gate * gate.at[i]) : 0;
            }));
            add_atomically(gradient[places.row(BIASES, 0) + at], chunks[chunk]);
        });
        features.traded[lane] = chunks[0];
        UNROLL(unroll 1)
        for (int piece = 0; piece < features.piece_count; piece++) {
            Eight* row = gradient + places.input(piece);
            places.each_chunk([&](int chunk, int at) { add_atomically(row[at], chunks[chunk]); });
        }
        if (lane < features.piece_count) {
            add_to_bucket(study.firsts[PSQT] + features.inputs[RED][lane], by_value / 2);
            add_to_bucket(study.firsts[PSQT] + features.inputs[BLACK][lane], -by_value / 2);
        }
        if (lane < 2) add_to_bucket(study.firsts[OUTPUT_BIASES] + lane, lane == 0 ? by_value : by_gate);
    });
    each([&](int lane) {
        Places places(study, lane);
        Eight slopes = features.traded[(lane & 8) == 0 ? lane : lane ^ 24];
        UNROLL(unroll 1)
        for (int at = 0; at < places.threat_count(); at++) add_atomically(gradient[places.threat(at)], slopes);
    });
}

DEVICE float expected_points(float logit) { return 1 / (1 + expf(-logit)); }

DEVICE float slope_by_label(const Plan& plan, const Sample& sample, float logit) {
    float target = expected_points(sample.centipawns / CENTIPAWNS_PER_LOGIT), predicted = expected_points(logit);
    if (sample.half_points != NO_RESULT) target += plan.result_share * (sample.half_points / 2.0F - target);
    return (predicted - target) * (predicted * (1 - predicted) + CROSS_ENTROPY_SHARE);
}

// The cross-entropy of a softmax over a comparison's leaves, with the first as the answer.
DEVICE float slope_by_rivals(const Study& study, const Sample& leaf, u32 job) {
    const float* logits = study.logits + job / LEAVES * LEAVES;
    float total = reduce_floats([&](int lane) {
        return lane < int(LEAVES) ? expf((logits[lane] - study.logits[job]) * CENTIPAWNS_PER_LOGIT / TEMPERATURE) : 0;
    });
    return study.plan.comparison_weight * leaf.centipawns * (1 / total - float(job % LEAVES == 0));
}

// A step's jobs are its comparisons' leaves and then its samples. A first pass over the leaves finds only their logits.
struct Pass {
    Study study;
    bool is_first;

    DEVICE void operator()(u32 job) const {
        const Plan& plan = study.plan;
        bool is_leaf = job < LEAVES * plan.compared;
        Draw drawn = is_leaf ? draw(study.steps * plan.compared + job / LEAVES, plan.comparisons)
                             : draw(study.steps * plan.batch + job - LEAVES * plan.compared,
                                    study.sample_count - LEAVES * plan.comparisons);
        const Sample& sample =
            study.samples[is_leaf ? LEAVES * drawn.number + job % LEAVES : LEAVES * plan.comparisons + drawn.number];
        if (is_leaf && sample.centipawns == 0) {
            if (is_first) study.logits[job] = -HUGE_VALF;
            return;
        }
        set_up(sample, drawn.is_mirrored);
        list_features();
        Lanes<Sums> sums;
        Output output = forward(study, sums);
        if (is_first) {
            study.logits[job] = sample.centipawns * output.logit();
            return;
        }
        float slope = is_leaf ? slope_by_rivals(study, sample, job) : slope_by_label(plan, sample, output.logit());
        backward(study, sums, output, slope, study.gradients + job % REPLICAS * study.firsts[ARRAYS]);
    }
};
