// The CPU's answer for radix_sort.glsl, on files of raw 32-bit words.
// Exits 0 if the answer is exact, 1 if not, 2 on bad usage or a bad file.
#include "arrays.h"

static const char USAGE[] =
    "radix write KIND COUNT                   writes keys: random, sorted, reversed, equal or few\n"
    "radix check KEYS SORTED [VALUES MOVED]   compares with a stable sort on the CPU\n"
    "radix trace KEYS SORTED MOVED            the same in linear time, if the values counted up\n";

static _Noreturn void refuse(const char *message)
{
    fputs(message, stderr);
    _Exit(2);
}

// The equal keys are the largest there is, which the shader also pads its last tile with.
static uint32_t key_of(const char *kind, uint32_t rising, uint32_t random)
{
    static const uint32_t few[] = {0, 1, 0x100, 0x00ff0000, 0x80000000, UINT32_MAX};
    if (!strcmp(kind, "random")) return random;
    if (!strcmp(kind, "sorted")) return rising;
    if (!strcmp(kind, "reversed")) return ~rising;
    if (!strcmp(kind, "equal")) return UINT32_MAX;
    if (!strcmp(kind, "few")) return few[random % (sizeof few / sizeof *few)];
    refuse(USAGE);
}

static int write_keys(const char *kind, const char *text)
{
    const uint64_t count = number(text);
    if (count == 0) refuse(USAGE);
    uint64_t state = ~count;
    for (uint64_t i = 0; i < count; i++) {
        const uint32_t key = key_of(kind, (uint32_t)((i << 32) / count), random_word(&state));
        if (fwrite(&key, sizeof key, 1, stdout) != 1) return 2;
    }
    return 0;
}

static bool wrong(const char *what, size_t index)
{
    fprintf(stderr, "%s %zu is wrong\n", what, index);
    return false;
}

// A key above its first place. In the order of these, equal keys keep their order.
static uint64_t rank_of(uint32_t key, size_t place)
{
    return (uint64_t)key << 32 | place;
}

static int compare_ranks(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static bool check(Array keys, Array sorted, Array values, Array moved)
{
    uint64_t *const ranks = calloc(keys.count, sizeof *ranks);
    if (!ranks) refuse("out of memory\n");
    for (size_t i = 0; i < keys.count; i++) ranks[i] = rank_of(keys.at[i], i);
    qsort(ranks, keys.count, sizeof *ranks, compare_ranks);
    bool right = true;
    for (size_t i = 0; right && i < keys.count; i++) {
        const uint32_t place = (uint32_t)ranks[i];
        if (sorted.at[i] != keys.at[place]) right = wrong("key", i);
        else if (values.at && moved.at[i] != values.at[place]) right = wrong("value", i);
    }
    free(ranks);
    return right;
}

// Each value leads back to its key, and the ranks rise strictly. So no key came twice or was lost.
static bool trace(Array keys, Array sorted, Array moved)
{
    for (size_t i = 0; i < keys.count; i++) {
        const uint32_t key = sorted.at[i], place = moved.at[i];
        if (place >= keys.count || keys.at[place] != key) return wrong("value", i);
        if (i > 0 && rank_of(sorted.at[i - 1], moved.at[i - 1]) >= rank_of(key, place))
            return wrong("the order at", i);
    }
    return true;
}

int main(int argc, char **argv)
{
    if (argc == 4 && !strcmp(argv[1], "write")) return write_keys(argv[2], argv[3]);
    const bool traces = argc == 5 && !strcmp(argv[1], "trace");
    if (!traces && ((argc != 4 && argc != 6) || strcmp(argv[1], "check") != 0)) refuse(USAGE);

    Array files[4] = {0};
    bool right = true;
    for (int i = 0; i + 2 < argc; i++) {
        files[i] = array_read(argv[i + 2]);
        require(files[i].count > 0, argv[i + 2]);
        if (files[i].count != files[0].count) right = wrong("the length of file", (size_t)i + 1);
    }
    right = right && (traces ? trace(files[0], files[1], files[2])
                             : check(files[0], files[1], files[2], files[3]));
    for (int i = 0; i < 4; i++) free(files[i].at);
    return right ? 0 : 1;
}
