// CUDA's copy, and CUB's sum, scan and radix sort.
#pragma once
#include "measure.h"

#include <algorithm>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <numeric>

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

// Each key's value is its first place, so the values prove a stable sort without the CPU making
// one: each leads back to its key, and equal keys have rising places.
static bool is_stable_sort(const std::vector<uint32_t> &input, const std::vector<uint32_t> &keys,
                           const std::vector<uint32_t> &places)
{
    for (size_t i = 0; i < keys.size(); i++) {
        if (places[i] >= input.size() || input[places[i]] != keys[i]) return false;
        if (i > 0 && std::pair(keys[i - 1], places[i - 1]) >= std::pair(keys[i], places[i]))
            return false;
    }
    return true;
}

// As in radix_sort.comp, the input stays as it is, so every run sorts the same random keys.
static void time_sort(const char *name, int count, bool with_values)
{
    const std::vector<uint32_t> words = random_words(count);
    std::vector<uint32_t> places(count);
    std::iota(places.begin(), places.end(), 0U);
    const DeviceArray<uint32_t> keys(words), values(places);
    const DeviceArray<uint32_t> keys_out(words.size()), values_out(words.size());
    const auto sort = [&](bool pairs, void *scratch, size_t &bytes, uint32_t *to) {
        must(pairs ? cub::DeviceRadixSort::SortPairs(scratch, bytes, keys.at, to, values.at,
                                                     values_out.at, count)
                   : cub::DeviceRadixSort::SortKeys(scratch, bytes, keys.at, to, count));
    };
    size_t pair_bytes = 0, key_bytes = 0;
    sort(true, nullptr, pair_bytes, nullptr);
    sort(false, nullptr, key_bytes, nullptr);
    size_t bytes = std::max(pair_bytes, key_bytes);
    const DeviceArray<char> scratch(bytes);
    // Keys that were sorted alone are checked by the places that a sort of pairs finds.
    const DeviceArray<uint32_t> unchecked(words.size());
    if (!with_values) sort(true, scratch.at, bytes, unchecked.at);
    measure(
        name, 21, [&] { sort(with_values, scratch.at, bytes, keys_out.at); },
        [&] { return is_stable_sort(words, keys_out.download(), values_out.download()); });
}
