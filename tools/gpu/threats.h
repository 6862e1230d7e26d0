// The net's threat features, numbered as in `src/eval/nnue/threats.rs`.
#pragma once

#include "attacks.h"

constexpr int MAJOR_THREATS = 0, VICTIM_THREATS = MAJOR_THREATS + 3 * 3 * 4 * 2 * 14;
constexpr int PIN_THREATS = VICTIM_THREATS + 6 * 16 * 4 * 2, AIM_THREATS = PIN_THREATS + 3 * 7 * 16;
constexpr int CHECK_THREATS = AIM_THREATS + 8 * 8 * 16, SIEGE_THREATS = CHECK_THREATS + 243;
constexpr int SUPPORT_THREATS = SIEGE_THREATS + 27 * 4 * 9, BALANCE_THREATS = SUPPORT_THREATS + 27 * 3 * 9;
static_assert(BALANCE_THREATS + 27 * 27 == THREATS);
constexpr int NO_SCREEN = 7;

struct ThreatLists {
    // Where a side's horses, chariots and cannons cannot go safely.
    Bits unsafe[2][3];
    u16 threats[2][64];
    int counts[2];
};

// For one word of the board: fills in the unsafe squares, and returns the side's checks. There are two bits for each
// kind of piece, and then the enemy king's free squares.
DEVICE u32 survey_word(ThreatLists& lists, int color, int word) {
    Reach ours = attacks.reach[color][word], theirs = attacks.reach[color ^ 1][word];
    u32 own = position.sides[color].word[word], minors = theirs.horses | theirs.cannons;
    u32 for_horse = own | theirs.cheap | (theirs.once & ~ours.twice), closed = for_horse | minors | theirs.chariots;
    lists.unsafe[color][0].word[word] = for_horse;
    lists.unsafe[color][1].word[word] = for_horse | minors;
    lists.unsafe[color][2].word[word] = position.occupied.word[word] | theirs.cheap | (theirs.once & ~ours.once);

    auto check = [&](u32 squares) { return u32((squares & ~own) != 0) | u32((squares & ~closed) != 0) << 1; };
    int enemy = king_of(color ^ 1), place = line_place(king_lane(color ^ 1)), king = king_of(color);
    u32 file = 1023U << ((king & 31) - rank_of(king));
    u32 faced = attacks.lines[OPEN + line_place(king_lane(color))].word[word] & file;
    u32 exits =
        attacks.of_piece[king_lane(color ^ 1)].word[word] & ~(position.sides[color ^ 1].word[word] | ours.once | faced);
    return check(attacks.lines[OPEN + place].word[word] & ours.chariots) |
           check(attacks.lines[SCREENED + place].word[word] & ours.cannon_steps) << 2 |
           check(word_of(steps_from(HORSE_ORIGINS, enemy), word) & ours.horses) << 4 |
           check(tables.geometry.steps[PAWN_ORIGINS + color][enemy][0].word[word] & ours.pawns) << 6 |
           min(count(exits), 2) << 8;
}

DEVICE int army_of(u32 lanes) {
    return 9 * count(lanes & CHARIOT_LANES) + 3 * count(lanes & CANNON_LANES) + count(lanes & HORSE_LANES);
}

// The four features of a whole side. `living` and `crossed` have its lanes first.
DEVICE int side_threat(int which, u32 living, u32 crossed, u32 checks) {
    int army = army_of(living);
    u32 guarded = which == 0 ? living >> 16 : living;
    int guards = 3 * count(guarded & ADVISOR_LANES) + count(guarded & ELEPHANT_LANES);
    int siege = SIEGE_THREATS + (army * 4 + min(count(living & PAWN_LANES), 3)) * 9 + guards;
    int support = SUPPORT_THREATS + (army * 3 + min(count(crossed & PAWN_LANES), 2)) * 9 + guards;
    int balance = BALANCE_THREATS + army * 27 + army_of(living >> 16);
    u32 digits = (checks & 0x55) + (checks >> 1 & 0x55);
    u32 by_checks =
        81 * (digits & 3) + 27 * (digits >> 2 & 3) + 9 * (digits >> 4 & 3) + 3 * (digits >> 6) + (checks >> 8 & 3);
    return which == 0 ? siege : which == 1 ? support : which == 2 ? balance : CHECK_THREATS + int(by_checks);
}

