// The move picker, with the stages of `src/search/move_picker.rs`. The lanes score a list's moves side by side.
#pragma once

#include "history.h"

// A quiet move's score loses so many bits, to fit 16.
constexpr int QUIET_SHIFT = 3;

DEVICE int ranked(Move move, int score) { return score * 65536 + move; }
DEVICE int unlikely_floor(const Frame& node) { return max(-4000 * node.depth >> QUIET_SHIFT, -32000); }

// Where a piece may go while its king is in check. Some of those moves still leave it so.
DEVICE Bits evasions(const Frame& node, int lane) {
    int checker = position.squares[node.checker];
    Bits path = tables.geometry.paths[king_of(position.mover)][checker];
    return (lane & 15) == KING_LANE || has(path, position.squares[lane]) ? ~Bits{} : path | only(checker);
}

// Writes the moves to the squares that `targets` gives for each of the mover's pieces, and returns how many there are.
template <class F> DEVICE int list_moves(const Frame& node, F targets) {
    Lanes<Bits> squares;
    Lanes<int> ends;
    each([&](int lane) {
        squares[lane] = color_of(lane) == position.mover ? targets(lane) : Bits{};
        if (node.in_check) squares[lane] = squares[lane] & evasions(node, lane);
        ends[lane] = count(squares[lane]);
    });
    int total = reduce_sum([&](int lane) { return ends[lane]; });
    if (total == 0) return 0;
    UNROLL(unroll)
    for (int step = 1; step < 16; step *= 2) {
        Lanes<int> earlier = ends;
        each([&](int lane) {
            int more = of_lane(earlier, (lane - step) & 31);
            ends[lane] += (lane & 15) >= step ? more : 0;
        });
    }
    each([&](int lane) {
        Move* end = scratch.listing.moves + ends[lane];
        UNROLL(unroll)
        for (int word = 0; word < 3; word++) {
            Move first = move_of(position.squares[lane], 32 * word);
            for (u32 bits = squares[lane].word[word]; bits != 0; bits ^= 1U << highest(bits))
                *--end = first + highest(bits);
        }
    });
    return total;
}

// The attacks must be those of the position.
DEVICE void list_captures(Memory& memory, Frame& node, int ply) {
    int total = list_moves(node, [](int lane) { return attacks.of_piece[lane] & position.sides[position.mover ^ 1]; });
    node.bad_captures = 0;
    node.captures = ballot([&](int lane) {
        if (lane >= total) return false;
        Move move = scratch.listing.moves[lane];
        memory.captures[ply][lane] =
            ranked(move, 3 * worth_of(position.board[to_of(move)]) + capture_history(memory, move) / 8);
        return move != node.tt_move;
    });
}

DEVICE void list_quiets(Memory& memory, Frame& node, int ply) {
    wait_for(FOR_QUIET_MOVES);
    Scene& scene = scratch.listing.scene;
    if (stack.attacks_found_at != ply) find_attacks();
    bool uses_policy = !node.in_check && !node.only_checks;
    if (!node.in_check) grade_squares(scene, scratch.listing.steppers);
    if (uses_policy)
        find_hidden(scene, before(node, 1).slot == NO_SLOT ? NOBODY : position.board[to_of(before(node, 1).move)]);
    int total = list_moves(node, [&](int lane) {
        Bits targets = is_among(lane, CANNON_LANES) ? attacks.lines[OPEN + line_place(lane)] : attacks.of_piece[lane];
        if (node.only_checks && !(scene.uncovering >> lane & 1)) {
            const Grades* grades = scene.grades[kind_of(lane)];
            targets = targets & bits_of([&](int i) { return grades[i].aims[0] & grades[i].aims[1]; });
        }
        return targets & ~position.occupied;
    });
    each([&](int lane) {
        UNROLL(unroll 1)
        for (int at = lane; at < total; at += LANES) {
            Move move = scratch.listing.moves[at];
            int score = quiet_history(memory, node, move), piece = position.board[from_of(move)];
            bool is_kept = true;
            if (uses_policy) {
                int traits = traits_of(scene, piece, to_of(move));
                score += 14 * (clamped(log_chance(scene, piece, move, traits), -2100, 0) + 900);
                is_kept = may_check(traits);
            }
            score = is_kept ? max(score >> QUIET_SHIFT, unlikely_floor(node)) : score >> QUIET_SHIFT;
            memory.quiets[ply][at] = move == node.tt_move || move == node.killer ? INT32_MIN : ranked(move, score);
        }
    });
    node.quiet_count = total;
    node.ceiling = INT32_MAX;
}

// Takes the best of the captures at `places` out of them, and returns it under its score.
DEVICE int take_capture(Memory& memory, int ply, u32& places, u32& place) {
    Lanes<int> listed;
    u32 left = places;
    int best =
        reduce_max([&](int lane) { return listed[lane] = left >> lane & 1 ? memory.captures[ply][lane] : INT32_MIN; });
    place = ballot([&](int lane) { return listed[lane] == best; });
    places = left ^ place;
    return best;
}

DEVICE int take_quiet(Memory& memory, Frame& node, int ply) {
    int ceiling = node.ceiling;
    return node.ceiling = reduce_max([&](int lane) {
               int best = INT32_MIN;
               UNROLL(unroll 1)
               for (int at = lane; at < node.quiet_count; at += LANES) {
                   int listed = memory.quiets[ply][at];
                   best = listed < ceiling ? max(best, listed) : best;
               }
               return best;
           });
}

// The next pseudo-legal move, or none. `skips_unlikely` leaves out the quiet moves that score below the floor.
DEVICE Move next_move(Memory& memory, Frame& node, int ply, bool skips_unlikely) {
    u32 place;
    if (node.stage == TT_MOVE) {
        node.stage = GOOD_CAPTURES;
        if (node.tt_move != NO_MOVE) return node.tt_move;
    }
    if (node.stage == GOOD_CAPTURES) {
        while (node.captures != 0) {
            int listed = take_capture(memory, ply, node.captures, place);
            if ((node.depth == 0 && !node.in_check) || see_ge(Move(listed), -(listed >> 16) / 32 - 20))
                return Move(listed);
            node.bad_captures |= place;
        }
        node.stage = KILLER;
    }
    if (node.skips_quiets) node.stage = BAD_CAPTURES;
    if (node.stage == KILLER) {
        node.stage = LIST_QUIETS;
        if (node.killer != node.tt_move && !is_capture(node.killer) && is_pseudo_legal(node.killer)) return node.killer;
    }
    if (node.stage == LIST_QUIETS) {
        node.stage = QUIETS;
        list_quiets(memory, node, ply);
    }
    if (node.stage == QUIETS) {
        int listed = take_quiet(memory, node, ply);
        if (listed != INT32_MIN && !(skips_unlikely && listed >> 16 < unlikely_floor(node))) return Move(listed);
        node.stage = BAD_CAPTURES;
    }
    return node.bad_captures == 0 ? NO_MOVE : Move(take_capture(memory, ply, node.bad_captures, place));
}
