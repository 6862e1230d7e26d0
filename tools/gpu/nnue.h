// The net's value, which equals the engine's.
//
// There is no stack of accumulators. The sums stay those of the position that was last evaluated, and follow the pieces
// that have changed since.
#pragma once

#include "threats.h"
#include "timetable.h"

constexpr int MAX_VALUE = 9000;
constexpr int NO_PLACE = -1;

struct Accumulator {
    Quad sums[CHUNKS][LANES];
    int psqt[2][BUCKETS];
    u16 inputs[2][LANES];
    // The place of each view's king.
    int places[2];
};

// For each view, the inputs to add and, above them, those to take away.
struct Changes {
    u32 pairs[2][LANES];
};

PER_WARP Accumulator accumulator;

// Clips two sums to between 0 and 255.
DEVICE u32 clipped(u32 pair) { return clamp_pair(pair, u16(-PAIR_OFFSET), 255 * 0x10001); }

DEVICE u32 squared(u32 pair) {
    u32 low = pair & 0xffff;
    return low * low + (pair >> 16) * (pair - low);
}

// Lists the changes to a view, and returns how many there are. A view whose king has moved starts afresh.
DEVICE int list_changes(Changes& changes, int color, bool& is_afresh) {
    int place = palace_place(king_of(color), color);
    is_afresh = place != accumulator.places[color];
    Lanes<u32> pairs;
    u32 changed = ballot([&](int lane) {
        u32 old = is_afresh ? NO_INPUT : accumulator.inputs[color][lane];
        u32 input = accumulator.inputs[color][lane] =
            tables.net.inputs[color][place][code_of(lane)][position.squares[lane]];
        pairs[lane] = input | old << 16;
        return input != old;
    });
    each([&](int lane) {
        if (changed >> lane & 1) changes.pairs[color][count(changed & lanes_below(lane))] = pairs[lane];
    });
    accumulator.places[color] = place;
    return count(changed);
}

DEVICE void update_accumulator(Changes& changes) {
    bool is_red_afresh, is_black_afresh;
    int red_count = list_changes(changes, RED, is_red_afresh),
        black_count = list_changes(changes, BLACK, is_black_afresh);
    each([&](int lane) {
        const Net& net = tables.net;
        int color = color_of(lane), part = lane & 15, change_count = color == RED ? red_count : black_count;
        Quad sums[CHUNKS];
        int psqt = accumulator.psqt[color][lane & 7];
        for (int chunk = 0; chunk < CHUNKS; chunk++) sums[chunk] = accumulator.sums[chunk][lane];
        if (color == RED ? is_red_afresh : is_black_afresh) {
            psqt = 0;
            for (int chunk = 0; chunk < CHUNKS; chunk++) sums[chunk] = net.biases[chunk][part];
        }
        UNROLL(unroll 1)
        for (int change = 0; change < change_count; change++) {
            u32 added = changes.pairs[color][change] & 0xffff, taken = changes.pairs[color][change] >> 16;
            psqt += net.psqt[added][lane & 7] - net.psqt[taken][lane & 7];
            for (int chunk = 0; chunk < CHUNKS; chunk++) {
                sums[chunk] = sums[chunk] + net.weights[added][chunk][part] - net.weights[taken][chunk][part];
            }
        }
        for (int chunk = 0; chunk < CHUNKS; chunk++) accumulator.sums[chunk][lane] = sums[chunk];
        if (part < BUCKETS) accumulator.psqt[color][part] = psqt;
    });
}

DEVICE int output_bucket(u32 living) {
    int force = count(living & 0x10001 * MAJOR_LANES) + count(living & 0x10001 * CHARIOT_LANES);
    return min(force / 2, BUCKETS - 1);
}

// The value for the side to move. The attacks must be those of the position.
DEVICE int evaluate(Changes& changes, ThreatLists& lists) {
    constexpr int64_t ONE = int64_t(255) * 64;
    const Net& net = tables.net;
    wait_for(FOR_EVALS);
    u32 living = living_lanes();
    int bucket = output_bucket(living), mover = position.mover;
    update_accumulator(changes);
    list_threats(lists, living);

    Lanes<Quad> by_threats;
    each([&](int lane) {
        Quad sum{};
        int color = color_of(lane), threat_count = lists.counts[color];
        UNROLL(unroll 4)
        for (int at = 0; at < threat_count; at++) sum = sum + net.threats[lists.threats[color][at]][lane & 15];
        by_threats[lane] = sum;
    });
    Lanes<int> values, gates;
    each([&](int lane) {
        Quad threats = by_threats[lane] + quad_of_lane(by_threats, lane ^ 24);
        int value = 0, gate = 0;
        if ((lane & 8) != 0) threats = {};
        UNROLL(unroll 1)
        for (int chunk = 0; chunk < CHUNKS; chunk++, threats = {}) {
            Quad sums = accumulator.sums[chunk][lane] + threats;
            Quad weights = net.head[bucket][color_of(lane) ^ mover][chunk][lane & 15];
            Quad units = quad_of([&](int i) { return squared(clipped(sums.word[i])); });
            for (int pair : {0, 2}) {
                value = dot_pairs(units.word[pair], units.word[pair + 1], weights.word[pair / 2], value);
                gate = dot_pairs(units.word[pair], units.word[pair + 1], weights.word[2 + pair / 2], gate);
            }
        }
        values[lane] = value;
        gates[lane] = gate;
    });
    int64_t logit = reduce_sum([&](int lane) { return values[lane]; }) / 255 + net.head_biases[0][bucket];
    int gate = reduce_sum([&](int lane) { return gates[lane]; }) / 255 + net.head_biases[1][bucket];
    gate = clamped(int(ONE) + gate, 0, 2 * ONE);
    int64_t psqt = (accumulator.psqt[mover][bucket] - accumulator.psqt[mover ^ 1][bucket]) / 32;
    return clamped(int(psqt * gate / ONE + logit * 800 / ONE * gate / ONE) / 4, -MAX_VALUE, MAX_VALUE);
}
