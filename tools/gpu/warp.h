// The 32 lanes of a warp, on a GPU or emulated by loops.
//
// Code outside these calls is uniform: every lane runs it with the same values, and the emulation runs it once. Within
// one call, no lane may read what another writes.
#pragma once

#include <algorithm>
#include <cstdint>

using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using i8 = int8_t;
using i16 = int16_t;

constexpr int LANES = 32;

#ifdef __CUDACC__

#define DEVICE __device__ __forceinline__
#define ANYWHERE __host__ __device__ __forceinline__
#define PER_WARP __shared__
#define PER_DEVICE __constant__
#define UNROLL(times) _Pragma(#times)

constexpr u32 ALL_LANES = ~0U;

// A value that each lane keeps between calls.
template <class T> struct Lanes {
    T value;
    DEVICE T& operator[](int) { return value; }
};

template <class F> DEVICE void each(F work) {
    __syncwarp();
    work(int(threadIdx.x));
    __syncwarp();
}
template <class F> DEVICE u32 ballot(F test) { return __ballot_sync(ALL_LANES, test(int(threadIdx.x))); }
template <class F> DEVICE u32 reduce_or(F bits) { return __reduce_or_sync(ALL_LANES, u32(bits(int(threadIdx.x)))); }
template <class F> DEVICE int reduce_sum(F term) { return __reduce_add_sync(ALL_LANES, int(term(int(threadIdx.x)))); }
template <class F> DEVICE int reduce_max(F term) { return __reduce_max_sync(ALL_LANES, int(term(int(threadIdx.x)))); }
template <class F> DEVICE float reduce_floats(F term) {
    float sum = term(int(threadIdx.x));
    for (int step = 1; step < LANES; step *= 2) sum += __shfl_xor_sync(ALL_LANES, sum, step);
    return sum;
}
// Another lane's value. Every lane must ask at once.
template <class T> DEVICE T of_lane(Lanes<T>& values, int lane) { return __shfl_sync(ALL_LANES, values.value, lane); }
// The lanes whose value no higher lane has.
DEVICE u32 last_of_equals(Lanes<int>& values) {
    return __ballot_sync(ALL_LANES, __match_any_sync(ALL_LANES, values.value) >> threadIdx.x == 1);
}
DEVICE int post_increment(int& counter) { return atomicAdd(&counter, 1); }

DEVICE int count(u32 bits) { return __popc(bits); }
DEVICE int highest(u32 bits) {
    int place;
    asm("bfind.u32 %0, %1;" : "=r"(place) : "r"(bits));
    return place;
}
DEVICE u32 clamp_pair(u32 pair, u32 plus, u32 most) { return __viaddmin_s16x2_relu(pair, plus, most); }
DEVICE int dot_bytes(u32 left, u32 right, int sum) { return __dp4a(int(left), int(right), sum); }
DEVICE int dot_pairs(u32 first, u32 second, u32 bytes, int sum) {
    asm("dp2a.lo.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(first), "r"(bytes));
    asm("dp2a.hi.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(second), "r"(bytes));
    return sum;
}

#else

#define DEVICE inline
#define ANYWHERE inline
#define PER_WARP static thread_local
#define PER_DEVICE static
#define UNROLL(times)

using std::abs;
using std::max;
using std::min;

template <class T> struct Lanes {
    T values[LANES];
    T& operator[](int lane) { return values[lane]; }
};

template <class F> void each(F work) {
    for (int lane = 0; lane < LANES; lane++) work(lane);
}
template <class F> u32 reduce_or(F bits) {
    u32 all = 0;
    each([&](int lane) { all |= u32(bits(lane)); });
    return all;
}
template <class F> u32 ballot(F test) {
    return reduce_or([&](int lane) { return u32(bool(test(lane))) << lane; });
}
template <class F> int reduce_sum(F term) {
    u32 sum = 0;
    each([&](int lane) { sum += u32(term(lane)); });
    return int(sum);
}
template <class F> int reduce_max(F term) {
    int most = INT32_MIN;
    each([&](int lane) { most = max(most, int(term(lane))); });
    return most;
}
template <class F> float reduce_floats(F term) {
    float sum = 0;
    each([&](int lane) { sum += term(lane); });
    return sum;
}
template <class T> T of_lane(Lanes<T>& values, int lane) { return values[lane]; }
inline u32 last_of_equals(Lanes<int>& values) {
    return ballot([&](int lane) { return std::count(values.values + lane, values.values + LANES, values[lane]) == 1; });
}
inline int post_increment(int& counter) { return counter++; }

inline int count(u32 bits) { return __builtin_popcount(bits); }
inline int highest(u32 bits) { return 31 - __builtin_clz(bits); }

// Adds two pairs of 16-bit numbers, and clamps each sum between 0 and its half of `most`.
inline u32 clamp_pair(u32 pair, u32 plus, u32 most) {
    auto half = [&](int shift) {
        return u32(std::clamp<int>(i16((pair >> shift) + (plus >> shift)), 0, i16(most >> shift))) << shift;
    };
    return half(0) | half(16);
}

// Adds the products of four signed bytes with four others.
inline int dot_bytes(u32 left, u32 right, int sum) {
    for (int shift = 0; shift < 32; shift += 8) sum += i8(left >> shift) * i8(right >> shift);
    return sum;
}

// Adds the products of four unsigned 16-bit numbers with four signed bytes.
inline int dot_pairs(u32 first, u32 second, u32 bytes, int sum) {
    int more = u16(first) * i8(bytes) + u16(first >> 16) * i8(bytes >> 8) + u16(second) * i8(bytes >> 16) +
               u16(second >> 16) * i8(bytes >> 24);
    return int(u32(sum) + u32(more));
}

#endif

DEVICE int lowest(u32 bits) { return highest(bits & -bits); }
DEVICE int clamped(int value, int least, int most) { return max(least, min(value, most)); }
DEVICE u32 lanes_below(int lane) { return (1U << lane) - 1; }

// Sixteen bytes, which a lane loads at once.
struct alignas(16) Quad {
    u32 word[4];
};

template <class F> ANYWHERE Quad quad_of(F word) { return {{word(0), word(1), word(2), word(3)}}; }
ANYWHERE Quad operator+(Quad a, Quad b) {
    return quad_of([&](int i) { return a.word[i] + b.word[i]; });
}
ANYWHERE Quad operator-(Quad a, Quad b) {
    return quad_of([&](int i) { return a.word[i] - b.word[i]; });
}

// Another lane's quad, by the same rule as `of_lane`.
DEVICE Quad quad_of_lane(Lanes<Quad>& quads, int lane) {
#ifdef __CUDACC__
    return quad_of([&](int i) { return __shfl_sync(ALL_LANES, quads.value.word[i], lane); });
#else
    return quads[lane];
#endif
}
