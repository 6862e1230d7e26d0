// Keeps the warps of a multiprocessor in the same part of the code.
//
// The search is three times the size of the instruction cache, and warps that roam freely spend most of their time
// waiting for instructions. So each part may be begun only in a window of a period, by the multiprocessor's clock. A
// barrier would do the same, but every warp would then wait for the slowest. The numbers were tuned on an H100, and
// change no result.
#pragma once

#include "warp.h"

constexpr u32 PERIOD_CYCLES = 49000;

// In hundredths of the period.
struct Window {
    u32 opens, lasts;
};

constexpr Window FOR_NODES{40, 55}, FOR_EVALS{2, 37}, FOR_QUIET_MOVES{8, 7}, FOR_ATTACKS{95, 72};

DEVICE void wait_for([[maybe_unused]] Window window) {
#ifdef __CUDACC__
    // The product wraps once a period.
    constexpr u32 STEP = ~0U / PERIOD_CYCLES, HUNDREDTH = ~0U / 100;
    while (u32(clock()) * STEP - window.opens * HUNDREDTH > window.lasts * HUNDREDTH) __nanosleep(100);
    __syncwarp();
#endif
}
