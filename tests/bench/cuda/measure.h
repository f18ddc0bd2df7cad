// What the CUDA baselines share: errors, arrays on the card, random input and the timing.
#pragma once
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

[[noreturn]] static void give_up(int status, const char *subject, const char *problem)
{
    fprintf(stderr, "baseline: %s: %s\n", subject, problem);
    exit(status);
}

static void must(cudaError_t status)
{
    if (status != cudaSuccess) give_up(1, "CUDA", cudaGetErrorString(status));
}

template <class T> struct DeviceArray {
    T *at = nullptr;
    const size_t count;

    explicit DeviceArray(size_t length) : count(length)
    {
        must(cudaMalloc(&at, count * sizeof(T)));
        must(cudaMemset(at, 0, count * sizeof(T)));
    }
    explicit DeviceArray(const std::vector<T> &from) : DeviceArray(from.size())
    {
        must(cudaMemcpy(at, from.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    }
    DeviceArray(const DeviceArray &) = delete;
    ~DeviceArray()
    {
        cudaFree(at);
    }
    std::vector<T> download() const
    {
        std::vector<T> to(count);
        must(cudaMemcpy(to.data(), at, count * sizeof(T), cudaMemcpyDeviceToHost));
        return to;
    }
};

static std::vector<uint32_t> random_words(size_t count)
{
    std::vector<uint32_t> words(count);
    uint64_t state = count;
    for (uint32_t &word : words) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        word = uint32_t(state >> 32);
    }
    return words;
}

// ---- Timing -------------------------------------------------------------------------------------

constexpr size_t WARM_UP_RUNS = 10;

// The host queues every run before it waits, as our frames are recorded ahead. Were it to wait
// after each, the GPU would idle until the next launch, and that would count against CUDA.
template <class Launch, class Check>
static void measure(const char *name, size_t samples, Launch launch, Check is_right)
{
    launch();
    must(cudaGetLastError());
    if (!is_right()) give_up(1, name, "the result differs from the CPU's");

    std::vector<cudaEvent_t> stamps(WARM_UP_RUNS + samples);
    for (cudaEvent_t &stamp : stamps) must(cudaEventCreate(&stamp));
    for (cudaEvent_t stamp : stamps) {
        launch();
        must(cudaEventRecord(stamp));
    }
    must(cudaDeviceSynchronize());

    printf("\n  {\"name\": \"%s\", \"samples_ms\": [", name);
    for (size_t run = WARM_UP_RUNS; run < stamps.size(); run++) {
        float ms = 0;
        must(cudaEventElapsedTime(&ms, stamps[run - 1], stamps[run]));
        printf("%s%.6f", run > WARM_UP_RUNS ? ", " : "", ms);
    }
    printf("]}");
    for (cudaEvent_t stamp : stamps) must(cudaEventDestroy(stamp));
}
