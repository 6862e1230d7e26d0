// Runs batches of searches: on a GPU with a warp for each, or else one by one on the CPU.
#pragma once

#include <cstddef>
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

inline Memory* allocate_memories(size_t seats) {
    Memory* memories;
    check(cudaMalloc(&memories, seats * sizeof(Memory)));
    check(cudaMemset(memories, 0, seats * sizeof(Memory)));
    return memories;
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

inline Memory* allocate_memories(size_t seats) {
    static std::vector<Memory> memories;
    memories.resize(seats);
    return memories.data();
}

inline void upload(const void* table, size_t size, size_t offset) {
    std::memcpy(reinterpret_cast<u8*>(&tables) + offset, table, size);
}

inline void run_batch(const std::vector<Request>& requests, std::vector<Answer>& answers, Memory* memories, u32 salt) {
    for (size_t at = 0; at < requests.size(); at++)
        answers[at] = think(requests[at], memories[requests[at].seat], salt);
}

inline void open_device() {}

#endif
