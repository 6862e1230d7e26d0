// What every piece attacks: the raw material of the moves, the threat features and the policy.
#pragma once

#include "position.h"

// One word of what a side attacks, as in `src/eval/reach.rs`.
struct alignas(16) Reach {
    u32 cheap, horses, cannons, chariots, once, twice, pawns, cannon_steps;
};

// Who attacks a piece, and who guards it.
enum Standing {
    BY_CHEAP = 1,
    BY_HORSE = 2,
    BY_CANNON = 4,
    BY_CHARIOT = 8,
    ATTACKED = 16,
    GUARDED = 32,
    GUARDED_TWICE = 64,
    GUARDED_CHEAPLY = 128,
    BY_MINOR = BY_HORSE | BY_CANNON,
};

// Where each set of lines begins. A side's majors and king have the last seven of eight places.
enum Lines { OPEN = 0, SCREENED = 16, LINES = 32 };

struct Attacks {
    Bits of_piece[LANES];
    // From a piece's square: up to the first piece, and from there to the second.
    Bits lines[LINES];
    Reach reach[2][3];
    u8 standings[LANES];
};

PER_WARP Attacks attacks;

DEVICE int line_place(int lane) { return 8 * color_of(lane) + (lane & 7); }

DEVICE Bits steps_from(int stepper, int square) {
    const Geometry& geometry = tables.geometry;
    return geometry.steps[stepper][square][blocker_index(geometry.blockers[stepper][square], position.occupied)];
}

// The three sets of `Geometry`'s lines through a square.
class Cross {
  public:
    DEVICE explicit Cross(int square) : word(square >> 5), rank(rank_of(square)), shift((square & 31) - rank) {
        u32 on_file = position.occupied.word[word] >> shift & 1023;
        along_file = square == NOWHERE ? 0 : tables.geometry.along_file[rank][on_file];
        along_rank = tables.geometry.along_rank[file_of(square)][rank_index(position.occupied, rank)];
    }

    DEVICE Bits set(int number) const {
        u32 file = (along_file >> 10 * number & 1023) << shift, across = along_rank >> 3 * number;
        return bits_of([&](int i) { return (across >> i & RANK_BITS) << rank | (i == word ? file : 0); });
    }

  private:
    int word, rank, shift;
    u32 along_file, along_rank;
};

DEVICE Reach reach_in(int color, int word) {
    Reach reach{};
    auto gather = [&](int first, int end) {
        u32 all = 0;
        UNROLL(unroll)
        for (int lane = first; lane < end; lane++) {
            u32 attacked = attacks.of_piece[16 * color + lane].word[word];
            reach.twice |= reach.once & attacked;
            reach.once |= attacked;
            all |= attacked;
        }
        return all;
    };
    reach.pawns = gather(0, 5);
    reach.cheap = reach.pawns | gather(5, FIRST_HORSE);
    reach.horses = gather(FIRST_HORSE, FIRST_CANNON);
    reach.cannons = gather(FIRST_CANNON, FIRST_CHARIOT);
    reach.chariots = gather(FIRST_CHARIOT, KING_LANE);
    gather(KING_LANE, 16);
    const Bits* cannons = &attacks.lines[OPEN + 8 * color + FIRST_CANNON % 8];
    reach.cannon_steps = (cannons[0].word[word] | cannons[1].word[word]) & ~position.occupied.word[word];
    return reach;
}

DEVICE void find_attacks() {
    each([](int lane) {
        int square = position.squares[lane];
        Cross cross(square);
        Bits open = cross.set(0), screened = cross.set(1), steps = steps_from(code_of(lane), square);
        attacks.of_piece[lane] = is_among(lane, CHARIOT_LANES) ? open : is_among(lane, CANNON_LANES) ? screened : steps;
        if ((lane & 8) == 0) return;
        attacks.lines[OPEN + line_place(lane)] = open;
        attacks.lines[SCREENED + line_place(lane)] = screened;
    });
    each([](int lane) {
        if (lane < 6) attacks.reach[lane & 1][lane >> 1] = reach_in(lane & 1, lane >> 1);
    });
    each([](int lane) {
        int square = position.squares[lane];
        Reach ours = attacks.reach[color_of(lane)][square >> 5],
              theirs = attacks.reach[color_of(lane) ^ 1][square >> 5];
        auto flag = [&](u32 word, Standing standing) { return bit_at(word, square) * standing; };
        attacks.standings[lane] = flag(theirs.cheap, BY_CHEAP) + flag(theirs.horses, BY_HORSE) +
                                  flag(theirs.cannons, BY_CANNON) + flag(theirs.chariots, BY_CHARIOT) +
                                  flag(theirs.once, ATTACKED) + flag(ours.once, GUARDED) +
                                  flag(ours.twice, GUARDED_TWICE) + flag(ours.cheap, GUARDED_CHEAPLY);
    });
}

// Whether a piece is a major that a cheaper one attacks.
DEVICE bool is_outpriced(int lane) {
    int cheaper = is_among(lane, CHARIOT_LANES) ? BY_CHEAP | BY_MINOR : is_among(lane, MAJOR_LANES) ? BY_CHEAP : 0;
    return (attacks.standings[lane] & cheaper) != 0;
}

DEVICE bool is_loose(int lane) { return (attacks.standings[lane] & (ATTACKED | GUARDED)) == ATTACKED; }

// The pieces that a major of another kind threatens to win. It stands in for the rules' finer notion of a chase.
DEVICE u32 hunted_lanes() {
    return ballot([](int lane) {
        int kind = kind_of(lane), hunters = attacks.standings[lane] & (BY_MINOR | BY_CHARIOT);
        if (kind == CHARIOT) return (hunters & BY_MINOR) != 0;
        hunters &= ~(kind == HORSE ? BY_HORSE : kind == CANNON ? BY_CANNON : 0);
        bool is_exempt = kind == KING || (kind == PAWN && own_rank(position.squares[lane], color_of(lane)) < 5);
        return hunters != 0 && is_loose(lane) && !is_exempt;
    });
}
