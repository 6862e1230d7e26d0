// Runs batches of searches, and the trainer's jobs: side by side on a GPU, or else one by one on the CPU.
#pragma once

#include <cstddef>
#include <list>
#include <memory>

#include "search.h"

#ifdef __CUDACC__

// A multiprocessor holds 32 blocks, if each has at most 64 registers a lane and 6,272 bytes of shared memory.
__global__ __launch_bounds__(LANES, 32) void think_all(const Request* requests, Answer* answers, Memory* memories,
                                                       u32 salt) {
    const Request& request = requests[blockIdx.x];
    answers[blockIdx.x] = think(request, memories[request.seat], salt);
}

inline void check(cudaError_t error) {
    if (error != cudaSuccess) throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(error));
}

template <class Job> __global__ __launch_bounds__(LANES, 32) void warp_jobs(const __grid_constant__ Job job) {
    job(blockIdx.x);
}

template <class Job> __global__ void thread_jobs(const __grid_constant__ Job job, u32 count) {
    if (u32 number = blockIdx.x * blockDim.x + threadIdx.x; number < count) job(number);
}

template <class Job> void on_warps(u32 count, const Job& job) {
    warp_jobs<<<count, LANES>>>(job);
    check(cudaGetLastError());
}

template <class Job> void on_threads(u32 count, const Job& job) {
    thread_jobs<<<(count + 63) / 64, 64>>>(job, count);
    check(cudaGetLastError());
}

// Zeros, which last as long as the program.
template <class T> T* allocate(size_t count) {
    T* items;
    check(cudaMalloc(&items, count * sizeof(T)));
    check(cudaMemset(items, 0, count * sizeof(T)));
    return items;
}

// To the device or from it, once the jobs so far are done.
template <class T> void copy(T* to, const T* from, size_t count) {
    check(cudaMemcpy(to, from, count * sizeof(T), cudaMemcpyDefault));
}

inline void upload(const void* table, size_t size, size_t offset) {
    check(cudaMemcpyToSymbol(tables, table, size, offset));
    check(cudaDeviceSynchronize());
}

// Each thread has its own stream, so a batch takes up the multiprocessors that an earlier one's last searches leave
// idle.
inline void run_batch(const std::vector<Request>& requests, std::vector<Answer>& answers, Memory* memories, u32 salt) {
    cudaStream_t stream = cudaStreamPerThread;
    size_t asked_size = requests.size() * sizeof(Request), answered_size = answers.size() * sizeof(Answer);
    Request* asked;
    check(cudaMallocAsync(&asked, asked_size + answered_size, stream));
    auto* answered = reinterpret_cast<Answer*>(asked + requests.size());
    check(cudaMemcpyAsync(asked, requests.data(), asked_size, cudaMemcpyHostToDevice, stream));
    think_all<<<requests.size(), LANES, 0, stream>>>(asked, answered, memories, salt);
    check(cudaGetLastError());
    check(cudaStreamSynchronize(stream));
    check(cudaMemcpyAsync(answers.data(), answered, answered_size, cudaMemcpyDeviceToHost, stream));
    check(cudaFreeAsync(asked, stream));
    check(cudaStreamSynchronize(stream));
}

// Waits by sleeping, which leaves the cores to the trainer, and keeps freed buffers for the next batch.
inline void open_device() {
    cudaMemPool_t pool;
    uint64_t kept = UINT64_MAX;
    check(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
    check(cudaDeviceGetDefaultMemPool(&pool, 0));
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept));
}

#else

template <class Job> void on_warps(u32 count, const Job& job) {
    for (u32 number = 0; number < count; number++) job(number);
}

template <class Job> void on_threads(u32 count, const Job& job) { on_warps(count, job); }

template <class T> T* allocate(size_t count) {
    static std::list<std::vector<T>> arrays;
    return arrays.emplace_back(count).data();
}

template <class T> void copy(T* to, const T* from, size_t count) { std::copy_n(from, count, to); }

inline void upload(const void* table, size_t size, size_t offset) {
    std::memcpy(reinterpret_cast<u8*>(&tables) + offset, table, size);
}

inline void run_batch(const std::vector<Request>& requests, std::vector<Answer>& answers, Memory* memories, u32 salt) {
    for (size_t at = 0; at < requests.size(); at++)
        answers[at] = think(requests[at], memories[requests[at].seat], salt);
}

inline void open_device() {}

#endif
