// What the trainer keeps on the GPU, and the order in which it meets its samples.
#pragma once

#include "eight.h"

// The warps add to so many gradients by turns, since nearly every sample adds to the same few rows.
constexpr u32 REPLICAS = 4;
// Small slopes would be lost in a half.
constexpr float GRADIENT_SCALE = 16;
// A person's move and its rivals.
constexpr u32 LEAVES = 8;

// In the order of `tools/lab/src/train/shape.rs`.
enum Array { WEIGHTS, BIASES, HEAD, THREAT_WEIGHTS, GATE, PSQT, OUTPUT_BIASES, ARRAYS };

// These three are laid out as in `tools/lab/src/gpu/train.rs`.
struct Part {
    u32 copies, len;
    float limit, decay, pace;
    // What 1.0 is in the file, if the array is to be rounded before the end.
    float grid;
};

struct Plan {
    u16 width;
    u8 king_buckets[6];
    u16 threat_units, padding;
    // The room for samples. The first of them are the leaves of so many comparisons.
    u32 capacity, comparisons;
    // The samples and the comparisons of one step.
    u32 batch, compared;
    float result_share, comparison_weight;
    Part parts[ARRAYS];
};

struct Step {
    float rate;
    u32 rounds;
};

// As in a shard. A leaf's label is 1 if the person is to move in it, -1 if not, and 0 if it only fills a gap.
struct alignas(16) Sample {
    u32 occupied[3];
    u8 pieces[16];
    i16 centipawns;
    u8 half_points, marks;
};

struct Study {
    Plan plan;
    // Where each array begins, and where the last ends, in eights.
    u32 firsts[ARRAYS + 1];
    // How much further in its moments begin, since each array of several buckets has a shared set too.
    u32 skips[ARRAYS + 1];
    u32 sample_count;
    uint64_t steps;
    Sample* samples;
    // Those of this step's leaves, for the person.
    float* logits;
    Floats *values, *means, *squares;
    // The passes read this copy of the values.
    Eight* weights;
    Eight* gradients;
};

struct Draw {
    u32 number;
    bool is_mirrored;
};

// Each of `count` things comes once in each epoch, shuffled, and in its two mirror images by turns.
DEVICE Draw draw(uint64_t turn, u32 count) {
    u32 epoch = u32(turn / count), number = u32(turn - uint64_t(epoch) * count);
    int bits = highest(count | 1) + 1;
    do {
        for (u32 factor : {0x9e3779b1U, 0x85ebca6bU, 0xc2b2ae35U}) {
            number = (number * factor + epoch * 0x27d4eb2fU + count) & ~0U >> (32 - bits);
            number ^= number >> (bits + 1) / 2;
        }
    } while (number >= count);
    return {number, ((number * 0x9e3779b1U >> 31) + epoch) % 2 == 1};
}
