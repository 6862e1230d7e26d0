// Squares, pieces and bitboards. Each lane looks after one piece.
#pragma once

#include "warp.h"

enum Kind { KING, ADVISOR, ELEPHANT, HORSE, CHARIOT, CANNON, PAWN, KINDS };
enum Color { RED, BLACK };

// A bitboard has three files in each of three words, so a square is 32 × word + 10 × file in the word + rank.
constexpr int SQUARES = 96;
// Where captured pieces are. Nothing attacks it, and it attacks nothing.
constexpr int NOWHERE = 95;
constexpr int NOBODY = LANES;
// A piece's code is kind × 2 + colour, as in the engine.
constexpr int CODES = 2 * KINDS;

ANYWHERE int square_at(int file, int rank) { return file / 3 * 32 + file % 3 * 10 + rank; }
ANYWHERE int rank_of(int square) { return int(u32(square & 31) % 10); }
ANYWHERE int file_of(int square) { return (square >> 5) * 3 + int(u32(square & 31) / 10); }
ANYWHERE int own_rank(int square, int color) { return color == RED ? rank_of(square) : 9 - rank_of(square); }

// Each side has sixteen lanes, cheapest first: pawns, elephants, advisors, horses, cannons, chariots and the king.
constexpr u32 PAWN_LANES = 0x001f, ELEPHANT_LANES = 0x0060, ADVISOR_LANES = 0x0180;
constexpr u32 HORSE_LANES = 0x0600, CANNON_LANES = 0x1800, CHARIOT_LANES = 0x6000;
constexpr u32 MAJOR_LANES = HORSE_LANES | CANNON_LANES | CHARIOT_LANES;
constexpr int FIRST_HORSE = 9, FIRST_CANNON = 11, FIRST_CHARIOT = 13, KING_LANE = 15;

ANYWHERE int kind_of(int lane) { return int(0x0445533112266666ULL >> 4 * (lane & 15) & 7); }
ANYWHERE int color_of(int lane) { return lane >> 4; }
ANYWHERE int code_of(int lane) { return 2 * kind_of(lane) + color_of(lane); }
ANYWHERE u32 lanes_of(int color) { return 0xffffU << 16 * color; }
ANYWHERE int king_lane(int color) { return 16 * color + KING_LANE; }
ANYWHERE bool is_among(int lane, u32 lanes_of_a_side) { return lanes_of_a_side >> (lane & 15) & 1; }

// In centipawns, by tens.
ANYWHERE int worth_of(int lane) { return 10 * int(0x092c5a2a0e0e00ULL >> 8 * kind_of(lane) & 255); }

// The fourth word holds no squares.
using Bits = Quad;

template <class F> ANYWHERE Bits bits_of(F word) { return {{word(0), word(1), word(2), 0}}; }
ANYWHERE Bits operator&(Bits a, Bits b) {
    return bits_of([&](int i) { return a.word[i] & b.word[i]; });
}
ANYWHERE Bits operator|(Bits a, Bits b) {
    return bits_of([&](int i) { return a.word[i] | b.word[i]; });
}
ANYWHERE Bits operator~(Bits a) {
    return bits_of([&](int i) { return ~a.word[i]; });
}
ANYWHERE Bits only(int square) {
    return bits_of([&](int i) { return square >> 5 == i ? 1U << (square & 31) : 0; });
}
ANYWHERE bool any(Bits a) { return (a.word[0] | a.word[1] | a.word[2]) != 0; }
ANYWHERE int bit_at(u32 word, int square) { return int(word >> (square & 31) & 1); }

// Indexing by a variable would move the bitboard out of its registers.
ANYWHERE u32 word_of(Bits a, int word) { return word == 0 ? a.word[0] : word == 1 ? a.word[1] : a.word[2]; }
ANYWHERE bool has(Bits a, int square) { return bit_at(word_of(a, square >> 5), square); }

DEVICE int count(Bits a) { return count(a.word[0]) + count(a.word[1]) + count(a.word[2]); }
DEVICE int last_of(Bits a) {
    int word = a.word[2] != 0 ? 2 : a.word[1] != 0 ? 1 : 0;
    return 32 * word + highest(word_of(a, word));
}

// The origin above the destination.
using Move = u16;
constexpr Move NO_MOVE = 0;

ANYWHERE Move move_of(int from, int to) { return Move(from << 7 | to); }
ANYWHERE int from_of(Move move) { return move >> 7; }
ANYWHERE int to_of(Move move) { return move & 127; }
