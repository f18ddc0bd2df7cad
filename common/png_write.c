// A PNG is a signature and a list of chunks. Its rows are filtered, which turns smooth colour into
// small numbers, and then deflated.
#include "png_write.h"

#include "deflate.h"
#include "output.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHANNELS = 3, MAX_CHUNK = 1 << 20, CHUNK_FRAME = 12, HEADER_SIZE = 13 };

// ---- Filters ------------------------------------------------------------------------------------

// A filter stores each byte less a guess, made from the same channel of the pixels before it.
enum { NONE, LEFT, UP, AVERAGE, PAETH, FILTERS };

// Of the three neighbours, the one nearest to left + up - corner.
static int paeth(int left, int up, int corner)
{
    const int to_left = abs(up - corner), to_up = abs(left - corner);
    const int to_corner = abs(left + up - 2 * corner);
    const int other = to_up <= to_corner ? up : corner;
    const int to_other = to_up <= to_corner ? to_up : to_corner;
    return to_left <= to_other ? left : other;
}

// Rows are padded with zeros to a multiple of SPAN, and have a black pixel on their left. Loops of
// a fixed length with no edge cases become vector code.
enum { SPAN = 16 };

typedef struct {
    uint8_t by[FILTERS][SPAN];
} Span;

static Span filter_span(const uint8_t *row, const uint8_t *above)
{
    Span span;
    for (int i = 0; i < SPAN; i++) {
        const int left = row[i - CHANNELS], up = above[i], corner = above[i - CHANNELS];
        span.by[NONE][i] = row[i];
        span.by[LEFT][i] = (uint8_t)(row[i] - left);
        span.by[UP][i] = (uint8_t)(row[i] - up);
        span.by[AVERAGE][i] = (uint8_t)(row[i] - (left + up) / 2);
        span.by[PAETH][i] = (uint8_t)(row[i] - paeth(left, up, corner));
    }
    return span;
}

// Writes the number of the filter that leaves the smallest values, then those values.
static void filter_row(const uint8_t *row, const uint8_t *above, size_t size, Span *spans,
                       uint8_t *out)
{
    uint64_t cost[FILTERS] = {0};
    for (size_t i = 0; i < size; i += SPAN) {
        const Span *span = &spans[i / SPAN];
        spans[i / SPAN] = filter_span(row + i, above + i);
        for (int filter = 0; filter < FILTERS; filter++) {
            uint32_t sum = 0;
            for (int j = 0; j < SPAN; j++) sum += (uint32_t)abs((int8_t)span->by[filter][j]);
            cost[filter] += sum;
        }
    }
    int best = NONE;
    for (int filter = 0; filter < FILTERS; filter++)
        if (cost[filter] < cost[best]) best = filter;
    *out++ = (uint8_t)best;
    for (size_t i = 0; i < size; i++) out[i] = spans[i / SPAN].by[best][i % SPAN];
}

// Returns all rows, filtered, or NULL if memory runs out.
static uint8_t *filter_picture(const uint8_t *rgba, size_t width, size_t height)
{
    const size_t size = CHANNELS * width, padded = CHANNELS + size + SPAN;
    uint8_t *filtered = calloc(height, 1 + size), *two_rows = calloc(2, padded);
    Span *spans = calloc(size / SPAN + 1, sizeof *spans);
    if (filtered && two_rows && spans) {
        for (size_t y = 0; y < height; y++) {
            uint8_t *row = two_rows + y % 2 * padded + CHANNELS;
            const uint8_t *above = two_rows + (y + 1) % 2 * padded + CHANNELS;
            for (size_t x = 0; x < width; x++)
                memcpy(row + CHANNELS * x, rgba + 4 * (y * width + x), CHANNELS);
            filter_row(row, above, size, spans, filtered + y * (1 + size));
        }
    } else {
        free(filtered);
        filtered = NULL;
    }
    free(spans);
    free(two_rows);
    return filtered;
}

// ---- Chunks -------------------------------------------------------------------------------------

static uint32_t crc32(const uint8_t *bytes, size_t size)
{
    uint32_t table[256];
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t value = byte;
        for (int bit = 0; bit < 8; bit++) value = value >> 1 ^ (value & 1 ? 0xEDB88320U : 0);
        table[byte] = value;
    }
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < size; i++) crc = crc >> 8 ^ table[(crc ^ bytes[i]) & 0xFF];
    return ~crc;
}

// The put_ functions return the place after what they wrote.
static uint8_t *put_bytes(uint8_t *out, const void *bytes, size_t size)
{
    memcpy(out, bytes, size);
    return out + size;
}

static uint8_t *put_number(uint8_t *out, uint32_t number)
{
    for (int shift = 24; shift >= 0; shift -= 8) *out++ = (uint8_t)(number >> shift);
    return out;
}

static uint8_t *put_chunk(uint8_t *out, const char type[4], const void *data, size_t size)
{
    uint8_t *checked = put_number(out, (uint32_t)size);
    out = put_bytes(put_bytes(checked, type, 4), data, size);
    return put_number(out, crc32(checked, 4 + size));
}

// Returns the whole file, or NULL if memory runs out.
static uint8_t *assemble(uint32_t width, uint32_t height, const uint8_t *stream, size_t stream_size,
                         size_t *file_size)
{
    static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};
    const size_t chunks = stream_size / MAX_CHUNK + 3;
    uint8_t *file = malloc(sizeof signature + HEADER_SIZE + stream_size + chunks * CHUNK_FRAME);
    if (!file) return NULL;

    uint8_t header[HEADER_SIZE] = {[8] = 8, [9] = 2}; // 8 bits a channel, RGB
    put_number(put_number(header, width), height);
    uint8_t *out = put_bytes(file, signature, sizeof signature);
    out = put_chunk(out, "IHDR", header, sizeof header);
    for (size_t done = 0; done < stream_size; done += MAX_CHUNK) {
        const size_t left = stream_size - done;
        out = put_chunk(out, "IDAT", stream + done, left < MAX_CHUNK ? left : MAX_CHUNK);
    }
    out = put_chunk(out, "IEND", "", 0);
    *file_size = (size_t)(out - file);
    return file;
}

bool png_write(const char *path, const uint8_t *rgba, uint32_t width, uint32_t height)
{
    if (!width || !height || width > INT32_MAX || height > INT32_MAX) {
        fprintf(stderr, "cannot write %s: a PNG cannot be %ux%u\n", path, width, height);
        return false;
    }
    size_t stream_size = 0, file_size = 0;
    const size_t filtered_size = (1 + (size_t)CHANNELS * width) * height;
    uint8_t *filtered = filter_picture(rgba, width, height);
    uint8_t *stream = filtered ? deflate_compress(filtered, filtered_size, &stream_size) : NULL;
    free(filtered);
    uint8_t *file = stream ? assemble(width, height, stream, stream_size, &file_size) : NULL;
    free(stream);
    if (!file) fprintf(stderr, "cannot write %s: out of host memory\n", path);
    const bool written = file && output_write(path, file, file_size);
    free(file);
    return written;
}
