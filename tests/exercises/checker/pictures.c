// Draws expected, got and their difference, and a map of who touched which word.
#include "pictures.h"

#include "../../../common/png_write.h"
#include "compare.h"
#include "letters.h"

#include <math.h>

enum { CELL = 10, DOT = 2, ADVANCE = DOT * (LETTER_WIDTH + 1) }; // in pixels
enum { MARGIN = 6 * ADVANCE, PANEL = MARGIN + (BLOCK_WORDS + 1) * CELL, TOP = 5 * CELL };
enum { UNTOUCHED = 0x303030, MARK = 0xFFFFFF, FAINT = 0xA0A0A0 };

typedef struct {
    uint32_t width, height;
    Word *pixels;
} Canvas;

static Canvas canvas_create(uint32_t width, uint32_t height)
{
    return (Canvas){width, height, allocate((size_t)width * height, sizeof(Word))};
}

static void square(Canvas canvas, uint32_t x, uint32_t y, uint32_t side, uint32_t colour)
{
    for (uint32_t i = 0; i < side * side; i++)
        canvas.pixels[(y + i / side) * canvas.width + x + i % side].u = colour;
}

static void save(Canvas canvas, const char *folder, const char *name)
{
    const char *const path = format("%s/%s", folder, name);
    if (!png_write(path, (const uint8_t *)canvas.pixels, canvas.width, canvas.height))
        exit(EXIT_TROUBLE);
}

// Black where the two match. Elsewhere even a small difference is bright.
static uint32_t difference(const Buffer *image, uint32_t i)
{
    uint32_t colour = 0;
    for (int shift = 0; shift < 24 && !word_matches(image, i); shift += 8) {
        const int apart =
            abs((int)(image->got[i].u >> shift & 255) - (int)(image->expected[i].u >> shift & 255));
        if (apart > 2) colour |= (uint32_t)(128 + apart / 2) << shift;
    }
    return colour;
}

void pictures_of_result(const Buffer *image, const char *folder)
{
    static const char *const NAMES[] = {"expected.png", "got.png", "difference.png"};
    const uint32_t width = image->width, scale = divide_up(300, width);
    const Canvas canvas = canvas_create(width * scale, image->count / width * scale);
    for (size_t n = 0; n < LENGTH(NAMES); n++) {
        for (uint32_t i = 0; i < image->count; i++) {
            const uint32_t colours[] = {image->expected[i].u, image->got[i].u,
                                        difference(image, i)};
            square(canvas, i % width * scale, i / width * scale, scale, colours[n]);
        }
        save(canvas, folder, NAMES[n]);
    }
    printf("Pictures: %s/expected.png, got.png and difference.png\n", folder);
}

// A rainbow from red to violet across each 32 neighbours.
static uint32_t lane_colour(uint32_t lane)
{
    uint32_t colour = 0;
    for (int k = 0; k < 3; k++) {
        const double turn = 0.8 * (lane % NEIGHBOURS) / NEIGHBOURS - k / 3.0;
        colour |= (uint32_t)(130 + 100 * cos(2 * acos(-1) * turn)) << 8 * k;
    }
    return colour;
}

// What does not fit in `room` pixels is left out.
static void label(Canvas canvas, uint32_t x, uint32_t y, uint32_t room, uint32_t colour,
                  const char *text)
{
    for (uint32_t i = 0; text[i] && (i + 1) * ADVANCE <= room; i++)
        for (uint32_t dot = 0; dot < LETTER_WIDTH * LETTER_HEIGHT; dot++)
            if (letter_has_dot(text[i], (int)dot % LETTER_WIDTH, (int)dot / LETTER_WIDTH))
                square(canvas, x + i * ADVANCE + dot % LETTER_WIDTH * DOT,
                       y + dot / LETTER_WIDTH * DOT, DOT, colour);
}

static void panel(const Cost *cost, const Map *map, uint32_t rows, Canvas canvas, uint32_t left)
{
    const uint32_t x = left + MARGIN, room = BLOCK_WORDS * CELL;
    label(canvas, x, CELL, room, MARK,
          format("%s: %s", map->name, map->shared ? "a column is a bank" : "a row is a block"));
    label(canvas, left + ADVANCE, 3 * CELL, MARGIN, FAINT, "word");
    for (uint32_t column = 0; column < BLOCK_WORDS; column += 8)
        label(canvas, x + column * CELL, 3 * CELL, room, FAINT, format("%u", column));
    for (uint32_t row = 0; row < rows; row += 4)
        label(canvas, left, TOP + row * CELL, MARGIN, FAINT,
              format("%5u", map->first_word + row * BLOCK_WORDS));
    for (uint32_t w = 0; w < rows * BLOCK_WORDS; w++)
        square(canvas, x + w % BLOCK_WORDS * CELL, TOP + w / BLOCK_WORDS * CELL, CELL - 1,
               map->first_by[w] ? lane_colour(map->first_by[w] - 1) : UNTOUCHED);
    const Request *const worst = map->shared ? &cost->for_banks : &cost->for_blocks;
    for (uint32_t i = 0; i < worst->step.count && strcmp(worst->name, map->name) == 0; i++) {
        const uint32_t w = worst->step.offsets[i] / 4 - map->first_word;
        if (w < rows * BLOCK_WORDS)
            square(canvas, x + w % BLOCK_WORDS * CELL + 2, TOP + w / BLOCK_WORDS * CELL + 2,
                   CELL - 5, MARK);
    }
}

static void key(Canvas canvas, uint32_t y)
{
    const uint32_t room = BLOCK_WORDS * CELL;
    label(canvas, MARGIN, y, room, FAINT, "first touched by lane 0 to 31:");
    for (uint32_t lane = 0; lane < NEIGHBOURS; lane++)
        square(canvas, MARGIN + lane * CELL, y + 3 * CELL / 2, CELL - 1, lane_colour(lane));
    y += 7 * CELL / 2;
    square(canvas, MARGIN, y, CELL - 1, UNTOUCHED);
    label(canvas, MARGIN + 2 * ADVANCE, y, room, FAINT, "untouched");
    square(canvas, MARGIN + 14 * ADVANCE, y + 2, CELL - 5, MARK);
    label(canvas, MARGIN + 16 * ADVANCE, y, room, FAINT, "the costliest step");
}

void picture_of_accesses(const Cost *cost, const char *folder)
{
    Map *const maps = allocate(MOST_ARRAYS, sizeof *maps);
    const uint32_t count = cost_maps(cost, maps);
    if (count == 0) return;
    uint32_t rows = 4;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t w = rows * BLOCK_WORDS; w < LENGTH(maps[i].first_by); w++)
            if (maps[i].first_by[w]) rows = w / BLOCK_WORDS + 1;
    const Canvas canvas = canvas_create(count * PANEL, TOP + (rows + 8) * CELL);
    for (uint32_t i = 0; i < count; i++) panel(cost, &maps[i], rows, canvas, i * PANEL);
    key(canvas, TOP + (rows + 2) * CELL);
    save(canvas, folder, "touched.png");
    printf("Who touched what, in one workgroup: %s/touched.png\n", folder);
}
