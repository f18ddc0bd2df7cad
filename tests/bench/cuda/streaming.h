// The job of 08_pathtracer/examples/streaming in CUDA: the same kernel, input, runs and check, with
// pinned memory and three streams. Like that program, it is timed on the host's clock.
#pragma once
#include "measure.h"

#include <algorithm>
#include <chrono>

__global__ void advance(uint4 *words, uint32_t multiplier, uint32_t increment, uint32_t rounds)
{
    uint4 &mine = words[blockIdx.x * blockDim.x + threadIdx.x];
    uint4 state = mine;
    for (uint32_t i = 0; i < rounds; i++) {
        state.x = state.x * multiplier + increment;
        state.y = state.y * multiplier + increment;
        state.z = state.z * multiplier + increment;
        state.w = state.w * multiplier + increment;
    }
    mine = state;
}

class Streaming
{
    static constexpr size_t SLOTS = 4;
    static constexpr uint32_t MULTIPLIER = 1664525;
    const size_t count, chunk; // in words
    const uint32_t rounds;
    DeviceArray<uint32_t> slots;
    uint32_t *host = nullptr;
    uint32_t multiplier = 1, increment = 0; // all the runs so far, as one step
    cudaStream_t streams[3];
    cudaEvent_t done[3][SLOTS];

    static uint32_t input(uint64_t index)
    {
        return uint32_t(index * 0x9E3779B97F4A7C15U >> 32);
    }
    static double milliseconds()
    {
        const auto now = std::chrono::steady_clock::now().time_since_epoch();
        return std::chrono::duration<double, std::milli>(now).count();
    }
    void launch(int step, size_t first, uint32_t addend, cudaStream_t stream, size_t slot)
    {
        uint32_t *const at = slots.at + slot * chunk;
        const size_t bytes = 4 * std::min(chunk, count - first);
        if (step == 0) must(cudaMemcpyAsync(at, host + first, bytes, cudaMemcpyDefault, stream));
        if (step == 1)
            advance<<<bytes / 1024, 64, 0, stream>>>((uint4 *)at, MULTIPLIER, addend, rounds);
        if (step == 2) must(cudaMemcpyAsync(host + first, at, bytes, cudaMemcpyDefault, stream));
    }

  public:
    enum Order { SERIAL, STREAM_A_STEP, STREAM_A_CHUNK };
    double step_ms[3] = {}; // of the serial runs

    Streaming(size_t mib, size_t chunk_kib, uint32_t steps)
        : count(mib << 18), chunk(chunk_kib << 8), rounds(steps), slots(SLOTS * chunk)
    {
        must(cudaMallocHost(&host, 4 * count));
        for (size_t i = 0; i < count; i++) host[i] = input(i);
        for (int step = 0; step < 3; step++) {
            must(cudaStreamCreate(&streams[step]));
            for (cudaEvent_t &event : done[step])
                must(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
        }
    }
    ~Streaming()
    {
        cudaFreeHost(host);
    }

    // Three streams can be used in two ways: each takes one step of every chunk, as our queues do,
    // or every step of each third chunk, which needs no events.
    double run(Order order, uint32_t addend)
    {
        for (uint32_t i = 0; i < rounds; i++) {
            multiplier *= MULTIPLIER;
            increment = increment * MULTIPLIER + addend;
        }
        const double start = milliseconds();
        for (size_t n = 0; n * chunk < count; n++) {
            for (int step = 0; step < 3; step++) {
                if (order == STREAM_A_CHUNK) {
                    launch(step, n * chunk, addend, streams[n % 3], n % 3);
                } else if (order == STREAM_A_STEP) {
                    must(cudaStreamWaitEvent(streams[step], done[(step + 2) % 3][n % SLOTS]));
                    launch(step, n * chunk, addend, streams[step], n % SLOTS);
                    must(cudaEventRecord(done[step][n % SLOTS], streams[step]));
                } else {
                    const double before = milliseconds();
                    launch(step, n * chunk, addend, streams[step], n % SLOTS);
                    must(cudaStreamSynchronize(streams[step]));
                    step_ms[step] += milliseconds() - before;
                }
            }
        }
        must(cudaGetLastError());
        must(cudaDeviceSynchronize());
        return milliseconds() - start;
    }
    bool is_right() const
    {
        for (size_t i = 0; i < count; i++)
            if (host[i] != input(i) * multiplier + increment) return false;
        return true;
    }
};

// The work is streaming:ROUNDS, on 4 GiB in chunks of 32 MiB. Its time is that of the faster use of
// the streams. The passes that follow it are the serial run and its steps.
static void time_streaming(const char *name, int rounds)
{
    Streaming job(4096, 32768, uint32_t(rounds));
    job.run(Streaming::STREAM_A_STEP, 1);
    const double serial = job.run(Streaming::SERIAL, 3);
    const double by_step = job.run(Streaming::STREAM_A_STEP, 5);
    const double by_chunk = job.run(Streaming::STREAM_A_CHUNK, 7);
    if (!job.is_right()) give_up(1, name, "the result differs from the CPU's");
    const auto print = [](const char *pass, double ms, const char *after) {
        printf("\n  {\"name\": \"%s\", \"samples_ms\": [%.6f]}%s", pass, ms, after);
    };
    print(name, std::min(by_step, by_chunk), ",");
    print("a stream a step", by_step, ",");
    print("a stream a chunk", by_chunk, ",");
    print("serial", serial, ",");
    print("upload", job.step_ms[0], ",");
    print("kernel", job.step_ms[1], ",");
    print("download", job.step_ms[2], "");
}
