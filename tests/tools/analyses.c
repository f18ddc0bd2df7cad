// The three analyses of the compiler examples, as a compiler does them on one CPU thread. None uses
// the shaders' method. The module is in the files that `module` writes, and must be well formed.
//   analyses check NAME    exits 1 unless rows.bin is the answer
//   analyses time NAME     prints the milliseconds of some runs
// NAME is reach_module, dominators or liveness.
#include "arrays.h"

#define NONE UINT32_MAX

typedef struct {
    Array offsets, targets, entries, uses, defines, rows;
    size_t words;
    void (*solve)(const void *job, uint32_t entry, uint32_t end);
    // Room to work in, for each node, and in `earlier` and `source` for each edge.
    uint32_t *stack, *cursor, *order, *rank, *parent, *latest, *earlier, *source;
} Job;

static uint32_t *row(const Job *job, uint32_t node)
{
    return job->rows.at + node * job->words;
}

static void reach(const void *context, uint32_t entry, uint32_t end)
{
    const Job *const job = context;
    (void)end;
    size_t depth = 0;
    job->stack[depth++] = entry;
    *row(job, entry) = 1;
    while (depth > 0) {
        const uint32_t node = job->stack[--depth];
        for (uint32_t e = job->offsets.at[node]; e < job->offsets.at[node + 1]; e++) {
            const uint32_t next = job->targets.at[e];
            if (*row(job, next) == 0) job->stack[depth++] = next;
            *row(job, next) = 1;
        }
    }
}

// Sweeps from the last node to the first, in place, until nothing changes.
static void liveness(const void *context, uint32_t entry, uint32_t end)
{
    const Job *const job = context;
    const size_t words = job->words;
    memcpy(row(job, entry), job->uses.at + entry * words, 4 * words * (end - entry));
    for (uint32_t changed = 1; changed;) {
        changed = 0;
        for (uint32_t node = end; node-- > entry;) {
            uint32_t *const live = row(job, node);
            const uint32_t *const defined = job->defines.at + node * words;
            for (uint32_t e = job->offsets.at[node]; e < job->offsets.at[node + 1]; e++) {
                const uint32_t *const after = row(job, job->targets.at[e]);
                for (size_t w = 0; w < words; w++) {
                    const uint32_t more = after[w] & ~defined[w] & ~live[w];
                    live[w] |= more;
                    changed |= more;
                }
            }
        }
    }
}

// A depth-first search. It lists the reachable nodes in `order` as it leaves them, with their
// places in `rank`, and chains the edges into each node from `latest` through `earlier`. Returns
// the count.
static uint32_t postorder(const Job *job, uint32_t entry, uint32_t end)
{
    for (uint32_t n = entry; n < end; n++) job->cursor[n] = job->latest[n] = job->parent[n] = NONE;
    uint32_t count = 0, depth = 0;
    job->stack[depth++] = entry;
    job->cursor[entry] = job->offsets.at[entry];
    while (depth > 0) {
        const uint32_t node = job->stack[depth - 1], e = job->cursor[node]++;
        if (e == job->offsets.at[node + 1]) {
            job->rank[node] = count;
            job->order[count++] = job->stack[--depth];
            continue;
        }
        const uint32_t next = job->targets.at[e];
        job->source[e] = node;
        job->earlier[e] = job->latest[next];
        job->latest[next] = e;
        if (job->cursor[next] != NONE) continue;
        job->cursor[next] = job->offsets.at[next];
        job->stack[depth++] = next;
    }
    return count;
}

static uint32_t common_ancestor(const Job *job, uint32_t a, uint32_t b)
{
    while (a != b) {
        if (job->rank[a] < job->rank[b]) a = job->parent[a];
        else b = job->parent[b];
    }
    return a;
}

// Builds the dominator tree, in which a node's parent is the common ancestor of its predecessors.
// A row is then the parent's row and one more bit.
static void dominators(const void *context, uint32_t entry, uint32_t end)
{
    const Job *const job = context;
    require(end - entry <= 32 * job->words, "length of a row");
    const uint32_t count = postorder(job, entry, end);
    job->parent[entry] = entry;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = count - 1; i-- > 0;) {
            const uint32_t node = job->order[i];
            uint32_t parent = NONE;
            for (uint32_t e = job->latest[node]; e != NONE; e = job->earlier[e]) {
                const uint32_t before = job->source[e];
                if (job->parent[before] == NONE) continue;
                parent = parent == NONE ? before : common_ancestor(job, parent, before);
            }
            changed |= job->parent[node] != parent;
            job->parent[node] = parent;
        }
    }
    for (uint32_t i = count; i-- > 0;) {
        const uint32_t node = job->order[i], bit = node - entry;
        if (node != entry) memcpy(row(job, node), row(job, job->parent[node]), 4 * job->words);
        row(job, node)[bit / 32] |= 1U << bit % 32;
    }
}

static void solve_module(const void *context)
{
    const Job *const job = context;
    memset(job->rows.at, 0, 4 * job->rows.count);
    for (const uint32_t *f = job->entries.at; f + 1 < job->entries.at + job->entries.count; f++)
        if (f[0] < f[1]) job->solve(job, f[0], f[1]);
}

static int check(const Job *job)
{
    solve_module(job);
    const size_t nodes = job->offsets.count - 1;
    const size_t wrong = array_compare("rows.bin", job->rows, job->words);
    size_t bits = 0, empty = 0;
    for (uint32_t node = 0; node < nodes; node++) {
        const size_t before = bits;
        for (size_t w = 0; w < job->words; w++)
            for (uint32_t word = row(job, node)[w]; word; word &= word - 1) bits++;
        empty += bits == before;
    }
    printf("%zu rows, %zu empty, %zu bits, %zu wrong\n", nodes, empty, bits, wrong);
    return wrong > 0;
}

int main(int argc, char **argv)
{
    const bool timing = argc == 3 && strcmp(argv[1], "time") == 0;
    require(timing || (argc == 3 && strcmp(argv[1], "check") == 0), "usage: check|time NAME");
    Job job = {.offsets = array_read("offsets.bin"),
               .targets = array_read("targets.bin"),
               .entries = array_read("entries.bin"),
               .rows = array_read("rows.bin")};
    if (strcmp(argv[2], "reach_module") == 0) job.solve = reach;
    if (strcmp(argv[2], "dominators") == 0) job.solve = dominators;
    if (strcmp(argv[2], "liveness") == 0) {
        job.solve = liveness;
        job.uses = array_read("uses.bin");
        job.defines = array_read("defines.bin");
    }
    require(job.solve != NULL && job.offsets.count > 1, "name or module");
    const size_t nodes = job.offsets.count - 1;
    job.words = job.rows.count / nodes;
    require(job.words > 0, "length of a row");

    const Array room = array_create(6 * nodes + 2 * job.targets.count);
    uint32_t **const parts[] = {&job.stack,  &job.cursor, &job.order,  &job.rank,
                                &job.parent, &job.latest, &job.earlier};
    for (size_t i = 0; i < 7; i++) *parts[i] = room.at + i * nodes;
    job.source = job.earlier + job.targets.count;

    int status = 0;
    if (timing) print_times(solve_module, &job);
    else status = check(&job);
    const Array all[] = {job.offsets, job.targets, job.entries, job.uses,
                         job.defines, job.rows,    room};
    for (size_t i = 0; i < 7; i++) free(all[i].at);
    return status;
}
