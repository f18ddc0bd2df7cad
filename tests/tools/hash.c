// Records for hash.comp, in bytes.bin and offsets.bin, and libxxhash's hashes of them.
//   hash write [COUNTx]LENGTH...    writes them, and prints the -D options that describe them.
//                                   A LENGTH of LOW-HIGH goes through that range in a mixed order
//   hash check [SEED]               exits 1 unless hashes.bin is the answer
//   hash time                       prints the milliseconds of some runs
#include "arrays.h"

// The library's header then brings its code, so the tool runs where the library is not installed.
#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct {
    Array bytes, offsets, hashes;
    uint32_t seed;
} Job;

static void hash_all(const void *context)
{
    const Job *const job = context;
    const uint8_t *const bytes = (const uint8_t *)job->bytes.at;
    const uint32_t *const offsets = job->offsets.at;
    for (size_t r = 0; r < job->hashes.count; r++)
        job->hashes.at[r] = XXH32(bytes + offsets[r], offsets[r + 1] - offsets[r], job->seed);
}

static int write_records(char **parts)
{
    FILE *const file = fopen("offsets.bin", "wb");
    uint32_t end = 0, records = 0;
    require(file && fwrite(&end, 4, 1, file) == 1, "offsets.bin");
    for (; *parts; parts++) {
        char *rest = *parts;
        uint64_t count = 1;
        if (strchr(rest, 'x')) count = strtoul(rest, &rest, 10), rest++;
        const uint64_t low = strtoul(rest, &rest, 10), high = *rest ? number(rest + 1) : low;
        require(low <= high, *parts);
        for (uint64_t i = 0; i < count; i++, records++) {
            // The prime shuffles the lengths. Each pass through them starts one length later, so
            // that a length comes at every alignment.
            const uint64_t span = high - low + 1, length = low + (i + i / span) * 1000003 % span;
            require(end + length < 1U << 31, "total length");
            end += (uint32_t)length;
            require(fwrite(&end, 4, 1, file) == 1, "offsets.bin");
        }
    }
    require(fclose(file) == 0, "offsets.bin");
    if (end == 0) end = 1; // a buffer cannot be empty
    const Array bytes = array_create((end + 3) / 4);
    uint64_t state = end;
    for (size_t i = 0; i < bytes.count; i++) bytes.at[i] = random_word(&state);
    array_write("bytes.bin", bytes.at, bytes.count);
    free(bytes.at);
    printf("-D RECORDS=%u -D BYTES=%u\n", records, end);
    return 0;
}

int main(int argc, char **argv)
{
    require(argc > 1, "usage: hash write [COUNTx]LENGTH...|check [SEED]|time");
    if (strcmp(argv[1], "write") == 0) return write_records(argv + 2);
    Job job = {.bytes = array_read("bytes.bin"), .offsets = array_read("offsets.bin")};
    require(job.offsets.count > 1, "offsets.bin");
    job.hashes = array_create(job.offsets.count - 1);
    job.seed = argc > 2 ? number(argv[2]) : 0;
    size_t wrong = 0;
    if (strcmp(argv[1], "time") == 0) {
        print_times(hash_all, &job);
    } else {
        require(strcmp(argv[1], "check") == 0, argv[1]);
        hash_all(&job);
        wrong = array_compare("hashes.bin", job.hashes, 1);
        printf("%zu records, %zu wrong\n", job.hashes.count, wrong);
    }
    free(job.bytes.at);
    free(job.offsets.at);
    free(job.hashes.at);
    return wrong > 0;
}
