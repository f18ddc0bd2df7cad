// All-pairs gravity in CUDA: the twins of galaxy.comp and of galaxy_fast.comp.
#pragma once
#include "measure.h"

constexpr int TILE = 256;
constexpr float SOFTENING_SQUARED = 0.012f * 0.012f;

__device__ float inverse_cube(float3 to)
{
    const float nearness =
        rsqrtf(fmaf(to.x, to.x, fmaf(to.y, to.y, fmaf(to.z, to.z, SOFTENING_SQUARED))));
    return nearness * nearness * nearness;
}

template <class Vector> __device__ void add_scaled(Vector &sum, float3 to, float scale)
{
    sum.x = fmaf(to.x, scale, sum.x);
    sum.y = fmaf(to.y, scale, sum.y);
    sum.z = fmaf(to.z, scale, sum.z);
}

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
            add_scaled(pull, to, tile[i].w * inverse_cube(to));
        }
        __syncthreads();
    }
    pulls[index] = {pull.x, pull.y, pull.z, 0};
}

// The twin of galaxy_fast.comp, which explains the method: each pair is worked out once, by a
// block of threads that takes two blocks of bodies. Of some thirty ways to write and unroll its
// loops, this was the fastest. Without the two loops that run only once, nvcc chooses other
// registers, and it takes a tenth longer.
constexpr int BLOCK = 1024, SLOTS = 33, LANES = 128, OWN = BLOCK / LANES;

__global__ void __launch_bounds__(LANES)
    pull_pairs_once(const float4 *bodies, float3 *actions, float3 *reactions, int blocks, int round)
{
    __shared__ float4 tile[LANES], tile_pulls[LANES];
    const int lane = threadIdx.x, block = blockIdx.x, slot = blockIdx.y;
    const int gap = round * SLOTS + slot, other_block = (block + gap) % blocks;
    actions += slot * blocks * BLOCK + block * BLOCK;
    reactions += slot * blocks * BLOCK + other_block * BLOCK;
    if (gap * blocks + block >= blocks * (blocks + 1) / 2) {
        for (int i = lane; i < BLOCK && round == 0; i += LANES) actions[i] = reactions[i] = {};
        return;
    }

    float4 own[OWN];
    float3 own_pulls[OWN] = {};
#pragma unroll
    for (int i = 0; i < OWN; i++) own[i] = bodies[block * BLOCK + i * LANES + lane];
    const auto pull_both_ways = [&](const float4 other, float4 &pull) {
#pragma unroll
        for (int i = 0; i < OWN; i++) {
            const float3 to = {other.x - own[i].x, other.y - own[i].y, other.z - own[i].z};
            const float strength = inverse_cube(to);
            add_scaled(own_pulls[i], to, other.w * strength);
            add_scaled(pull, to, -own[i].w * strength);
        }
    };

    for (int first = 0; first < BLOCK; first += LANES) {
        for (int i = lane; i < LANES; i += LANES) {
            tile[i] = bodies[other_block * BLOCK + first + i];
            const float3 earlier = round > 0 ? reactions[first + i] : float3{};
            tile_pulls[i] = {earlier.x, earlier.y, earlier.z, 0};
        }
        __syncthreads();
#pragma unroll 1
        for (int warp = 0; warp < LANES; warp += 32) {
#pragma unroll 1
            for (int turn = warp; turn < warp + 32; turn += 2) {
#pragma unroll
                for (int n = 0; n < 2; n++) {
                    const int held = lane ^ turn ^ n;
                    float4 pull = tile_pulls[held];
                    pull_both_ways(tile[held], pull);
                    tile_pulls[held] = pull;
                    __syncwarp();
                }
            }
            __syncthreads();
        }
        for (int i = lane; i < LANES; i += LANES) {
            const float4 pull = gap > 0 ? tile_pulls[i] : float4{};
            reactions[first + i] = {pull.x, pull.y, pull.z};
        }
    }

#pragma unroll
    for (int i = 0; i < OWN; i++) {
        if (round > 0) add_scaled(own_pulls[i], actions[i * LANES + lane], 1);
        actions[i * LANES + lane] = own_pulls[i];
    }
}

__global__ void add_slots(const float3 *actions, const float3 *reactions, float4 *pulls, int count)
{
    const int index = blockIdx.x * LANES + threadIdx.x;
    float4 pull = {};
#pragma unroll
    for (int slot = 0; slot < SLOTS; slot++) {
        add_scaled(pull, actions[slot * count + index], 1);
        add_scaled(pull, reactions[slot * count + index], 1);
    }
    pulls[index] = pull;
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

static std::vector<float4> random_bodies(int count)
{
    const std::vector<uint32_t> words = random_words(4 * size_t(count));
    const auto unit = [&](size_t i) { return float(words[i]) / 4294967296.0f; };
    std::vector<float4> bodies(count);
    for (size_t i = 0; i < bodies.size(); i++)
        bodies[i] = {unit(4 * i), unit(4 * i + 1), unit(4 * i + 2), unit(4 * i + 3) / float(count)};
    return bodies;
}

static void time_gravity(const char *name, int count)
{
    if (count % TILE != 0) give_up(2, name, "the size must be a multiple of 256");
    const std::vector<float4> bodies = random_bodies(count);
    const DeviceArray<float4> in(bodies), out(bodies.size());
    measure(
        name, 9, [&] { pull_all_pairs<<<count / TILE, TILE>>>(in.at, out.at, count); },
        [&] { return pulls_are_right(bodies, out.download()); });
}

static void time_gravity_once(const char *name, int count)
{
    if (count % BLOCK != 0) give_up(2, name, "the size must be a whole number of blocks");
    const std::vector<float4> bodies = random_bodies(count);
    const DeviceArray<float4> in(bodies), out(bodies.size());
    const DeviceArray<float3> actions(SLOTS * bodies.size()), reactions(actions.count);
    const int blocks = count / BLOCK, gaps = blocks / 2 + 1;
    const auto step = [&] {
        for (int round = 0; round * SLOTS < gaps; round++)
            pull_pairs_once<<<dim3(blocks, SLOTS), LANES>>>(in.at, actions.at, reactions.at, blocks,
                                                            round);
        add_slots<<<count / LANES, LANES>>>(actions.at, reactions.at, out.at, count);
    };
    measure(name, 9, step, [&] { return pulls_are_right(bodies, out.download()); });
}
