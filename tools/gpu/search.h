// One warp's search of one position: the root, the iterations, and the walk through the tree.
#pragma once

#include "move_loop.h"

constexpr int EMPTY = CODES;
// A batch waits for its longest search, so none may take more than so many times its nodes.
constexpr int MAX_OVERRUN = 3;
constexpr u32 MAX_NODES = 1 << 24;

// These two are laid out as in `tools/lab/src/gpu/program.rs`. Their squares run from a0 along the ranks.
struct Request {
    u32 seat;
    // The iteration that passes so many nodes is the last. With none, the answer is the static eval.
    u32 nodes;
    u16 ply, idle_plies;
    u16 mover;
    u8 codes[90];
};

struct Answer {
    u32 nodes;
    i16 score;
    u8 from, to;
};

DEVICE u8 lab_square(int square) { return u8(9 * rank_of(square) + file_of(square)); }

// Gives each piece a lane: the one that it had in the game's last search, since the trail names hunted pieces by lane.
DEVICE void set_up(const Request& request, const Memory& memory) {
    auto code_at = [&](int square) { return file_of(square) < 9 ? request.codes[lab_square(square)] : EMPTY; };
    u32 lived = ballot([&](int lane) { return memory.squares[lane] != NOWHERE; });
    each([&](int lane) {
        int square = memory.squares[lane];
        position.squares[lane] = request.ply > 0 && code_at(square) == code_of(lane) ? square : NOWHERE;
        for (int at = lane; at < SQUARES; at += LANES) position.board[at] = NOBODY;
    });
    UNROLL(unroll 1)
    for (int at = 0; at < 90; at++) {
        int code = request.codes[at], square = square_at(at % 9, at / 9);
        if (code == EMPTY || ballot([&](int lane) { return position.squares[lane] == square; }) != 0) continue;
        u32 free = ballot([&](int lane) { return code_of(lane) == code && position.squares[lane] == NOWHERE; });
        if (free != 0) position.squares[lowest(request.ply > 0 && (free & lived) != 0 ? free & lived : free)] = square;
    }
    position.mover = request.mover;
    fill_bitboards();
}

// `salt` goes into the keys, so that a new net finds none of the old one's entries.
DEVICE void open_root(const Request& request, Memory& memory, u32 salt) {
    set_up(request, memory);
    u32 checkers = checkers_after(NO_MOVE), key = salt ^ (position.mover == BLACK ? BLACK_TO_MOVE : 0);
    UNROLL(unroll 1)
    for (int lane = 0; lane < LANES; lane++) key ^= tables.geometry.keys[code_of(lane)][position.squares[lane]];
    each([&](int lane) {
        memory.squares[lane] = position.squares[lane];
        if (lane < TRAIL) stack.trail[lane] = memory.trail[(request.ply + TRAIL + lane) % (2 * TRAIL)];
        if (lane >= FRAMES) return;
        stack.frames[lane].slot = NO_SLOT;
        stack.frames[lane].eval = NO_EVAL;
        stack.frames[lane].killer = NO_MOVE;
        stack.frames[lane].cutoffs = 0;
    });
    Frame& root = frame_at(0);
    root.is_pv = true;
    root.is_cut = false;
    root.in_check = checkers != 0;
    root.checker = highest(checkers | 1);
    root.idle_plies = request.idle_plies;
    root.reversible_plies = min(min(int(request.ply), int(request.idle_plies)), TRAIL);
    footprint_at(0).key = with_check(key, checkers != 0);
    accumulator.places[RED] = accumulator.places[BLACK] = NO_PLACE;
    stack.nodes = 0;
    stack.age = ++memory.age;
}

struct Best {
    Move move = NO_MOVE;
    int score = 0;
};

// Searches the root in a window, and returns its score, or `GO_ON` if the nodes ran out.
DEVICE int search_root(Memory& memory, int alpha, int beta, int depth, int most_nodes, Best& best) {
    Frame& root = frame_at(0);
    root.alpha = i16(alpha);
    root.beta = i16(beta);
    root.depth = u8(depth);
    stack.ply = 0;
    for (int step = DESCEND;;) {
        if (step == DESCEND) {
            if (stack.nodes >= most_nodes && best.move != NO_MOVE) return GO_ON;
            step = enter(memory, best.move);
        }
        int ply = stack.ply;
        Frame& node = frame_at(ply);
        if (step == GO_ON) {
            if (node.alpha < node.beta) step = search_next_move(memory, node, ply);
            if (step == GO_ON) step = leave(memory, node, ply);
        }
        if (step == DESCEND) continue;
        if (ply == 0) return step;
        stack.ply = ply - 1;
        step = take_score(memory, before(node, 1), ply - 1, -step);
        if (ply == 1 && root.best_move != NO_MOVE) best = {root.best_move, root.alpha};
    }
}

DEVICE Answer think(const Request& request, Memory& memory, u32 salt) {
    open_root(request, memory, salt);
    Best best;
    int nodes = int(min(request.nodes, MAX_NODES));
    for (int iteration = 1; iteration < MAX_PLY && (iteration == 1 || stack.nodes < nodes); iteration++) {
        int margin = 12 + abs(best.score) / 32, depth = stack.root_depth = iteration;
        bool is_narrow = iteration >= 4 && !is_decisive(best.score);
        int alpha = is_narrow ? best.score - margin : -INFINITE, beta = is_narrow ? best.score + margin : INFINITE;
        for (;; margin += margin / 2) {
            int score = search_root(memory, alpha, beta, depth, MAX_OVERRUN * nodes, best);
            if (score == GO_ON || (alpha < score && score < beta)) break;
            if (is_decisive(score)) {
                alpha = -INFINITE, beta = INFINITE, depth = iteration;
            } else if (score <= alpha) {
                beta = (alpha + beta) / 2, alpha = max(score - margin, -INFINITE), depth = iteration;
            } else {
                beta = min(score + margin, INFINITE), depth = max(max(depth - 1, iteration - 3), 1);
            }
        }
    }
    memory.trail[request.ply % (2 * TRAIL)] = footprint_at(0);
    int score = nodes == 0 ? frame_at(0).raw_eval : best.score;
    return {u32(stack.nodes), i16(score), lab_square(from_of(best.move)), lab_square(to_of(best.move))};
}
