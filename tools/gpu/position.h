// The warp's position, and questions about one move, which each lane answers for its piece.
#pragma once

#include "weights.h"

struct Position {
    Bits occupied;
    Bits sides[2];
    u8 squares[LANES];
    // The lane of the piece on each square.
    u8 board[SQUARES];
    int mover;
};

PER_WARP Position position;

DEVICE int king_of(int color) { return position.squares[king_lane(color)]; }
DEVICE bool is_capture(Move move) { return position.board[to_of(move)] != NOBODY; }

DEVICE u32 living_lanes() {
    return ballot([](int lane) { return position.squares[lane] != NOWHERE; });
}

DEVICE void fill_bitboards() {
    each([](int lane) { position.board[position.squares[lane]] = lane; });
    for (int word = 0; word < 3; word++) {
        auto owner = [&](int bit) { return bit < 30 ? position.board[32 * word + bit] : NOBODY; };
        position.occupied.word[word] = ballot([&](int bit) { return owner(bit) != NOBODY; });
        position.sides[RED].word[word] = ballot([&](int bit) { return owner(bit) < 16; });
        position.sides[BLACK].word[word] = position.occupied.word[word] ^ position.sides[RED].word[word];
    }
}

// Makes a move in the bitboards, or takes it back.
DEVICE void toggle(Move move, int color, bool captures) {
    each([&](int lane) {
        if (lane >= 3) return;
        u32 from = word_of(only(from_of(move)), lane), to = word_of(only(to_of(move)), lane), taken = captures ? to : 0;
        position.sides[color].word[lane] ^= from ^ to;
        position.sides[color ^ 1].word[lane] ^= taken;
        position.occupied.word[lane] ^= from ^ to ^ taken;
    });
}

// Returns the lane of the captured piece, or `NOBODY`.
DEVICE int make(Move move) {
    int piece = position.board[from_of(move)], victim = position.board[to_of(move)];
    toggle(move, color_of(piece), victim != NOBODY);
    if (victim != NOBODY) position.squares[victim] = NOWHERE;
    position.squares[piece] = to_of(move);
    position.board[to_of(move)] = piece;
    position.board[from_of(move)] = NOBODY;
    position.mover = color_of(piece) ^ 1;
    return victim;
}

DEVICE void unmake(Move move, int victim) {
    int piece = position.board[to_of(move)];
    toggle(move, color_of(piece), victim != NOBODY);
    if (victim != NOBODY) position.squares[victim] = to_of(move);
    position.squares[piece] = from_of(move);
    position.board[from_of(move)] = piece;
    position.board[to_of(move)] = victim;
    position.mover = color_of(piece);
}

DEVICE bool takes_by(Bits path, int lane, Bits occupied) {
    return (path.word[3] >> lane & 1) && count(path & occupied) == int(is_among(lane, CANNON_LANES));
}

// The lanes that attack the enemy's king after a move, or with none as things stand. Kings that face attack each other.
DEVICE u32 checkers_after(Move move) {
    int from = move == NO_MOVE ? NOWHERE : from_of(move), to = move == NO_MOVE ? NOWHERE : to_of(move);
    Bits occupied = (position.occupied & ~only(from)) | only(to);
    return ballot([&](int lane) {
        int square = position.squares[lane], king = king_of(color_of(lane) ^ 1);
        if (square == NOWHERE || square == to) return false;
        Bits path = tables.geometry.paths[king == from ? to : king][square == from ? to : square];
        return takes_by(path, (lane & 15) == KING_LANE ? lane - 1 : lane, occupied);
    });
}

// For a move that was found in another position.
DEVICE bool is_pseudo_legal(Move move) {
    int piece = position.board[from_of(move)], victim = position.board[to_of(move)];
    if (move == NO_MOVE || color_of(piece) != position.mover || color_of(victim) == position.mover) return false;
    Bits path = tables.geometry.paths[to_of(move)][from_of(move)];
    int screens = int(victim != NOBODY && is_among(piece, CANNON_LANES));
    return (path.word[3] >> piece & 1) && count(path & position.occupied) == screens;
}

// Static exchange evaluation: whether a move gains at least `threshold`. Pins are ignored.
DEVICE bool see_ge(Move move, int threshold) {
    int piece = position.board[from_of(move)], victim = position.board[to_of(move)];
    int spare = (victim == NOBODY ? 0 : worth_of(victim)) - threshold, at_risk = worth_of(piece);
    if (spare < 0 || spare >= at_risk) return spare >= 0;
    Lanes<Bits> paths;
    each([&](int lane) { paths[lane] = tables.geometry.paths[to_of(move)][position.squares[lane]]; });
    Bits occupied = position.occupied;
    int leader = position.mover;
    for (u32 left = ~0U;;) {
        occupied = occupied & ~only(position.squares[piece]);
        left &= ~(1U << piece);
        u32 attackers = left & ballot([&](int lane) { return takes_by(paths[lane], lane, occupied); });
        u32 answers = attackers & lanes_of(leader ^ 1);
        if (answers == 0) break;
        piece = lowest(answers);
        if ((piece & 15) == KING_LANE) return (attackers != answers) == (leader == position.mover);
        leader ^= 1;
        spare = at_risk - spare - 1;
        at_risk = worth_of(piece);
        if (spare >= at_risk) break;
    }
    return leader == position.mover;
}
