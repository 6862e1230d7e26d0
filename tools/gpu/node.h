// A node's first steps and its last: the rules, the transposition table, the static eval and forward pruning.
//
// The numbers have the meanings that `src/search/params.rs` gives them, but are set for short searches.
#pragma once

#include "picker.h"

// What a step returns in place of a score: the node goes on to its next move, or a child is ready to be entered.
constexpr int GO_ON = INFINITE + 1, DESCEND = INFINITE + 2;
constexpr int MOVE_LIMIT = 120;
constexpr u32 BLACK_TO_MOVE = 0x9e3779b8;

DEVICE bool settles(Bound bound, int score, int threshold) {
    return (bound & (score >= threshold ? LOWER : UPPER)) != 0;
}
DEVICE u32 with_check(u32 key, bool in_check) { return (key & ~1U) | u32(in_check); }
DEVICE Entry& entry_at(Memory& memory, int ply) { return memory.table[(footprint_at(ply).key >> 1) % Memory::ENTRIES]; }

// A mate is stored by its distance from the node, not from the root.
DEVICE int shifted_mate(int score, int plies) {
    return abs(score) <= RULE_WIN ? score : score > 0 ? score + plies : score - plies;
}

DEVICE void store(Memory& memory, const Frame& node, int ply, int depth, int score, Bound bound) {
    Entry &place = entry_at(memory, ply), old = place;
    u32 key = footprint_at(ply).key;
    bool is_known = old.key == key, is_fresh = u8(stack.age - old.age) <= u8(!is_known);
    if (is_fresh && bound != EXACT && depth + (is_known ? 4 : 2) + 2 * int(node.tt_pv) <= old.depth) return;
    // A verdict on a repetition holds only for the path that led here.
    if (is_decisive(score) && abs(score) <= RULE_WIN) bound = NO_BOUND;
    Move move = node.best_move == NO_MOVE && is_known ? old.move : node.best_move;
    place = {key, i16(shifted_mate(score, ply)), node.raw_eval, move, i8(depth), bound, stack.age, node.tt_pv};
}

// How badly one side behaved through a cycle that ends at `ply`: 2 for perpetual check, 1 for perpetual chase, or 0.
// Its opponent is to move `first` plies back.
DEVICE int fault_in_cycle(int ply, int length, int first, u32 prey) {
    u32 always_checks = 1;
    UNROLL(unroll 1)
    for (int back = 1; back <= length; back++) {
        Footprint footprint = footprint_at(ply - back);
        bool has_just_moved = (back - first) % 2 == 0;
        always_checks &= has_just_moved ? footprint.key : 1;
        prey &= !has_just_moved ? ~footprint.hunted : (footprint.key & 1) ? 0 : footprint.hunted;
    }
    return (always_checks & 1) ? 2 : int(prey != 0);
}

// The rules' verdict on a node, or `GO_ON`. A repetition counts inside the tree, and otherwise the third time.
DEVICE int adjudicate(const Frame& node, int ply, bool& is_repeating) {
    if (node.idle_plies >= MOVE_LIMIT) return 0;
    u32 repeats = ballot([&](int back) {
        return back >= 4 && back <= node.reversible_plies && footprint_at(ply - back).key == footprint_at(ply).key;
    });
    is_repeating = repeats != 0;
    if (!is_repeating || (count(repeats) == 1 && lowest(repeats) >= ply)) return GO_ON;
    int ours = fault_in_cycle(ply, lowest(repeats), 1, lanes_of(position.mover ^ 1));
    int theirs = fault_in_cycle(ply, lowest(repeats), 0, lanes_of(position.mover));
    return ours == theirs ? 0 : ours < theirs ? RULE_WIN - ply : ply - RULE_WIN;
}

// Sets the window and the depth of a node that has been made, and steps down to it.
DEVICE int descend(Frame& node, Probe probe, int depth, int alpha, int beta, bool is_cut) {
    Frame& child = after(node, 1);
    node.probe = probe;
    child.alpha = i16(-beta);
    child.beta = i16(-alpha);
    child.depth = u8(max(depth, 0));
    child.is_pv = probe == FULL_WINDOW && node.is_pv;
    child.is_cut = is_cut;
    stack.ply++;
    return DESCEND;
}

DEVICE int pass(Frame& node, int ply, int depth) {
    Frame& child = after(node, 1);
    stack.nodes++;
    position.mover ^= 1;
    node.slot = NO_SLOT;
    child.in_check = false;
    child.idle_plies = node.idle_plies;
    child.reversible_plies = 0;
    footprint_at(ply + 1).key = footprint_at(ply).key ^ BLACK_TO_MOVE;
    return descend(node, NULL_MOVE, depth, node.beta - 1, node.beta, false);
}

// Reverse futility pruning.
DEVICE bool is_far_ahead(const Frame& node, int guess) {
    int depth = node.depth, doubt = abs(node.eval - node.raw_eval) * 10 / 16;
    int spare = guess - node.beta - doubt - (18 + 3 * depth) * depth + 16 * int(node.is_improving);
    if (depth > 9 || node.tt_pv || spare < 0) return false;
    return spare >= 70 || (ballot([](int lane) { return is_outpriced(lane); }) & lanes_of(position.mover)) == 0;
}

DEVICE bool may_pass(Frame& node, int guess) {
    return node.depth >= 2 && guess >= node.beta && node.eval >= node.beta + 40 - 10 * node.depth &&
           before(node, 1).slot != NO_SLOT && (living_lanes() >> 16 * position.mover & MAJOR_LANES) != 0;
}

