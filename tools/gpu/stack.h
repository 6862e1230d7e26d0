// The search's stack, and what a game keeps from one search to the next.
#pragma once

#include "policy.h"

constexpr int MAX_PLY = 16;
constexpr int MATE = 32000, INFINITE = MATE + 1, RULE_WIN = 30000, LEAST_WIN = RULE_WIN - MAX_PLY;
constexpr int NO_EVAL = -INFINITE;
constexpr int MAX_QUIETS = 128, MAX_FAILURES = LANES - 1;
// A move's slot is its piece and its destination. This one stands for a pass, and for the move before the root.
constexpr int NO_SLOT = SLOTS;
// So many frames come before the root's, and two after the last, so that looking around needs no test.
constexpr int FRAMES_BEFORE_ROOT = 4, FRAMES = FRAMES_BEFORE_ROOT + MAX_PLY + 2;

DEVICE bool is_win(int score) { return score >= LEAST_WIN; }
DEVICE bool is_loss(int score) { return score <= -LEAST_WIN; }
DEVICE bool is_decisive(int score) { return abs(score) >= LEAST_WIN; }

enum Bound : u8 { NO_BOUND, LOWER, UPPER, EXACT };
enum Stage : u8 { TT_MOVE, GOOD_CAPTURES, KILLER, LIST_QUIETS, QUIETS, BAD_CAPTURES };
// Which search of a move is under way.
enum Probe : u8 { NULL_MOVE, REDUCED, FULL_DEPTH, FULL_WINDOW };

// A node. A GPU would save the locals of a recursive search once for each lane, so they are kept here instead.
struct Frame {
    // The opponent's attacks.
    u32 attacked[3];
    // The places in the list of the captures that are still to be judged, and of those that were put off.
    u32 captures, bad_captures;
    // Every quiet move that is left is listed below this.
    int ceiling;
    i16 alpha, beta, first_alpha, best, eval, raw_eval;
    Move move, best_move, tt_move, killer;
    u16 slot;
    u8 depth, child_depth;
    // The plies since a capture, and those of them that a repetition can reach back over.
    u8 idle_plies, reversible_plies;
    u8 move_number, failure_count, quiet_count, cutoffs, victim, checker;
    Stage stage;
    Probe probe;
    bool is_pv, is_cut, tt_pv, in_check, is_improving, has_lone_hope, skips_quiets, only_checks;
};

// A position of the game or of the line being searched.
struct Footprint {
    // The lowest bit tells whether it is in check.
    u32 key;
    u32 hunted;
};

// How far back a repetition is looked for.
constexpr int TRAIL = 16;

struct alignas(16) Entry {
    u32 key;
    i16 score, eval;
    Move move;
    i8 depth;
    Bound bound;
    u8 age;
    bool tt_pv;
};

struct Memory {
    static constexpr u32 ENTRIES = 8192, PAIRS = 32768;

    Entry table[ENTRIES];
    // By side, origin and destination, and whether each of those is attacked.
    i16 main_history[2][SQUARES][2][SQUARES][2];
    i16 capture_history[SLOTS][8];
    // By an earlier move's slot and this one's.
    i16 continuation_history[SLOTS + 1][SLOTS];
    // By the last move's slot, and by a hash of the last two.
    i16 move_correction[SLOTS + 1], pair_correction[PAIRS];
    // Each is a score above a move.
    int captures[MAX_PLY][LANES], quiets[MAX_PLY][MAX_QUIETS];
    Move failures[MAX_PLY][LANES];
    Footprint trail[2 * TRAIL];
    u8 squares[LANES];
    u8 age;
};

struct Stack {
    Frame frames[FRAMES];
    Footprint trail[TRAIL + MAX_PLY];
    int ply, nodes, root_depth;
    // The ply of the node whose attacks were found last.
    int attacks_found_at;
    u8 age;
};

// Room for work that no two steps need at once.
union Scratch {
    struct {
        Changes changes;
        ThreatLists threats;
    } evaluation;
    struct {
        Scene scene;
        union {
            Bits steppers[16];
            Move moves[MAX_QUIETS];
        };
    } listing;
};

PER_WARP Stack stack;
PER_WARP Scratch scratch;

DEVICE Frame& frame_at(int ply) { return stack.frames[FRAMES_BEFORE_ROOT + ply]; }
DEVICE Footprint& footprint_at(int ply) { return stack.trail[TRAIL + ply]; }
DEVICE Frame& before(Frame& node, int plies) { return (&node)[-plies]; }
DEVICE Frame& after(Frame& node, int plies) { return (&node)[plies]; }
