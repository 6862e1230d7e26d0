// The policy, which gives each quiet move its chance of being the best, as in `src/search/policy`.
#pragma once

#include "nnue.h"

// For one kind of piece and one word of the board: two bits of the danger in landing, and two of what it then attacks.
struct alignas(16) Grades {
    u32 landing[2], aims[2];
};

struct Scene {
    Grades grades[KINDS][3];
    // Sixty-four bytes.
    Quad hidden[4];
    u16 inputs[2 * LANES + 4];
    // The pieces whose moves count as checks, since they uncover one.
    u32 uncovering;
};

// Fills in the uncovering pieces, and returns the squares where a piece would be a checking cannon's screen.
DEVICE Bits find_discoveries(Scene& scene) {
    int us = position.mover, king = king_of(us ^ 1);
    Lanes<Bits> shields, gaps;
    u32 aimed = ballot([&](int lane) {
        Bits path = tables.geometry.paths[king][position.squares[lane]];
        bool is_aimed = color_of(lane) == us && (path.word[3] >> lane & 1), is_cannon = is_among(lane, CANNON_LANES);
        int screens = count(path & position.occupied);
        shields[lane] = is_aimed && screens == 1 + int(is_cannon) ? path : Bits{};
        gaps[lane] = is_aimed && is_cannon && screens == 0 ? path : Bits{};
        return is_aimed && screens <= 2;
    });
    scene.uncovering = 0;
    if (aimed == 0) return {};
    Bits shielding = bits_of([&](int i) { return reduce_or([&](int lane) { return shields[lane].word[i]; }); });
    scene.uncovering = ballot([&](int lane) { return has(shielding, position.squares[lane]); });
    return bits_of([&](int i) { return reduce_or([&](int lane) { return gaps[lane].word[i]; }); });
}

// Each square gets the highest grade whose set holds it.
DEVICE void grade(u32 (&planes)[2], u32 first, u32 second, u32 third) {
    planes[0] = (first & ~second) | third;
    planes[1] = second | third;
}

// `steppers` is room for the squares from which a horse, and then a pawn, would attack each of the enemy's majors and
// king.
DEVICE void grade_squares(Scene& scene, Bits (&steppers)[16]) {
    int us = position.mover, them = us ^ 1;
    Bits gaps = find_discoveries(scene);
    u32 loose = ballot([](int lane) { return (attacks.standings[lane] & GUARDED) == 0; }) >> 16 * them;
    each([&](int lane) {
        int square = position.squares[16 * them + 8 + (lane & 7)];
        if (lane < 16) steppers[lane] = steps_from(lane < 8 ? HORSE_ORIGINS : PAWN_ORIGINS + us, square);
    });
    each([&](int lane) {
        int kind = lane & 7, word = lane >> 3;
        if (kind == KINDS || word == 3) return;
        const Bits* sources = kind == CHARIOT || kind == CANNON
                                  ? &attacks.lines[(kind == CANNON ? SCREENED : OPEN) + 8 * them]
                                  : &steppers[kind == HORSE ? 0 : 8];
        u32 gains = kind == PAWN ? ~0U : kind == CHARIOT ? loose : loose | CHARIOT_LANES, attacked = 0, won = 0;
        UNROLL(unroll)
        for (int target = FIRST_HORSE; target < KING_LANE; target++) {
            u32 origins = sources[target - 8].word[word];
            attacked |= origins;
            won |= gains >> target & 1 ? origins : 0;
        }
        u32 can_attack = kind >= HORSE ? ~0U : 0, checks = sources[KING_LANE - 8].word[word];
        Grades grades;
        grade(grades.aims, attacked & can_attack, won & can_attack, (checks & can_attack) | word_of(gaps, word));
        Reach ours = attacks.reach[us][word], theirs = attacks.reach[them][word];
        u32 cheaper = kind == CHARIOT                   ? theirs.cheap | theirs.horses | theirs.cannons
                      : kind == HORSE || kind == CANNON ? theirs.cheap
                                                        : 0;
        grade(grades.landing, theirs.once, theirs.once & ~(kind == CANNON ? ours.once : ours.twice), cheaper);
        scene.grades[kind][word] = grades;
    });
}

DEVICE int policy_slot(int lane, int square) { return tables.policy.slots[position.mover][code_of(lane)][square]; }

// `last` is the lane of the piece that has just moved, or `NOBODY`.
DEVICE void find_hidden(Scene& scene, int last) {
    u32 in_danger = ballot([](int lane) { return (lane & 15) != KING_LANE && (is_loose(lane) || is_outpriced(lane)); });
    int input_count = LANES + count(in_danger) + 1;
    scene.inputs[input_count - 1] = JUST_MOVED + SLOTS;
    each([&](int lane) {
        int slot = scene.inputs[lane] = policy_slot(lane, position.squares[lane]);
        if (in_danger >> lane & 1) scene.inputs[LANES + count(in_danger & lanes_below(lane))] = IN_DANGER + slot;
        if (lane == last) scene.inputs[input_count - 1] = JUST_MOVED + slot;
    });
    // Each quarter of the warp takes every fourth input.
    Lanes<Quad> quarters, halves;
    each([&](int lane) {
        Quad sum{};
        UNROLL(unroll 4)
        for (int at = lane >> 3; at < input_count; at += 4)
            sum = sum + tables.policy.inputs[scene.inputs[at]][lane & 7];
        quarters[lane] = sum;
    });
    each([&](int lane) { halves[lane] = quarters[lane] + quad_of_lane(quarters, lane ^ 8); });
    each([&](int lane) {
        Quad sums = halves[lane] + quad_of_lane(halves, lane ^ 16);
        if (lane >= 8) return;
        auto bytes = [&](int i) {
            u32 units = clipped(sums.word[i] + PAIR_OFFSET + 2 * 0x10001) >> 2 & 63 * 0x10001;
            return (units | units >> 8) & 0xffff;
        };
        for (int pair : {0, 2})
            scene.hidden[lane / 2].word[lane % 2 * 2 + pair / 2] = bytes(pair) | bytes(pair + 1) << 16;
    });
}

DEVICE int traits_of(const Scene& scene, int piece, int to) {
    Grades grades = scene.grades[kind_of(piece)][to >> 5];
    int standing = is_outpriced(piece) ? 3 : is_loose(piece) ? 2 : int((attacks.standings[piece] & ATTACKED) != 0);
    int aims = scene.uncovering >> piece & 1 ? 3 : bit_at(grades.aims[0], to) + 2 * bit_at(grades.aims[1], to);
    return 64 * kind_of(piece) + 16 * standing +
           4 * (bit_at(grades.landing[0], to) + 2 * bit_at(grades.landing[1], to)) + aims;
}

DEVICE bool may_check(int traits) { return (traits & 3) == 3; }

// About 256 × the logarithm of a quiet move's chance.
DEVICE int log_chance(const Scene& scene, int piece, Move move, int traits) {
    const Policy& policy = tables.policy;
    int from = policy_slot(piece, from_of(move)), to = policy_slot(piece, to_of(move)), sum = 0;
    for (int part = 0; part < 4; part++) {
        Quad hidden = scene.hidden[part], origin = policy.origins[from][part],
             destination = policy.destinations[to][part];
        for (int i = 0; i < 4; i++)
            sum = dot_bytes(hidden.word[i], origin.word[i], dot_bytes(hidden.word[i], destination.word[i], sum));
    }
    return (sum >> 2) + 16 * policy.traits[traits];
}
