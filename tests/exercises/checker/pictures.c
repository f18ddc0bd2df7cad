// Draws expected, got and their difference, and a map of who touched which word.
#include "pictures.h"

#include "../../../common/png_write.h"
#include "compare.h"

#include <math.h>

enum { CELL = 10, MAP_ROWS = 32, PANEL = BLOCK_WORDS + 2, UNTOUCHED = 0x303030, MARK = 0xFFFFFF };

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

// Draws the words of one array that the workgroup of `sample` touched, from its first block on.
static void panel(const Run *run, const Cost *cost, const Event *sample, Canvas canvas,
                  uint32_t left)
{
    const Array *const array = site_of(run, sample)->array;
    const Request costliest = array->space == SHARED ? cost->for_banks : cost->for_blocks;
    uint32_t lanes[MAP_ROWS * BLOCK_WORDS] = {0}; // 1 + the first invocation to touch each
    uint32_t base = UINT32_MAX;
    for (int drawing = 0; drawing < 2; drawing++) {
        for (uint32_t i = 0; i < run->record->event_count; i++) {
            const Event *const e = &run->record->events[i];
            if (site_of(run, e)->array != array || e->group != sample->group) continue;
            const uint32_t word = e->element * array->words;
            if (!drawing) base = smaller(base, word / BLOCK_WORDS * BLOCK_WORDS);
            for (uint32_t w = word - base; drawing && w < word - base + array->words; w++)
                if (w < LENGTH(lanes) && !lanes[w]) lanes[w] = 1u + e->lane;
        }
    }
    for (uint32_t w = 0; w < LENGTH(lanes); w++)
        square(canvas, (left + w % BLOCK_WORDS) * CELL, (1 + w / BLOCK_WORDS) * CELL, CELL - 1,
               lanes[w] ? lane_colour(lanes[w] - 1) : UNTOUCHED);
    for (uint32_t i = 0; i < costliest.count; i++) {
        const Event *const e = costliest.accesses[i].event;
        const uint32_t w = e->element * array->words - base;
        if (site_of(run, e)->array == array && w < LENGTH(lanes))
            square(canvas, (left + w % BLOCK_WORDS) * CELL + 2, (1 + w / BLOCK_WORDS) * CELL + 2,
                   CELL - 5, MARK);
    }
}

void picture_of_accesses(const Run *run, const Cost *cost, const char *folder)
{
    const Event *samples[MAX_ARRAYS] = {0}; // for each array, an access by the workgroup to draw
    for (uint32_t i = 0; i < run->record->event_count; i++) {
        const Event *const e = &run->record->events[i];
        if (!is_access(site_of(run, e))) continue;
        const Event **const sample = &samples[site_of(run, e)->array - run->answer->arrays];
        if (!*sample || e->group < (*sample)->group) *sample = e;
    }
    const Request costliest[] = {cost->for_blocks, cost->for_banks};
    for (size_t i = 0; i < LENGTH(costliest); i++) {
        if (!costliest[i].count) continue;
        const Event *const e = costliest[i].accesses->event;
        samples[site_of(run, e)->array - run->answer->arrays] = e;
    }
    uint32_t count = 0;
    for (size_t i = 0; i < LENGTH(samples); i++)
        if (samples[i]) samples[count++] = samples[i];
    if (count == 0) return;
    const Canvas canvas = canvas_create(count * PANEL * CELL, (MAP_ROWS + 2) * CELL);
    printf("Who touched what, in one workgroup: %s/touched.png\n  From the left:", folder);
    for (uint32_t i = 0; i < count; i++) {
        panel(run, cost, samples[i], canvas, 1 + i * PANEL);
        printf(" %s%s", site_of(run, samples[i])->array->name, i + 1 < count ? "," : ".");
    }
    puts(
        " A square is a word, a row a block, and a column a bank.\n"
        "  Its colour is the first invocation to touch it. White dots are the costliest step.");
    save(canvas, folder, "touched.png");
}
