// The move loop: which moves to prune, which to reduce, and what a child's score leads to.
#pragma once

#include "node.h"

// 32 × the natural logarithm.
PER_DEVICE const u8 LOG[32] = {0,  0,  22, 35, 44, 52, 57, 62,  67,  70,  74,  77,  80,  82,  84,  87,
                               89, 91, 92, 94, 96, 97, 99, 100, 102, 103, 104, 105, 107, 108, 109, 110};

struct Candidate {
    Move move;
    bool is_capture, gives_check;
    // In 1024ths of a ply, by its number and its history.
    int reduction;
};

// Whether no quiet move with `depth` left after it could lift the static eval above alpha.
DEVICE bool is_futile(const Frame& node, int depth) {
    return depth < 8 && !is_win(node.alpha) && !node.in_check && node.eval + 25 + 50 * depth <= node.alpha;
}

// Whether to skip a move, by late move pruning, futility, delta pruning or static exchange.
DEVICE bool prunes(Frame& node, const Candidate& candidate) {
    int depth = node.depth, affordable_loss = 90;
    if (depth == 0) {
        if (!candidate.is_capture || (node.move_number >= 2 && !candidate.gives_check)) return true;
        int hope = node.eval + 150 + worth_of(position.board[to_of(candidate.move)]);
        if (!node.in_check && hope <= node.alpha && !candidate.gives_check) {
            node.best = i16(max(int(node.best), hope));
            return true;
        }
    } else {
        if (node.move_number >= (10 + 12 * int(node.tt_pv) + depth * depth) >> int(!node.is_improving))
            node.skips_quiets = true;
        int reduced = max(depth - 1 - candidate.reduction / 1024, 0);
        if (!candidate.gives_check && !candidate.is_capture && is_futile(node, reduced)) return true;
        affordable_loss = candidate.gives_check  ? 640 * depth
                          : candidate.is_capture ? 265 * depth
                                                 : 28 * reduced * reduced;
    }
    return !see_ge(candidate.move, -affordable_loss);
}

// The late move reduction, in plies. A promising move's may be below zero.
DEVICE int reduction_of(Frame& node, const Candidate& candidate) {
    bool has_tt_move = node.tt_move != NO_MOVE;
    int more = 1600 * int(node.is_cut) + 700 * int(!node.is_improving) + 900 * int(after(node, 1).cutoffs > 2) +
               700 * int(has_tt_move ? is_capture(node.tt_move) && !candidate.is_capture : node.is_cut);
    int less = 40 * node.move_number + 1000 * int(candidate.gives_check) + 1000 * int(node.tt_pv);
    return (candidate.reduction + more - less) / 1024;
}

DEVICE void step_down(Frame& node, int ply, Move move, u32 checkers) {
    Frame& child = after(node, 1);
    const auto& keys = tables.geometry.keys;
    int code = code_of(position.board[from_of(move)]);
    u32 key = footprint_at(ply).key ^ BLACK_TO_MOVE ^ keys[code][from_of(move)] ^ keys[code][to_of(move)];
    stack.nodes++;
    node.move = move;
    node.slot = slot_of(move);
    int victim = node.victim = make(move);
    if (victim != NOBODY) key ^= keys[code_of(victim)][to_of(move)];
    footprint_at(ply + 1).key = with_check(key, checkers != 0);
    child.in_check = checkers != 0;
    child.checker = highest(checkers | 1);
    child.idle_plies = victim == NOBODY ? node.idle_plies + 1 : 0;
    child.reversible_plies = victim == NOBODY ? min(node.reversible_plies + 1, TRAIL) : 0;
}

// Starts the search of a node's next move, or returns `GO_ON` if it has none left.
DEVICE int search_next_move(Memory& memory, Frame& node, int ply) {
    // Nothing is skipped until a move is known not to lose, so a loss is always proven.
    bool may_prune = ply > 0 && !is_loss(node.best);
    int depth = node.depth;
    for (Move move; (move = next_move(memory, node, ply, may_prune && !is_win(node.alpha))) != NO_MOVE;) {
        u32 checkers = checkers_after(move);
        if ((checkers & lanes_of(position.mover ^ 1)) != 0) continue;
        Candidate candidate{move, is_capture(move), checkers != 0, 0};
        if (depth > 0 && ++node.move_number > 1) {
            int history = candidate.is_capture ? capture_history(memory, move) : quiet_history(memory, node, move);
            candidate.reduction =
                600 + (LOG[min(depth, 31)] * LOG[min(int(node.move_number), 31)] * 370 - history * 110) / 1024;
        }
        if (may_prune && prunes(node, candidate)) continue;
        // The quiescence search counts only the moves that it plays.
        if (depth == 0) node.move_number++;

        bool is_extended = move == node.tt_move && node.has_lone_hope && ply < 2 * stack.root_depth;
        int full = node.child_depth = u8(depth == 0 ? 0 : depth - 1 + int(is_extended)), alpha = node.alpha;
        bool is_late = depth >= 2 && node.move_number > 1 + int(ply == 0);
        int reduced = is_late ? clamped(full - reduction_of(node, candidate), 1, full + 1) : full;
        step_down(node, ply, move, checkers);
        if (depth == 0 || (node.is_pv && node.move_number == 1))
            return descend(node, FULL_WINDOW, full, alpha, node.beta, false);
        return descend(node, reduced < full ? REDUCED : FULL_DEPTH, reduced, alpha, alpha + 1, is_late || !node.is_cut);
    }
    return GO_ON;
}

// Takes in a child's score. Returns `DESCEND` to search that child again, a score if a pass has settled the node, or
// `GO_ON`.
DEVICE int take_score(Memory& memory, Frame& node, int ply, int score) {
    int alpha = node.alpha;
    if (node.probe == NULL_MOVE) {
        position.mover ^= 1;
        // A win that needs a pass is not proven.
        return score < node.beta ? GO_ON : is_win(score) ? node.beta : score;
    }
    if (score > alpha && node.probe == REDUCED) {
        node.child_depth = u8(node.child_depth + int(score > alpha + 45 + 2 * node.child_depth));
        return descend(node, FULL_DEPTH, node.child_depth, alpha, alpha + 1, !node.is_cut);
    }
    if (score > alpha && node.probe == FULL_DEPTH && node.is_pv) {
        return descend(node, FULL_WINDOW, node.child_depth, alpha, node.beta, false);
    }
    unmake(node.move, node.victim);
    node.best = i16(max(int(node.best), score));
    if (ply > 0 && !is_loss(node.best)) {
        node.skips_quiets |= node.depth == 0;
        node.only_checks = is_futile(node, node.depth);
    }
    if (score > alpha) {
        node.alpha = i16(score);
        node.best_move = node.move;
        node.cutoffs += int(score >= node.beta && node.depth > 0);
    } else if (node.depth > 0 && node.failure_count < MAX_FAILURES) {
        memory.failures[ply][node.failure_count++] = node.move;
    }
    return GO_ON;
}