DEVICE int major_threat(const ThreatLists& lists, int lane) {
    int kind = kind_of(lane) - HORSE, rank = own_rank(position.squares[lane], color_of(lane)),
        standing = attacks.standings[lane];
    Bits moves = kind_of(lane) == CANNON ? attacks.lines[OPEN + line_place(lane)] : attacks.of_piece[lane];
    int cheapest = (standing & BY_CHEAP) ? 3 : (standing & BY_MINOR) ? 2 : int((standing & ATTACKED) != 0);
    int place = (kind * 3 + int(rank >= 2) + int(rank >= 5)) * 4 + cheapest;
    int safe_moves = min(count(moves & ~lists.unsafe[color_of(lane)][kind]), 13);
    return MAJOR_THREATS + (place * 2 + int((standing & GUARDED) != 0)) * 14 + safe_moves;
}

// It is a feature of the side that attacks the piece.
DEVICE int victim_threat(int lane) {
    int standing = attacks.standings[lane], at_home = int(own_rank(position.squares[lane], color_of(lane)) < 5);
    int guards = (standing & GUARDED_TWICE) ? 3 : count(u32(standing & (GUARDED | GUARDED_CHEAPLY)));
    return VICTIM_THREATS + (((kind_of(lane) - 1) * 16 + (standing & 15)) * 4 + guards) * 2 + at_home;
}

// Takes a screen out of `screens`, and returns its class.
DEVICE int take_screen(Bits& screens, int color) {
    if (!any(screens)) return NO_SCREEN;
    int square = last_of(screens);
    screens = screens & ~only(square);
    return int(0x61504030202020ULL >> 4 * (code_of(position.board[square]) ^ color) & 7);
}

DEVICE int latent_threat(int lane, int target) {
    int from = position.squares[lane], to = position.squares[target], kind = kind_of(lane);
    int traits = 4 * max(kind_of(target) - 2, 0) + 2 * int((attacks.standings[target] & GUARDED) != 0) +
                 int(from - rank_of(from) == to - rank_of(to));
    Bits screens = tables.geometry.paths[to][from] & position.occupied;
    int first = take_screen(screens, color_of(lane)), second = take_screen(screens, color_of(lane));
    int pin = PIN_THREATS + ((kind == HORSE ? 2 : int(kind == KING)) * 7 + first) * 16;
    return traits + (kind == CANNON ? AIM_THREATS + (min(first, second) * 8 + max(first, second)) * 16 : pin);
}

// The enemy's king and majors that a major or a king would attack if its screens or its legs were otherwise.
DEVICE u32 latent_targets(int lane) {
    int square = position.squares[lane], kind = kind_of(lane);
    Bits reached = kind == HORSE ? tables.geometry.steps[2 * HORSE][square][0] & ~attacks.of_piece[lane]
                                 : Cross(square).set(kind == CANNON ? 2 : 1);
    u32 targets = 0;
    for (Bits left = reached & position.sides[color_of(lane) ^ 1]; any(left);) {
        int at = last_of(left);
        targets |= 1U << position.board[at];
        left = left & ~only(at);
    }
    return targets & 0x10001 * ((kind == KING ? 0 : MAJOR_LANES) | 1U << KING_LANE);
}

DEVICE void list_threats(ThreatLists& lists, u32 living) {
    lists.counts[RED] = lists.counts[BLACK] = 4;
    u32 checks =
        reduce_or([&](int lane) { return lane < 6 ? survey_word(lists, lane & 1, lane >> 1) << 16 * (lane & 1) : 0; });
    u32 crossed = living & ballot([](int lane) { return own_rank(position.squares[lane], color_of(lane)) >= 5; });
    each([&](int lane) {
        int color = color_of(lane), shift = 16 * color;
        auto add = [&](int side, int threat) { lists.threats[side][post_increment(lists.counts[side]) & 63] = threat; };
        if ((lane & 15) < 4) {
            u32 own_first = color == RED ? living : living >> 16 | living << 16;
            lists.threats[color][lane & 3] = side_threat(lane & 3, own_first, crossed >> shift, checks >> shift);
        }
        if ((attacks.standings[lane] & ATTACKED) && (lane & 15) != KING_LANE) add(color ^ 1, victim_threat(lane));
        if ((lane & 15) < FIRST_HORSE || !(living >> lane & 1)) return;
        if ((lane & 15) != KING_LANE) add(color, major_threat(lists, lane));
        for (u32 targets = latent_targets(lane); targets != 0; targets &= targets - 1)
            add(color, latent_threat(lane, lowest(targets)));
    });
}
