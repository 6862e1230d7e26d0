// The histories that order moves, and those that correct the static eval.
#pragma once

#include "stack.h"

constexpr int HISTORY_LIMIT = 16384, CORRECTION_LIMIT = 8192;

DEVICE int slot_of(Move move) { return position.board[from_of(move)] * SQUARES + to_of(move); }
DEVICE u32 hash_of(int slot) { return u32(slot) * 0x9e3779b1 >> 16; }
DEVICE int bonus_for(int depth) { return min(900 * depth - 120, 2800); }

// History gravity: `value` moves less the nearer it is to the limit.
DEVICE void apply_bonus(i16& value, int bonus, int limit) { value = i16(value + bonus - value * abs(bonus) / limit); }

DEVICE i16& main_history(Memory& memory, const Frame& node, Move move, int slot) {
    auto is_attacked = [&](int square) { return bit_at(node.attacked[square >> 5], square); };
    return memory.main_history[slot][2 * is_attacked(from_of(move)) + is_attacked(to_of(move))];
}

DEVICE i16& continuation_history(Memory& memory, Frame& node, int back, int slot) {
    return memory.continuation_history[(hash_of(before(node, back).slot) + slot) % Memory::CONTINUATIONS];
}

DEVICE i16& capture_history(Memory& memory, Move move) {
    return memory.capture_history[slot_of(move)][kind_of(position.board[to_of(move)])];
}

DEVICE int quiet_history(Memory& memory, Frame& node, Move move) {
    int slot = slot_of(move);
    return main_history(memory, node, move, slot) + continuation_history(memory, node, 1, slot) +
           continuation_history(memory, node, 2, slot);
}

// Gives the best move a bonus, and those that were tried in vain a malus. A quiet one becomes the killer.
DEVICE void update_histories(Memory& memory, Frame& node, int ply) {
    int bonus = bonus_for(node.depth + int(!node.in_check && node.eval <= node.first_alpha));
    bool is_quiet = !is_capture(node.best_move);
    Lanes<int> bonuses, quiet_slots;
    each([&](int lane) {
        quiet_slots[lane] = NO_SLOT;
        if (lane > node.failure_count) return;
        Move move = lane == node.failure_count ? node.best_move : memory.failures[ply][lane];
        bonuses[lane] = lane == node.failure_count ? bonus : -bonus * 7 / 16;
        if (is_capture(move)) {
            apply_bonus(capture_history(memory, move), bonuses[lane] * 18 / 16, HISTORY_LIMIT);
        } else if (is_quiet) {
            quiet_slots[lane] = slot_of(move);
            apply_bonus(main_history(memory, node, move, quiet_slots[lane]), bonuses[lane] * 20 / 16, HISTORY_LIMIT);
        }
    });
    if (!is_quiet) return;
    node.killer = node.best_move;
    for (int back : {1, 2}) {
        if (before(node, back).slot == NO_SLOT) continue;
        each([&](int lane) {
            int slot = quiet_slots[lane];
            if (slot != NO_SLOT) apply_bonus(continuation_history(memory, node, back, slot), bonuses[lane], HISTORY_LIMIT);
        });
    }
}

DEVICE bool followed_quiet_move(Frame& node) { return before(node, 1).slot != NO_SLOT && before(node, 1).victim == NOBODY; }

// No move here was good enough, which speaks for the quiet move that led here.
DEVICE void update_fail_low_history(Memory& memory, Frame& node) {
    if (!followed_quiet_move(node)) return;
    Frame& parent = before(node, 1);
    int bonus = bonus_for(node.depth) / 2;
    apply_bonus(main_history(memory, parent, parent.move, parent.slot), bonus * 20 / 16, HISTORY_LIMIT);
    if (before(parent, 1).slot != NO_SLOT) apply_bonus(continuation_history(memory, parent, 1, parent.slot), bonus, HISTORY_LIMIT);
}

// Credits the quiet move that led here with its change to the static eval.
DEVICE void update_eval_history(Memory& memory, Frame& node) {
    Frame& parent = before(node, 1);
    if (!followed_quiet_move(node) || parent.in_check) return;
    int bonus = clamped((-node.eval - parent.eval) * 20, -1500, 1500);
    apply_bonus(main_history(memory, parent, parent.move, parent.slot), bonus, HISTORY_LIMIT);
}

DEVICE i16& move_correction(Memory& memory, Frame& node) { return memory.move_correction[before(node, 1).slot]; }

DEVICE i16& pair_correction(Memory& memory, Frame& node) {
    return memory.pair_correction[(hash_of(before(node, 2).slot) + before(node, 1).slot) % Memory::CORRECTIONS];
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
