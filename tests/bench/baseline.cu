// What CUDA does with the same work on the same card. Each result is checked against the CPU, then
// timed by the GPU's own clock, and printed as JSON in the form that --bench writes.
//   baseline UUID [WORK:SIZE...]      WORK is gravity, copy, sum or scan
// Exits 0 if all is well, 1 on an error or a wrong result, 2 on bad usage, 3 with no such card.
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <numeric>
#include <string>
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

// ---- All pairs ----------------------------------------------------------------------------------

constexpr int TILE = 256;
constexpr float SOFTENING_SQUARED = 0.012f * 0.012f;

// One body a thread, the others a tile at a time through shared memory. It takes whole tiles only
// and moves nothing, so it has less to do than the steps that it is compared with.
__global__ void pull_all_pairs(const float4 *bodies, float4 *pulls, int count)
{
    __shared__ float4 tile[TILE];
    const int index = blockIdx.x * TILE + threadIdx.x;
    const float4 own = bodies[index];
    float3 pull = {0, 0, 0};
    for (int start = 0; start < count; start += TILE) {
        tile[threadIdx.x] = bodies[start + threadIdx.x];
        __syncthreads();
#pragma unroll 128
        for (int i = 0; i < TILE; i++) {
            const float3 to = {tile[i].x - own.x, tile[i].y - own.y, tile[i].z - own.z};
            const float nearness =
                rsqrtf(fmaf(to.x, to.x, fmaf(to.y, to.y, fmaf(to.z, to.z, SOFTENING_SQUARED))));
            const float strength = tile[i].w * nearness * nearness * nearness;
            pull = {fmaf(to.x, strength, pull.x), fmaf(to.y, strength, pull.y),
                    fmaf(to.z, strength, pull.z)};
        }
        __syncthreads();
    }
    pulls[index] = {pull.x, pull.y, pull.z, 0};
}

// A sample of the bodies, the first and the last among them. NaN fails.
static bool pulls_are_right(const std::vector<float4> &bodies, const std::vector<float4> &pulls)
{
    constexpr size_t SAMPLE = 32;
    for (size_t n = 0; n < SAMPLE; n++) {
        const size_t index = n * (bodies.size() - 1) / (SAMPLE - 1);
        const float4 own = bodies[index], found = pulls[index];
        double x = 0, y = 0, z = 0;
        for (const float4 &other : bodies) {
            const double dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
            const double squared = dx * dx + dy * dy + dz * dz + SOFTENING_SQUARED;
            const double strength = other.w / (squared * std::sqrt(squared));
            x += dx * strength, y += dy * strength, z += dz * strength;
        }
        if (!(std::hypot(found.x - x, found.y - y, found.z - z) <= 1e-3 * std::hypot(x, y, z)))
            return false;
    }
    return true;
}

static void time_gravity(const char *name, int count)
{
    if (count % TILE != 0) give_up(2, name, "the size must be a multiple of 256");
    const std::vector<uint32_t> words = random_words(4 * size_t(count));
    const auto unit = [&](size_t i) { return float(words[i]) / 4294967296.0f; };
    std::vector<float4> bodies(count);
    for (size_t i = 0; i < bodies.size(); i++)
        bodies[i] = {unit(4 * i), unit(4 * i + 1), unit(4 * i + 2), unit(4 * i + 3) / float(count)};
    const DeviceArray<float4> in(bodies), out(bodies.size());
    measure(
        name, 9, [&] { pull_all_pairs<<<count / TILE, TILE>>>(in.at, out.at, count); },
        [&] { return pulls_are_right(bodies, out.download()); });
}

// ---- Words --------------------------------------------------------------------------------------

static void time_copy(const char *name, int count)
{
    const std::vector<uint32_t> words = random_words(count);
    const DeviceArray<uint32_t> in(words), out(words.size());
    measure(
        name, 41,
        [&] { must(cudaMemcpyAsync(out.at, in.at, 4 * in.count, cudaMemcpyDeviceToDevice)); },
        [&] { return out.download() == words; });
}

// CUB's functions, given no scratch memory, say how much they need.
template <class Call>
static void time_cub(const char *name, const std::vector<uint32_t> &words,
                     const std::vector<uint32_t> &expected, Call call)
{
    const DeviceArray<uint32_t> in(words), out(expected.size());
    size_t bytes = 0;
    must(call(nullptr, bytes, in.at, out.at));
    const DeviceArray<char> scratch(bytes);
    measure(
        name, 101, [&] { must(call(scratch.at, bytes, in.at, out.at)); },
        [&] { return out.download() == expected; });
}

static void time_sum(const char *name, int count)
{
    const std::vector<uint32_t> words = random_words(count);
    time_cub(name, words, {std::accumulate(words.begin(), words.end(), 0U)},
             [=](void *scratch, size_t &bytes, uint32_t *in, uint32_t *out) {
                 return cub::DeviceReduce::Sum(scratch, bytes, in, out, count);
             });
}

static void time_scan(const char *name, int count)
{
    const std::vector<uint32_t> words = random_words(count);
    std::vector<uint32_t> sums(count);
    std::exclusive_scan(words.begin(), words.end(), sums.begin(), 0U);
    time_cub(name, words, sums, [=](void *scratch, size_t &bytes, uint32_t *in, uint32_t *out) {
        return cub::DeviceScan::ExclusiveSum(scratch, bytes, in, out, count);
    });
}

// ---- Main ---------------------------------------------------------------------------------------

// Vulkan and CUDA number the cards differently, but give each the same UUID.
static cudaDeviceProp choose_card(const char *uuid)
{
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status != cudaSuccess) give_up(3, "CUDA", cudaGetErrorString(status));
    for (int index = 0; index < count; index++) {
        cudaDeviceProp card;
        must(cudaGetDeviceProperties(&card, index));
        char digits[33];
        for (int i = 0; i < 16; i++)
            snprintf(digits + 2 * i, 3, "%02x", uint8_t(card.uuid.bytes[i]));
        if (std::string(digits) != uuid) continue;
        must(cudaSetDevice(index));
        return card;
    }
    give_up(3, uuid, "CUDA has no card with this UUID");
}

int main(int argc, char **argv)
{
    if (argc < 2) give_up(2, "usage", "baseline UUID [WORK:SIZE...]");
    printf("{\"device\": \"%s\", \"cuda\": \"%d.%d\", \"passes\": [", choose_card(argv[1]).name,
           CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    for (int i = 2; i < argc; i++) {
        const std::string name = argv[i], work = name.substr(0, name.find(':'));
        char *end = nullptr;
        const long size = work == name ? 0 : strtol(argv[i] + work.size() + 1, &end, 10);
        if (size < 1 || size > INT32_MAX || *end) give_up(2, argv[i], "is not WORK:SIZE");
        if (i > 2) putchar(',');
        if (work == "gravity") time_gravity(argv[i], int(size));
        else if (work == "copy") time_copy(argv[i], int(size));
        else if (work == "sum") time_sum(argv[i], int(size));
        else if (work == "scan") time_scan(argv[i], int(size));
        else give_up(2, argv[i], "the work is gravity, copy, sum or scan");
    }
    puts("\n]}");
}