// A static eval, faded toward a draw as the move limit nears, and shifted by the correction history.
DEVICE int corrected(const Frame& node, int raw, int shift) {
    return raw * (256 - max(node.idle_plies - 20, 0)) / 256 + shift;
}

// Finds a node's static eval, and returns the best guess at its score.
DEVICE int assess(Memory& memory, Frame& node, const Entry& entry, int shift) {
    int raw = entry.eval != NO_EVAL ? entry.eval : evaluate(scratch.evaluation.changes, scratch.evaluation.threats);
    int eval = corrected(node, raw, shift);
    node.raw_eval = i16(raw);
    node.eval = i16(eval);
    node.is_improving = before(node, 2).eval != NO_EVAL && eval > before(node, 2).eval;
    node.has_lone_hope = node.is_cut && entry.bound == LOWER && eval + 25 < node.beta;
    if (node.depth > 0) update_eval_history(memory, node);
    return settles(entry.bound, entry.score, eval) && !is_decisive(entry.score) ? entry.score : eval;
}

// Opens the node at the top of the stack. A depth of 0 is the quiescence search.
DEVICE int enter(Memory& memory, Move root_move) {
    wait_for(FOR_NODES);
    int ply = stack.ply;
    Frame& node = frame_at(ply);
    Entry entry = entry_at(memory, ply);
    int shift = correction(memory, node), beta = node.beta;
    bool is_repeating = false;
    if (int verdict = ply == 0 ? GO_ON : adjudicate(node, ply, is_repeating); verdict != GO_ON) return verdict;

    if (entry.key != footprint_at(ply).key) entry = {0, 0, NO_EVAL, NO_MOVE, 0, NO_BOUND, 0, false};
    if (is_repeating || node.idle_plies >= MOVE_LIMIT - 16) entry.bound = NO_BOUND;
    entry.score = i16(shifted_mate(entry.score, -ply));
    if (!node.is_pv && entry.depth >= node.depth && settles(entry.bound, entry.score, beta)) return entry.score;

    // Most nodes that were evaluated before end here, and need no attacks.
    if (node.depth == 0 && entry.eval != NO_EVAL && entry.bound == NO_BOUND && !is_decisive(beta)) {
        int eval = corrected(node, entry.eval, shift);
        if (eval >= beta) return (eval + beta) / 2;
    }
    wait_for(FOR_ATTACKS);
    find_attacks();
    stack.attacks_found_at = ply;
    node.tt_pv = entry.tt_pv || (node.is_pv && node.depth > 0);
    node.eval = node.raw_eval = NO_EVAL;
    node.is_improving = node.has_lone_hope = false;
    node.best_move = NO_MOVE;
    int guess = node.in_check ? 0 : assess(memory, node, entry, shift);
    if (ply == MAX_PLY - 1) return guess;

    bool stands = node.depth == 0 && !node.in_check;
    bool may_prune = !node.is_pv && !node.in_check && !is_decisive(beta);
    if (entry.eval == NO_EVAL && !node.in_check) store(memory, node, ply, -1, 0, NO_BOUND);
    if (stands ? guess >= beta : may_prune && is_far_ahead(node, guess))
        return is_decisive(beta) ? guess : (guess + beta) / 2;

    node.first_alpha = node.alpha;
    node.best = i16(stands ? guess : ply - MATE);
    if (stands) node.alpha = i16(max(int(node.alpha), guess));
    Move tt_move = ply == 0 && root_move != NO_MOVE ? root_move : entry.move;
    node.tt_move = (!stands || is_capture(tt_move)) && is_pseudo_legal(tt_move) ? tt_move : NO_MOVE;
    node.stage = TT_MOVE;
    node.skips_quiets = stands;
    node.only_checks = false;
    node.move_number = node.failure_count = 0;
    list_captures(memory, node, ply);
    footprint_at(ply).hunted = stands ? 0 : hunted_lanes();
    if (stands) return GO_ON;

    for (int word = 0; word < 3; word++) node.attacked[word] = attacks.reach[position.mover ^ 1][word].once;
    after(node, 1).killer = NO_MOVE;
    after(node, 2).cutoffs = 0;
    if (may_prune && may_pass(node, guess)) {
        return pass(node, ply, node.depth - (4500 + 358 * node.depth + min((guess - beta) * 5, 3072)) / 1024);
    }
    // Internal iterative reduction.
    if (ply > 0 && (node.is_pv || node.is_cut) && tt_move == NO_MOVE && node.depth >= 4) node.depth--;
    return GO_ON;
}

// Closes a node whose moves have been searched, and returns its score.
DEVICE int leave(Memory& memory, Frame& node, int ply) {
    int score = node.best, depth = node.depth, beta = node.beta;
    Bound bound = score >= beta ? LOWER : node.best_move != NO_MOVE && node.is_pv && depth > 0 ? EXACT : UPPER;
    if (depth > 0 && node.move_number > 0) {
        node.best_move != NO_MOVE ? update_histories(memory, node, ply) : update_fail_low_history(memory, node);
        // A shallow fail high is a rough guess, so its score is pulled toward beta.
        if (ply > 0 && score > beta && !is_decisive(score) && !is_decisive(beta))
            score = (score * depth + beta) / (depth + 1);
        bool is_tactical =
            node.in_check || is_decisive(score) || (node.best_move != NO_MOVE && is_capture(node.best_move));
        if (ply > 0 && !is_tactical && settles(bound, score, node.eval))
            update_correction(memory, node, score - node.eval);
    }
    store(memory, node, ply, depth, score, bound);
    return score;
}
