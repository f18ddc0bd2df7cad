// Writes a module for the compiler examples: offsets.bin, targets.bin, entries.bin, uses.bin and
// defines.bin. It prints the -D options that describe it.
//   module WORDS [COUNTx]KIND:NODES...
// WORDS is the length of a row, or 0 for just enough to give each node of a function a bit.
#include "arrays.h"

enum { MOST_EDGES_A_NODE = 8 };

typedef struct {
    uint32_t count, nodes;
    const char *kind;
} Part;

static Part part_parse(char *text)
{
    char *const colon = strchr(text, ':');
    require(colon != NULL, text);
    *colon = '\0';
    Part part = {1, number(colon + 1), text};
    if (text[0] >= '0' && text[0] <= '9') {
        part.count = (uint32_t)strtoul(text, &text, 10);
        require(*text == 'x', "count");
        part.kind = text + 1;
    }
    return part;
}

static bool is(Part part, const char *kind)
{
    return strcmp(part.kind, kind) == 0;
}

// Writes the successors of node n, counted from its function's entry, and returns their end. The
// caller drops those that lie past the function.
static uint32_t *add_row(Part part, uint32_t n, uint32_t *edge, uint64_t *state)
{
    if (is(part, "chain")) {
        *edge++ = n + 1;
    } else if (is(part, "star")) {
        for (uint32_t leaf = 1; n == 0 && leaf < part.nodes; leaf++) *edge++ = leaf;
    } else if (is(part, "selves")) { // a tree whose every node also leads to itself
        *edge++ = n;
        *edge++ = 2 * n + 1;
        *edge++ = 2 * n + 2;
    } else if (is(part, "loops")) { // an if in each loop of 4 nodes, inside loops of 16 and of 64
        *edge++ = n + 1;
        if (n % 4 == 0) *edge++ = n + 2;
        for (uint32_t size = 4; size <= 64; size *= 4)
            if (n % size == size - 1) *edge++ = n + 1 - size;
    } else if (is(part, "irreducible")) { // a node enters the loop of the next two at both of them
        *edge++ = n + 1;
        if (n % 3 == 0) *edge++ = n + 2;
        if (n % 3 == 2) *edge++ = n - 1;
    } else if (is(part, "islands")) { // odd nodes cannot be reached, but lead to those that can
        *edge++ = n % 2 ? (n + 2) % (part.nodes / 2 * 2) : 2 * n + 2;
        *edge++ = n % 2 ? random_below(state, part.nodes) : 2 * n + 4;
    } else if (is(part, "code")) { // mostly straight on, with branches, loops and a few far jumps
        const uint32_t lot = random_below(state, 16);
        *edge++ = n + 1;
        if (lot < 5) *edge++ = n + 2 + random_below(state, 8);
        if (lot == 5) *edge++ = n - random_below(state, 16);
        if (lot == 6) *edge++ = random_below(state, part.nodes);
    } else {
        require(is(part, "random") || is(part, "dense"), "kind of function");
        uint32_t degree = is(part, "dense") ? MOST_EDGES_A_NODE : random_below(state, 4) + (n < 4);
        while (degree-- > 0) *edge++ = random_below(state, part.nodes);
    }
    return edge;
}

// Each node uses two values and defines one. The last node of a function also uses value 0, which
// nothing defines, so that one fact has the whole way back to go.
static void write_values(Array entries, uint32_t words, uint64_t *state)
{
    const size_t nodes = entries.at[entries.count - 1];
    const Array uses = array_create(nodes * words), defines = array_create(nodes * words);
    for (size_t i = 0; i < 3 * nodes; i++) {
        const uint32_t value = 1 + random_below(state, 32 * words - 1);
        (i % 3 ? uses : defines).at[i / 3 * words + value / 32] |= 1U << value % 32;
    }
    for (size_t f = 1; f < entries.count; f++)
        if (entries.at[f] > 0) uses.at[(size_t)(entries.at[f] - 1) * words] |= 1;
    array_write("uses.bin", uses.at, uses.count);
    array_write("defines.bin", defines.at, defines.count);
    free(uses.at);
    free(defines.at);
}

int main(int argc, char **argv)
{
    Part parts[32];
    require(argc > 2 && argc - 2 <= 32, "usage: module WORDS [COUNTx]KIND:NODES...");
    size_t nodes = 0, functions = 0;
    uint32_t largest = 1;
    for (int i = 0; i < argc - 2; i++) {
        parts[i] = part_parse(argv[i + 2]);
        nodes += (size_t)parts[i].count * parts[i].nodes;
        functions += parts[i].count;
        if (parts[i].nodes > largest) largest = parts[i].nodes;
    }
    require(nodes > 0 && nodes < 1U << 26, "number of nodes");
    const uint32_t words = number(argv[1]) ? number(argv[1]) : (largest + 31) / 32;
    const Array offsets = array_create(nodes + 1), entries = array_create(functions + 1);
    const Array targets = array_create(MOST_EDGES_A_NODE * nodes);

    uint64_t state = nodes;
    uint32_t f = 0, edges = 0;
    for (const Part *part = parts; part < parts + argc - 2; part++) {
        for (uint32_t copy = 0; copy < part->count; copy++, f++) {
            const uint32_t entry = entries.at[f];
            for (uint32_t n = 0; n < part->nodes; n++) {
                const uint32_t *const end = add_row(*part, n, targets.at + edges, &state);
                for (const uint32_t *edge = targets.at + edges; edge < end; edge++)
                    if (*edge < part->nodes) targets.at[edges++] = entry + *edge;
                offsets.at[entry + n + 1] = edges;
            }
            entries.at[f + 1] = entry + part->nodes;
        }
    }
    if (edges == 0) edges = 1; // a buffer cannot be empty, and a spare word is no edge
    array_write("offsets.bin", offsets.at, offsets.count);
    array_write("targets.bin", targets.at, edges);
    array_write("entries.bin", entries.at, entries.count);
    write_values(entries, words, &state);
    printf("-D NODES=%zu -D EDGES=%u -D FUNCTIONS=%zu -D WORDS=%u\n", nodes, edges, functions,
           words);
    free(offsets.at);
    free(entries.at);
    free(targets.at);
    return 0;
}
