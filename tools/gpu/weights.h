// The net and the policy, laid out for a warp. `nets/README.md` and `nets/policy.md` give their files.
#pragma once

#include <cstring>
#include <stdexcept>
#include <string>

#include "geometry.h"

// A narrower net is padded with zeros.
#ifndef WIDTH
#define WIDTH 512
#endif

// Half a warp takes one view, with eight units a lane in each chunk.
constexpr int CHUNKS = WIDTH / 128;
constexpr int SLOTS = 692, OWN_SLOTS = SLOTS / 2, BUCKETS = 8, THREATS = 5809, THREAT_UNITS = 64;
// The input of a captured piece, whose weights are zeros.
constexpr int NO_INPUT = 6 * SLOTS;
// Sums go in pairs, as low + 65,536 × high. This keeps the low one positive, so that it borrows nothing.
constexpr u32 PAIR_OFFSET = 0x4000;

struct Net {
    // By the viewer's colour and its king's place in the palace.
    u16 inputs[2][9][CODES][SQUARES];
    Quad biases[CHUNKS][16];
    Quad weights[NO_INPUT + 1][CHUNKS][16];
    int psqt[NO_INPUT + 1][BUCKETS];
    // Eight quads for the feature's own side, and eight for the other.
    Quad threats[THREATS][16];
    // For the mover's view and the other's: eight bytes for the value, and eight for the gate.
    Quad head[BUCKETS][2][CHUNKS][16];
    int head_biases[2][BUCKETS];
};

constexpr int IN_DANGER = SLOTS, JUST_MOVED = 2 * SLOTS - OWN_SLOTS, POLICY_INPUTS = JUST_MOVED + SLOTS + 1;

struct Policy {
    // As each side sees them. A captured piece has the input after the last, whose weights are zeros.
    u16 slots[2][CODES][SQUARES];
    Quad inputs[POLICY_INPUTS + 1][8];
    Quad origins[OWN_SLOTS][4];
    Quad destinations[OWN_SLOTS][4];
    i8 traits[KINDS * 64];
};

ANYWHERE int palace_place(int king, int color) { return 3 * own_rank(king, color) + file_of(king) - 3; }

// Takes little-endian numbers off a file that the lab has already checked.
class Numbers {
  public:
    explicit Numbers(const std::vector<u8>& bytes) : rest(bytes.data()), end(rest + bytes.size()) {}

    void copy(void* to, size_t size) {
        if (size > size_t(end - rest)) throw std::runtime_error("a file of weights is cut short");
        std::memcpy(to, rest, size);
        rest += size;
    }

    int next(int size) {
        u32 number = 0;
        copy(&number, size);
        return int(number << (32 - 8 * size)) >> (32 - 8 * size);
    }

    void pairs(Quad* to, int units, int size) {
        for (int unit = 0; unit < units; unit++) to[unit / 8].word[unit / 2 % 4] += u32(next(size)) << unit % 2 * 16;
    }

  private:
    const u8 *rest, *end;
};

// Numbers the pairs of piece and square, with the pieces in the order that `code_at` gives.
template <class F> void number_slots(u16 (&slots)[CODES][SQUARES], F code_at) {
    u16 next = 0;
    for (int place = 0; place < CODES; place++) {
        for (int square : all_squares()) {
            if (can_reach(code_at(place), square)) slots[code_at(place)][square] = next++;
        }
    }
}

inline void fill_inputs(Net& net, const u8 (&king_buckets)[6]) {
    u16 slots[CODES][SQUARES]{};
    number_slots(slots, [](int place) { return place; });
    for (int color : {RED, BLACK}) {
        for (int place = 0; place < 9; place++) {
            int first = SLOTS * king_buckets[place / 3 * 2 + int(place % 3 == 1)];
            for (int code = 0; code < CODES; code++) {
                net.inputs[color][place][code][NOWHERE] = NO_INPUT;
                for (int square : all_squares()) {
                    int seen =
                        square_at(place % 3 == 2 ? 8 - file_of(square) : file_of(square), own_rank(square, color));
                    net.inputs[color][place][code][square] = first + slots[code ^ color][seen];
                }
            }
        }
    }
}

inline void check_shape(int width, const u8 (&king_buckets)[6], int threat_units) {
    if (width > WIDTH) throw std::runtime_error("the net is too wide: build with -DWIDTH=" + std::to_string(width));
    if (SLOTS * *std::max_element(king_buckets, king_buckets + 6) >= NO_INPUT || threat_units > THREAT_UNITS)
        throw std::runtime_error("the net has an unknown shape");
}

// `net` must start as zeros.
inline void fill(Net& net, const std::vector<u8>& file) {
    struct {
        u8 start[16];
        int width;
        u8 king_buckets[6];
        u16 threat_units;
        int weight_bytes;
        u8 rest[32];
    } header;
    Numbers numbers(file);
    numbers.copy(&header, sizeof header);
    int width = header.width, inputs = SLOTS * (1 + *std::max_element(header.king_buckets, header.king_buckets + 6));
    check_shape(width, header.king_buckets, header.threat_units);
    auto read_head = [&](int output) {
        for (auto& bucket : net.head) {
            for (auto& side : bucket) {
                for (int unit = 0; unit < width; unit++) {
                    side[unit / 128][unit / 8 % 16].word[2 * output + unit / 4 % 2] |= u32(u8(numbers.next(2)))
                                                                                       << unit % 4 * 8;
                }
            }
        }
    };
    auto read_row = [&](Quad(&row)[CHUNKS][16], int size) {
        for (int chunk = 0; chunk < width / 128; chunk++) numbers.pairs(row[chunk], 128, size);
    };
    fill_inputs(net, header.king_buckets);
    for (auto& chunk : net.biases) std::fill_n(chunk, 16, Quad{{PAIR_OFFSET, PAIR_OFFSET, PAIR_OFFSET, PAIR_OFFSET}});
    read_row(net.biases, 2);
    for (int input = 0; input < inputs; input++) read_row(net.weights[input], header.weight_bytes);
    read_head(0);
    for (auto& threat : net.threats) {
        for (int first : {0, 8}) numbers.pairs(threat + first, header.threat_units, 2);
    }
    read_head(1);
    numbers.copy(net.psqt, inputs * sizeof net.psqt[0]);
    numbers.copy(net.head_biases, sizeof net.head_biases);
}

// `policy` must start as zeros.
inline void fill(Policy& policy, const std::vector<u8>& file) {
    number_slots(policy.slots[RED], [](int place) { return place % KINDS * 2 + place / KINDS; });
    for (int code = 0; code < CODES; code++) {
        policy.slots[RED][code][NOWHERE] = policy.slots[BLACK][code][NOWHERE] = POLICY_INPUTS;
        for (int square : all_squares()) {
            policy.slots[BLACK][code][square] =
                policy.slots[RED][code ^ 1][square_at(file_of(square), own_rank(square, BLACK))];
        }
    }
    Numbers numbers(file);
    u8 header[64];
    numbers.copy(header, sizeof header);
    for (int input = 0; input < POLICY_INPUTS; input++) numbers.pairs(policy.inputs[input], 64, 1);
    numbers.copy(policy.origins, sizeof policy.origins);
    numbers.copy(policy.destinations, sizeof policy.destinations);
    numbers.copy(policy.traits, sizeof policy.traits);
}

// What every warp reads.
struct Tables {
    Geometry geometry;
    Policy policy;
    Net net;
};

#ifdef __CUDACC__
__device__ Tables tables;
#else
static Tables tables;
#endif
