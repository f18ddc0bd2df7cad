// Memory and files, for a program that ends at the first trouble.
#include "base.h"

#include <errno.h>
#include <stdarg.h>

typedef struct Block {
    struct Block *next;
    max_align_t bytes[];
} Block;

static Block *blocks;

static void free_all(void)
{
    while (blocks) {
        Block *const next = blocks->next;
        free(blocks);
        blocks = next;
    }
}

void *allocate(size_t count, size_t size)
{
    Block *const block = calloc(1, sizeof *block + count * size);
    if (!block) TROUBLE("out of memory");
    if (!blocks) atexit(free_all);
    block->next = blocks;
    blocks = block;
    return block->bytes;
}

char *format(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    const size_t size = (size_t)vsnprintf(NULL, 0, pattern, arguments) + 1;
    va_end(arguments);
    char *const text = allocate(size, 1);
    va_start(arguments, pattern);
    vsnprintf(text, size, pattern, arguments);
    va_end(arguments);
    return text;
}

void *bytes_read(const char *path, size_t *size)
{
    FILE *const file = fopen(path, "rb");
    if (!file) return NULL;
    const long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *bytes = NULL;
    if (length >= 0 && length < 1 << 30 && fseek(file, 0, SEEK_SET) == 0) {
        bytes = allocate((size_t)length + 1, 1);
        const size_t got = fread(bytes, 1, (size_t)length, file);
        if (size) *size = got;
    }
    fclose(file);
    return bytes;
}

FILE *file_create(const char *path)
{
    FILE *const file = fopen(path, "wb");
    if (!file) TROUBLE("cannot write %s: %s", path, strerror(errno));
    return file;
}

void file_close(FILE *file)
{
    const bool failed = ferror(file);
    if (fclose(file) != 0 || failed) TROUBLE("cannot write a work file: %s", strerror(errno));
}
