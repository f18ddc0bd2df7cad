// What every part of the checker needs: memory, files, and a way to give up.
#ifndef BASE_H
#define BASE_H

#include "../../../common/check.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_WRONG = 1, EXIT_TROUBLE = 2 }; // the answer is at fault; the machine or the checker is

// Prints one line of the verdict and yields false, for `return WRONG("why");`.
#define WRONG(...) (printf(__VA_ARGS__), putchar('\n'), false)
#define TROUBLE(...) (fprintf(stderr, __VA_ARGS__), fputc('\n', stderr), exit(EXIT_TROUBLE))

// Zeroed memory that lasts until the checker exits, a second later.
void *allocate(size_t count, size_t size);
char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2)));

// The bytes, with a zero after them; NULL if the file cannot be read. `size` may be NULL.
void *bytes_read(const char *path, size_t *size);
FILE *file_create(const char *path);
void file_close(FILE *file);

static inline uint32_t divide_up(uint32_t count, uint32_t by)
{
    return (count + by - 1) / by;
}

static inline uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

// For qsort: -1, 0 or 1.
static inline int order(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

#endif
