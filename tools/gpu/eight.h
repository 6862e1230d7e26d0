// Eight numbers, which a lane loads at once. A GPU keeps them as halves, to halve the trainer's traffic.
#pragma once

#include "warp.h"

#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

struct alignas(16) Floats {
    float at[8];
};

template <class F> DEVICE Floats floats_of(F value) {
    return {{value(0), value(1), value(2), value(3), value(4), value(5), value(6), value(7)}};
}

DEVICE Floats operator+(const Floats& a, const Floats& b) {
    return floats_of([&](int i) { return a.at[i] + b.at[i]; });
}

#ifdef __CUDACC__

using Eight = Quad;

DEVICE __half2 pair_of(u32 word) { return __halves2half2(__ushort_as_half(word), __ushort_as_half(word >> 16)); }
DEVICE u32 word_of(__half2 pair) { return __half_as_ushort(pair.x) | u32(__half_as_ushort(pair.y)) << 16; }

DEVICE Floats widened(Eight eight) {
    return floats_of([&](int i) {
        return i % 2 == 0 ? __low2float(pair_of(eight.word[i / 2])) : __high2float(pair_of(eight.word[i / 2]));
    });
}
DEVICE Eight narrowed(const Floats& floats) {
    return quad_of([&](int i) { return word_of(__floats2half2_rn(floats.at[2 * i], floats.at[2 * i + 1])); });
}
DEVICE Eight plus(Eight a, Eight b) {
    for (int i = 0; i < 4; i++) asm("add.f16x2 %0, %0, %1;" : "+r"(a.word[i]) : "r"(b.word[i]));
    return a;
}
DEVICE void add_atomically(Eight& total, Eight more) {
    asm volatile("red.global.add.noftz.v4.f16x2 [%0], {%1, %2, %3, %4};" ::"l"(__cvta_generic_to_global(&total)),
                 "r"(more.word[0]), "r"(more.word[1]), "r"(more.word[2]), "r"(more.word[3]));
}

#else

using Eight = Floats;

inline Floats widened(const Eight& eight) { return eight; }
inline Eight narrowed(const Floats& floats) { return floats; }
inline Eight plus(const Eight& a, const Eight& b) { return a + b; }
inline void add_atomically(Eight& total, const Eight& more) { total = total + more; }

#endif
