// Drives the code in common/, and checks what it writes with libpng and zlib.
#include "../../common/deflate.h"
#include "../../common/output.h"
#include "../../common/png_write.h"
#include "picture.h"
#include "random.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

static const char USAGE[] =
    "encoder write KIND W H FILE   writes a made-up picture\n"
    "encoder verify KIND W H FILE  checks that the file holds exactly that picture\n"
    "encoder copy PNG FILE         decodes with libpng, encodes again\n"
    "encoder ratio PNG             prints its size over zlib's for the same rows, and the filters\n"
    "encoder pictures SEED COUNT   round trips of random pictures\n"
    "encoder streams SEED COUNT    round trips of random bytes\n"
    "encoder probe FILE            output_probe\n";

#define REQUIRE(condition, ...)                   \
    do {                                          \
        if (!(condition)) {                       \
            fprintf(stderr, __VA_ARGS__);         \
            fputs(" (" #condition ")\n", stderr); \
            _Exit(3);                             \
        }                                         \
    } while (0)

static uint8_t *allocate(size_t size)
{
    uint8_t *bytes = calloc(size ? size : 1, 1);
    REQUIRE(bytes, "out of memory");
    return bytes;
}

static uint32_t scramble(uint32_t value)
{
    for (int round = 0; round < 3; round++) value = (value ^ value >> 15) * 0x2C1B3C6DU + 1;
    return value ^ value >> 16;
}

// ---- Pictures
// ------------------------------------------------------------------------------------

typedef enum { FLAT, RAMP, WAVES, GRAIN, NOISE, STARS, TILES, RINGS, KINDS } Kind;
static const char *const KIND_NAMES[KINDS] = {"flat",  "ramp",  "waves", "grain",
                                              "noise", "stars", "tiles", "rings"};

static uint32_t channel_value(Kind kind, uint32_t x, uint32_t y, uint32_t c)
{
    const uint32_t place = x + (y << 16);
    switch (kind) {
    case FLAT: return 40 + 70 * c;
    case RAMP: return (x * (c + 1) + y * (3 - c)) / 11;
    case WAVES: return (uint32_t)(128 + 110 * sin(x / 57.0 + 3 * sin(y / 91.0 + c)));
    case GRAIN: return (x + y) / 9 + scramble(3 * place + c) % 9;
    case NOISE: return scramble(3 * place + c);
    case STARS: return scramble(place) % 97 ? 0 : scramble(place + 1) % 200 + 20 * c;
    case TILES: return scramble(x % 37 / 3 + 64 * (y % 5) + 4096 * c) & 0xC0;
    default: return (x * x + y * y) / 9000 % 5 * (30 + 15 * c);
    }
}

static bool write_picture(Kind kind, uint32_t width, uint32_t height, const char *path)
{
    uint8_t *rgba = allocate((size_t)4 * width * height), *out = rgba;
    for (uint32_t y = 0; y < height; y++)
        for (uint32_t x = 0; x < width; x++, out += 4) {
            for (uint32_t c = 0; c < 3; c++) out[c] = (uint8_t)channel_value(kind, x, y, c);
            out[3] = (uint8_t)(x ^ y); // to be ignored
        }
    const bool written = png_write(path, rgba, width, height);
    free(rgba);
    return written;
}

static void verify_picture(Kind kind, uint32_t width, uint32_t height, const char *path)
{
    Picture picture = picture_read(path);
    REQUIRE(picture.opaque && picture.width == width && picture.height == height, "wrong header");
    for (uint32_t y = 0; y < height; y++)
        for (uint32_t x = 0; x < width; x++)
            for (uint32_t c = 0; c < 3; c++)
                REQUIRE(picture_at(&picture, x, y)[c] == (uint8_t)channel_value(kind, x, y, c),
                        "%s %ux%u: pixel %u %u", KIND_NAMES[kind], width, height, x, y);
    picture_free(&picture);
}

static bool copy_picture(const char *from, const char *to)
{
    Picture picture = picture_read(from);
    const size_t pixels = (size_t)picture.width * picture.height;
    uint8_t *rgba = allocate(4 * pixels);
    for (size_t i = 0; i < pixels; i++) memcpy(rgba + 4 * i, picture.rgb + 3 * i, 3);
    const bool written = png_write(to, rgba, picture.width, picture.height);
    free(rgba);
    picture_free(&picture);
    return written;
}

static void random_pictures(uint64_t state, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const Kind kind = (Kind)random_below(&state, KINDS);
        const uint32_t width = 1 + random_below(&state, 2U << random_below(&state, 9));
        const uint32_t height = 1 + random_below(&state, 2U << random_below(&state, 7));
        REQUIRE(write_picture(kind, width, height, "random.png"), "case %u", i);
        verify_picture(kind, width, height, "random.png");
    }
}

// ---- Compression
// ---------------------------------------------------------------------------------

