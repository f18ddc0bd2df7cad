// What the checkers share: arrays of words as --load and --dump have them, and a stopwatch.
#ifndef ARRAYS_H
#define ARRAYS_H

#include "random.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct {
    size_t count;
    uint32_t *at;
} Array;

static inline void require(bool condition, const char *what)
{
    if (condition) return;
    fprintf(stderr, "bad %s\n", what);
    _Exit(2);
}

static inline uint32_t number(const char *text)
{
    char *end = NULL;
    const unsigned long long value = strtoull(text, &end, 0);
    require(end != text && *end == '\0' && value <= UINT32_MAX, text);
    return (uint32_t)value;
}

// Zeroed, and aligned for any type.
static inline Array array_create(size_t count)
{
    const Array array = {count, calloc(count + 1, sizeof(uint32_t))};
    require(array.at != NULL, "size");
    return array;
}

static inline Array array_read(const char *path)
{
    FILE *const file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, path);
    const long bytes = ftell(file);
    require(bytes >= 0 && bytes % 4 == 0 && fseek(file, 0, SEEK_SET) == 0, path);
    const Array array = array_create((size_t)bytes / 4);
    require(fread(array.at, 4, array.count, file) == array.count && fclose(file) == 0, path);
    return array;
}

static inline void array_write(const char *path, const void *words, size_t count)
{
    FILE *const file = fopen(path, "wb");
    require(file && fwrite(words, 4, count, file) == count && fclose(file) == 0, path);
}

// Holds a file against the CPU's words, and returns how many items of `stride` words are wrong.
static inline size_t array_compare(const char *path, Array expected, size_t stride)
{
    const Array found = array_read(path);
    require(found.count == expected.count && found.count > 0, "length of the answer");
    size_t wrong = 0;
    for (size_t item = 0; item < found.count / stride; item++) {
        size_t i = item * stride;
        while (i + 1 < (item + 1) * stride && found.at[i] == expected.at[i]) i++;
        if (found.at[i] != expected.at[i] && wrong++ == 0)
            printf("item %zu, word %zu is %08x, not %08x\n", item, i % stride, found.at[i],
                   expected.at[i]);
    }
    free(found.at);
    return wrong;
}

// Runs `work` once to warm up, and then prints the milliseconds of each of seven runs.
static inline void print_times(void (*volatile work)(const void *), const void *job)
{
    for (int run = 0; run <= 7; run++) {
        struct timespec start, end;
        require(timespec_get(&start, TIME_UTC) != 0, "clock");
        work(job);
        require(timespec_get(&end, TIME_UTC) != 0, "clock");
        const double ms = 1e3 * (double)(end.tv_sec - start.tv_sec) +
                          1e-6 * (double)(end.tv_nsec - start.tv_nsec);
        if (run > 0) printf("%.6f\n", ms);
    }
}

#endif
