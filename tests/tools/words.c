// The CPU's answers for sum.comp, scan.comp and sort.comp, on files of raw 32-bit words.
// Exits 0 if the answer is exact, 1 if not, 2 on bad usage or a bad file.
#include "arrays.h"

#include <inttypes.h>

static const char USAGE[] =
    "words random COUNT [FACTOR]    writes COUNT random words, each times FACTOR (1)\n"
    "words sum INPUT OUTPUT         checks that OUTPUT is the sum of INPUT\n"
    "words scan INPUT OUTPUT        checks that OUTPUT is its exclusive scan\n"
    "words sort INPUT OUTPUT KEYS   checks that OUTPUT is INPUT in order of word % KEYS\n";

static _Noreturn void refuse(const char *message)
{
    fputs(message, stderr);
    _Exit(2);
}

static int write_random(uint32_t count, uint32_t factor)
{
    uint64_t state = count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t word = random_word(&state) * factor;
        if (fwrite(&word, sizeof word, 1, stdout) != 1) return 2;
    }
    return 0;
}

static int wrong(size_t index, uint32_t found, uint32_t expected)
{
    fprintf(stderr, "word %zu is %" PRIu32 ", not %" PRIu32 "\n", index, found, expected);
    return 1;
}

static int check_sum(Array input, Array output)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < input.count; i++) sum += input.at[i];
    return output.at[0] == sum ? 0 : wrong(0, output.at[0], sum);
}

static int check_scan(Array input, Array output)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < input.count; i++) {
        if (output.at[i] != sum) return wrong(i, output.at[i], sum);
        sum += input.at[i];
    }
    return 0;
}

static int compare_words(const void *left, const void *right)
{
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

// Any order within a key is right, so the check is: keys never fall, and the words are the same.
static int check_sort(Array input, Array output, uint32_t keys)
{
    if (!keys) refuse(USAGE);
    for (size_t i = 1; i < output.count; i++) {
        if (output.at[i] % keys >= output.at[i - 1] % keys) continue;
        fprintf(stderr, "word %zu is out of order\n", i);
        return 1;
    }
    qsort(input.at, input.count, sizeof *input.at, compare_words);
    qsort(output.at, output.count, sizeof *output.at, compare_words);
    if (!memcmp(input.at, output.at, input.count * sizeof *input.at)) return 0;
    fputs("the output does not hold the input's words\n", stderr);
    return 1;
}

int main(int argc, char **argv)
{
    if ((argc == 3 || argc == 4) && !strcmp(argv[1], "random"))
        return write_random(number(argv[2]), argc == 4 ? number(argv[3]) : 1);
    const int sum = argc == 4 && !strcmp(argv[1], "sum");
    const int scan = argc == 4 && !strcmp(argv[1], "scan");
    if (!sum && !scan && (argc != 5 || strcmp(argv[1], "sort") != 0)) refuse(USAGE);

    const Array input = array_read(argv[2]);
    const Array output = array_read(argv[3]);
    require(input.count > 0, argv[2]);
    int status = 1;
    if (output.count != (sum ? 1 : input.count)) fputs("the output's length is wrong\n", stderr);
    else if (sum) status = check_sum(input, output);
    else if (scan) status = check_scan(input, output);
    else status = check_sort(input, output, number(argv[4]));
    free(input.at);
    free(output.at);
    return status;
}
