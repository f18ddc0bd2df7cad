// inside_ppm SEED CASES: a property test of the PPM reader.
// Each case draws a picture, writes it with any white space and comments that the format allows,
// and expects the same pixels back. With its end cut off, the file must be refused.
#include "inside.h"

enum { MOST_SIDE = 9, MOST_PIXELS = MOST_SIDE * MOST_SIDE };
static const char PATH[] = "une photo é.ppm";

static void gap_draw(uint64_t *random, Text *file)
{
    static const char *const gaps[] = {" ",  "\n",  "\t",       "\r\n",    "\f",
                                       "\v", "#\n", "# 12 3\n", "#P6 #\r", "# é\r\n"};
    for (uint32_t count = 1 + random_below(random, 3); count > 0; count--)
        text_add(file, "%s", RANDOM_OF(random, gaps));
}

// Loads the file into an image of that size, as a run would. Returns whether it was accepted.
static bool load(const Text *file, VkExtent2D size, uint8_t *rgba)
{
    static const Options options = {.loads[0] = PATH};
    file_put(PATH, file->bytes, file->size);
    const Header header = header_blank(size);
    return files_fit(&options, &header) && load_read(PATH, &header.bindings[0], rgba);
}

// Returns what is wrong, or NULL.
static const char *case_check(uint64_t random, Text *file)
{
    static const char *const ends[] = {"\n", "\n", " ", "\t", "\r", "\r\n", "# last\n"};
    const uint32_t width = 1 + random_below(&random, MOST_SIDE);
    const uint32_t height = 1 + random_below(&random, MOST_SIDE);
    const uint32_t white = random_below(&random, 2) ? 255 : 1 + random_below(&random, 255);
    const uint32_t numbers[] = {width, height, white}, bytes = 4 * width * height;
    text_add(file, "P6");
    for (uint32_t i = 0; i < LENGTH(numbers); i++) {
        gap_draw(&random, file);
        text_add(file, "%s%u", random_below(&random, 8) ? "" : "00", numbers[i]);
    }
    const char *const end = RANDOM_OF(&random, ends);
    text_add(file, "%s", end);
    uint8_t expected[4 * MOST_PIXELS], found[4 * MOST_PIXELS];
    for (uint32_t i = 0; i < bytes; i++) {
        // Small values are common, since they look like white space.
        const uint32_t value = random_below(&random, i % 2 ? 36 : 256) % (white + 1);
        expected[i] = (uint8_t)(i % 4 == 3 ? 255 : (510 * value + white) / (2 * white));
        if (i % 4 != 3) text_add(file, "%c", (int)value);
    }
    const VkExtent2D size = {width, height};
    if (file->size == bytes) memcpy(expected, file->bytes, bytes); // the rule for raw files
    if (!load(file, size, found)) return messages_take();
    if (memcmp(found, expected, bytes) != 0) return "other pixels came back";

    // One byte short after a CRLF is a whole picture after a CR.
    file->size -= strlen(end) + random_below(&random, 3 * width * height);
    if (file->size == bytes) return NULL;
    const bool accepted = load(file, size, found);
    return accepted || !strstr(messages_take(), PATH) ? "a truncated file was not refused" : NULL;
}

int main(int argc, char **argv)
{
    if (argc != 3) FAIL(EXIT_BAD_INPUT, "usage: inside_ppm SEED CASES");
    const uint64_t first = strtoull(argv[1], NULL, 10), cases = strtoull(argv[2], NULL, 10);
    messages_capture();
    for (uint64_t i = 0; i < cases; i++) {
        Text file = {0};
        const char *const wrong = case_check(first + i, &file);
        free(file.bytes);
        if (!wrong) continue;
        printf("seed %" PRIu64 ": %s\n", first + i, wrong);
        return EXIT_RUN_FAILED;
    }
    printf("%" PRIu64 " pictures agree\n", cases);
    return EXIT_SUCCESS;
}
