// Tables of how the pieces move, which the host works out.
#pragma once

#include <cstdlib>
#include <random>
#include <vector>

#include "board.h"

// Besides the pieces' codes: the squares from which a horse, or a pawn of each colour, attacks a square.
constexpr int HORSE_ORIGINS = CODES, PAWN_ORIGINS = CODES + 1, STEPPERS = CODES + 3;
// One rank's squares in a word.
constexpr u32 RANK_BITS = 1 | 1 << 10 | 1 << 20;

struct Geometry {
    // The legs or eyes that can block a step. The fourth word is a multiplier that packs them into four bits.
    Bits blockers[STEPPERS][SQUARES];
    Bits steps[STEPPERS][SQUARES][16];
    // Three sets for each occupancy of a line: up to the first piece; from there to the second; and the first set with
    // the squares from the second piece to the third. A file's are ten bits apart, and a rank's are three.
    u32 along_file[10][1024];
    u32 along_rank[10][512];
    // By destination and origin, the squares on the way. The fourth word has the lanes whose pieces go that way.
    Bits paths[SQUARES][SQUARES];
    u32 keys[CODES][SQUARES];
};

ANYWHERE int blocker_index(Bits blockers, Bits occupied) {
    Bits met = blockers & occupied;
    return int((met.word[0] | met.word[1] | met.word[2]) * blockers.word[3] >> 28);
}

ANYWHERE int rank_index(Bits occupied, int rank) {
    u32 spread = 0;
    for (int word = 0; word < 3; word++) spread += (occupied.word[word] >> rank & RANK_BITS) << word;
    return int(spread * (1 | 1 << 7 | 1 << 14) >> 14 & 511);
}

inline std::vector<int> all_squares() {
    std::vector<int> squares(90);
    for (int at = 0; at < 90; at++) squares[at] = square_at(at % 9, at / 9);
    return squares;
}

inline bool can_reach(int code, int square) {
    int file = file_of(square), rank = own_rank(square, code & 1);
    bool in_palace = 3 <= file && file <= 5 && rank <= 2;
    switch (code / 2) {
    case KING: return in_palace;
    case ADVISOR: return in_palace && (file + rank) % 2 == 1;
    case ELEPHANT: return rank <= 4 && rank % 2 == 0 && (file + rank) % 4 == 2;
    case PAWN: return rank >= 5 || (rank >= 3 && file % 2 == 0);
    default: return true;
    }
}

// Whether a piece could go that way on an empty board.
inline bool goes(int code, int from, int to) {
    int across = std::abs(file_of(to) - file_of(from)), ahead = own_rank(to, code & 1) - own_rank(from, code & 1);
    int along = std::abs(ahead);
    if (from == to || !can_reach(code, from) || !can_reach(code, to)) return false;
    switch (code / 2) {
    case KING: return across + along == 1;
    case ADVISOR: return across == 1 && along == 1;
    case ELEPHANT: return across == 2 && along == 2;
    case HORSE: return across * along == 2;
    case PAWN: return across + along == 1 && ahead >= 0;
    default: return across * along == 0;
    }
}

inline Bits path_between(int from, int to) {
    int file = file_of(from), rank = rank_of(from), across = file_of(to) - file, along = rank_of(to) - rank;
    int length = std::max(std::abs(across), std::abs(along));
    if (across * along != 0) return length == 2 ? only(square_at(file + across / 2, rank + along / 2)) : Bits{};
    Bits path{};
    for (int step = 1; step < length; step++) {
        path = path | only(square_at(file + across / length * step, rank + along / length * step));
    }
    return path;
}

inline void fill_steps(Geometry& geometry, int stepper, int square, std::mt19937& random) {
    int code = stepper < CODES ? stepper : stepper == HORSE_ORIGINS ? 2 * HORSE : 2 * PAWN + stepper - PAWN_ORIGINS;
    if (code / 2 == CHARIOT || code / 2 == CANNON) return;
    std::vector<std::pair<int, Bits>> ways;
    Bits blockers{};
    for (int other : all_squares()) {
        auto [from, to] = stepper < CODES ? std::pair(square, other) : std::pair(other, square);
        if (!goes(code, from, to)) continue;
        ways.emplace_back(other, path_between(from, to));
        blockers = blockers | ways.back().second;
    }
    std::vector<Bits> subsets{Bits{}};
    for (int blocker : all_squares()) {
        for (size_t at = has(blockers, blocker) ? subsets.size() : 0; at-- > 0;)
            subsets.push_back(subsets[at] | only(blocker));
    }
    for (u32 used = 0; size_t(__builtin_popcount(used)) < subsets.size();) {
        used = 0;
        blockers.word[3] = random();
        blockers.word[3] &= random();
        for (Bits occupied : subsets) used |= 1U << blocker_index(blockers, occupied);
    }
    geometry.blockers[stepper][square] = blockers;
    for (Bits occupied : subsets) {
        Bits& steps = geometry.steps[stepper][square][blocker_index(blockers, occupied)];
        for (auto [other, path] : ways) steps = any(path & occupied) ? steps : steps | only(other);
    }
}

// The three sets of a line, where `place` gives the bit of a set's square.
template <class F> u32 line_sets(int origin, int length, int occupied, F place) {
    u32 sets = 0;
    for (int step : {-1, 1}) {
        for (int at = origin + step, screens = 0; 0 <= at && at < length && screens < 3; at += step) {
            sets |= 1U << place(screens, at) | u32(screens == 0) << place(2, at);
            screens += occupied >> at & 1;
        }
    }
    return sets;
}

// `geometry` must start as zeros.
inline void fill(Geometry& geometry) {
    std::mt19937 random(1);
    for (int occupied = 0; occupied < 1024; occupied++) {
        Bits on_rank{};
        for (int file = 0; file < 9; file++)
            on_rank = occupied >> file & 1 ? on_rank | only(square_at(file, 0)) : on_rank;
        for (int at = 0; at < 10; at++) {
            geometry.along_file[at][occupied] =
                line_sets(at, 10, occupied, [](int set, int rank) { return 10 * set + rank; });
        }
        for (int at = 0; at < 9; at++) {
            geometry.along_rank[at][rank_index(on_rank, 0)] =
                line_sets(at, 9, occupied, [](int set, int file) { return file % 3 * 10 + file / 3 + 3 * set; });
        }
    }
    for (int from : all_squares()) {
        for (int stepper = 0; stepper < STEPPERS; stepper++) fill_steps(geometry, stepper, from, random);
        for (auto& keys : geometry.keys) keys[from] = random();
        for (int to : all_squares()) {
            Bits& path = geometry.paths[to][from] = path_between(from, to);
            for (int lane = 0; lane < LANES; lane++) path.word[3] |= u32(goes(code_of(lane), from, to)) << lane;
        }
    }
}
