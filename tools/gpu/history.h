// The histories that order moves, and those that correct the static eval.
#pragma once

#include "stack.h"

constexpr int HISTORY_LIMIT = 16384, CORRECTION_LIMIT = 8192;

DEVICE int slot_of(Move move) {
    return OWN_SLOTS * position.mover + policy_slot(position.board[from_of(move)], to_of(move));
}
DEVICE int bonus_for(int depth) { return min(900 * depth - 120, 2800); }

// History gravity: `value` moves less the nearer it is to the limit.
DEVICE void apply_bonus(i16& value, int bonus, int limit) { value = i16(value + bonus - value * abs(bonus) / limit); }

DEVICE i16& main_history(Memory& memory, const Frame& node, int side, Move move) {
    auto is_attacked = [&](int square) { return bit_at(node.attacked[square >> 5], square); };
    return memory.main_history[side][from_of(move)][is_attacked(from_of(move))][to_of(move)][is_attacked(to_of(move))];
}

DEVICE i16& continuation_history(Memory& memory, Frame& node, int back, int slot) {
    return memory.continuation_history[before(node, back).slot][slot];
}

DEVICE i16& capture_history(Memory& memory, Move move) {
    return memory.capture_history[slot_of(move)][kind_of(position.board[to_of(move)])];
}

DEVICE int quiet_history(Memory& memory, Frame& node, Move move) {
    int slot = slot_of(move), sum = main_history(memory, node, position.mover, move);
    for (int back : {1, 2, 4}) sum += continuation_history(memory, node, back, slot);
    return sum;
}

// Reads every value before it writes one, so that the waits for memory overlap.
DEVICE void update_quiet(Memory& memory, Frame& node, int side, Move move, int slot, int bonus) {
    i16 main = main_history(memory, node, side, move), continuations[3];
    for (int at = 0; at < 3; at++) continuations[at] = continuation_history(memory, node, 1 << at, slot);
    apply_bonus(main, bonus * 20 / 16, HISTORY_LIMIT);
    main_history(memory, node, side, move) = main;
    for (int at = 0; at < 3; at++) {
        apply_bonus(continuations[at], bonus * 17 / (at < 2 ? 16 : 32), HISTORY_LIMIT);
        if (before(node, 1 << at).slot != NO_SLOT)
            continuation_history(memory, node, 1 << at, slot) = continuations[at];
    }
}

// Gives the best move a bonus, and those that were tried in vain a malus. A quiet one becomes the killer.
DEVICE void update_histories(Memory& memory, Frame& node, int ply) {
    int bonus = bonus_for(node.depth + int(!node.in_check && node.eval <= node.first_alpha)),
        failures = node.failure_count;
    bool is_quiet = !is_capture(node.best_move);
    Lanes<Move> moves;
    Lanes<int> slots;
    each([&](int lane) {
        moves[lane] = lane < failures ? memory.failures[ply][lane] : node.best_move;
        slots[lane] = slot_of(moves[lane]);
    });
    // Twin pieces share their slots. The best move's lane is the last, so it wins.
    u32 writers = last_of_equals(slots);
    each([&](int lane) {
        int own = lane < failures ? -bonus * 7 / 16 : bonus;
        if (!(writers >> lane & 1)) return;
        if (is_capture(moves[lane])) {
            apply_bonus(capture_history(memory, moves[lane]), own * 18 / 16, HISTORY_LIMIT);
        } else if (is_quiet) {
            update_quiet(memory, node, position.mover, moves[lane], slots[lane], own);
        }
    });
    if (is_quiet) node.killer = node.best_move;
}

DEVICE bool followed_quiet_move(Frame& node) {
    return before(node, 1).slot != NO_SLOT && before(node, 1).victim == NOBODY;
}

// No move here was good enough, which speaks for the quiet move that led here.
DEVICE void update_fail_low_history(Memory& memory, Frame& node) {
    Frame& parent = before(node, 1);
    if (followed_quiet_move(node))
        update_quiet(memory, parent, position.mover ^ 1, parent.move, parent.slot, bonus_for(node.depth) / 2);
}

// Credits the quiet move that led here with its change to the static eval.
DEVICE void update_eval_history(Memory& memory, Frame& node) {
    Frame& parent = before(node, 1);
    if (!followed_quiet_move(node) || parent.in_check) return;
    int bonus = clamped((-node.eval - parent.eval) * 20, -1500, 1500);
    apply_bonus(main_history(memory, parent, position.mover ^ 1, parent.move), bonus, HISTORY_LIMIT);
}

DEVICE i16& move_correction(Memory& memory, Frame& node) { return memory.move_correction[before(node, 1).slot]; }

DEVICE i16& pair_correction(Memory& memory, Frame& node) {
    return memory.pair_correction[u32(before(node, 2).slot * (SLOTS + 1) + before(node, 1).slot) % Memory::PAIRS];
}

// The centipawns to add to a node's static eval.
DEVICE int correction(Memory& memory, Frame& node) {
    return (move_correction(memory, node) + pair_correction(memory, node)) * 6 / 1024;
}

DEVICE void update_correction(Memory& memory, Frame& node, int error) {
    int bonus = clamped(error * node.depth * 2, -CORRECTION_LIMIT / 4, CORRECTION_LIMIT / 4);
    apply_bonus(move_correction(memory, node), bonus, CORRECTION_LIMIT);
    apply_bonus(pair_correction(memory, node), bonus, CORRECTION_LIMIT);
}