// Joins the data of a file's IDAT chunks.
static size_t read_stream(const char *path, uint8_t *stream, size_t room)
{
    FILE *file = fopen(path, "rb");
    REQUIRE(file && !fseek(file, 8, SEEK_SET), "%s", path);
    size_t size = 0;
    for (uint8_t head[8]; fread(head, sizeof head, 1, file);) {
        const size_t length = png_get_uint_32(head);
        REQUIRE(size + length + 4 <= room && fread(stream + size, length + 4, 1, file), "%s", path);
        if (!memcmp(head + 4, "IDAT", 4)) size += length;
    }
    fclose(file);
    return size;
}

static void print_ratio(const char *path)
{
    Picture picture = picture_read(path);
    const size_t stride = 1 + (size_t)3 * picture.width, size = stride * picture.height;
    uLongf rows_size = size, zlib_size = 2 * size + 1024;
    uint8_t *stream = allocate(zlib_size), *rows = allocate(size);
    const size_t our_size = read_stream(path, stream, zlib_size);
    REQUIRE(uncompress(rows, &rows_size, stream, our_size) == Z_OK && rows_size == size, "inflate");
    REQUIRE(compress(stream, &zlib_size, rows, size) == Z_OK, "deflate");
    printf("%.3f filters ", (double)our_size / (double)zlib_size);
    bool used[256] = {0};
    for (size_t i = 0; i < size; i += stride) used[rows[i]] = true;
    for (int filter = 0; filter < 256; filter++)
        if (used[filter]) printf("%d", filter);
    putchar('\n');
    free(rows);
    free(stream);
    picture_free(&picture);
}

// Stretches of noise, of very uneven bytes (whose Huffman tree is too deep for the format), and of
// copies whose lengths and distances crowd the format's limits.
static void random_bytes(uint64_t *state, uint8_t *bytes, uint32_t size)
{
    const uint32_t copies_in_8 = random_below(state, 9), uneven = random_below(state, 2);
    for (uint32_t i = 0; i < size;) {
        uint32_t length =
            random_below(state, 4) ? 1 + random_below(state, 300) : 255 + random_below(state, 6);
        const uint32_t distance = random_below(state, 4)
                                      ? 1 + random_below(state, 1U << random_below(state, 16))
                                      : 32766 + random_below(state, 5);
        const bool copy = random_below(state, 8) < copies_in_8 && distance <= i;
        for (; length && i < size; length--, i++) {
            uint32_t value = random_below(state, 256);
            if (uneven && i % 2)
                for (value = 0; random_below(state, 2);) value++;
            else if (uneven) value = 128 + value / 2;
            bytes[i] = copy ? bytes[i - distance] : (uint8_t)value;
        }
    }
}

static void random_streams(uint64_t state, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t size =
            i < 8 ? i : random_below(&state, 1U << (4 + random_below(&state, 15)));
        uint8_t *bytes = allocate(size), *back = allocate(size);
        random_bytes(&state, bytes, size);
        size_t stream_size = 0;
        uint8_t *stream = deflate_compress(bytes, size, &stream_size);
        REQUIRE(stream, "case %u", i);
        uLongf back_size = size, consumed = stream_size;
        REQUIRE(uncompress2(back, &back_size, stream, &consumed) == Z_OK, "case %u", i);
        REQUIRE(consumed == stream_size && back_size == size && !memcmp(bytes, back, size),
                "case %u", i);
        free(stream);
        free(back);
        free(bytes);
    }
}

static uint32_t number(const char *text)
{
    return (uint32_t)strtoul(text, NULL, 10);
}

static Kind kind_named(const char *name)
{
    int kind = 0;
    while (kind < KINDS && strcmp(name, KIND_NAMES[kind]) != 0) kind++;
    REQUIRE(kind < KINDS, "%s", name);
    return (Kind)kind;
}

int main(int argc, char **argv)
{
    bool done = true;
    if (argc == 6 && !strcmp(argv[1], "write"))
        done = write_picture(kind_named(argv[2]), number(argv[3]), number(argv[4]), argv[5]);
    else if (argc == 6 && !strcmp(argv[1], "verify"))
        verify_picture(kind_named(argv[2]), number(argv[3]), number(argv[4]), argv[5]);
    else if (argc == 4 && !strcmp(argv[1], "copy")) done = copy_picture(argv[2], argv[3]);
    else if (argc == 3 && !strcmp(argv[1], "ratio")) print_ratio(argv[2]);
    else if (argc == 4 && !strcmp(argv[1], "pictures"))
        random_pictures(number(argv[2]), number(argv[3]));
    else if (argc == 4 && !strcmp(argv[1], "streams"))
        random_streams(number(argv[2]), number(argv[3]));
    else if (argc == 3 && !strcmp(argv[1], "probe")) done = output_probe(argv[2]);
    else return fputs(USAGE, stderr), 2;
    return done ? 0 : 1;
}
