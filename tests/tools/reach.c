// Graphs for reach.comp, and a breadth-first search on the CPU to check its answer. The graph is
// in ./offsets.bin and ./targets.bin, and the answer in ./hops.bin.
//   reach star|islands|random|chain NODES    writes a graph, and prints its number of edges
//   reach check                              exits 1 if a hop count is wrong
#include "arrays.h"

#define UNREACHED UINT32_MAX

// Writes one node's edges from `edge` on, and returns their end. They average under eight a node.
static uint32_t *add_row(const char *kind, uint32_t node, uint32_t nodes, uint32_t *edge,
                         uint64_t *state)
{
    if (strcmp(kind, "star") == 0) {
        for (uint32_t leaf = 1; node == 0 && leaf < nodes; leaf++) *edge++ = leaf;
        if (node > 0) *edge++ = 0;
    } else if (strcmp(kind, "chain") == 0) {
        if (node > 0) *edge++ = node - 1;
        if (node + 1 < nodes) *edge++ = node + 1;
    } else if (strcmp(kind, "islands") == 0) {
        // Rings of 7 with loops and doubled edges. Even rings form a tree; odd ones only lead out.
        const uint32_t ring = node / 7, next = ring * 7 + (node + 1) % 7;
        const uint32_t ends[] = {node, next, next,
                                 ring % 2 ? 0 : (2 * ring + 2 + node % 2 * 2) * 7};
        for (size_t i = 0; i < 4; i++)
            if (ends[i] < nodes) *edge++ = ends[i];
    } else {
        require(strcmp(kind, "random") == 0, "kind of graph");
        // Hubs among short and empty rows, so that one subgroup meets all of them.
        const uint32_t degree = node % 41 == 0 ? 150 : random_below(state, 6);
        for (uint32_t i = 0; i < degree; i++) *edge++ = random_below(state, nodes);
    }
    return edge;
}

static int generate(const char *kind, uint32_t nodes)
{
    require(nodes > 0 && nodes < 1U << 26, "number of nodes");
    const Array offsets = array_create(nodes + 1), targets = array_create(10 * (size_t)nodes);
    uint64_t state = nodes;
    for (uint32_t node = 0; node < nodes; node++) {
        const uint32_t *end = add_row(kind, node, nodes, targets.at + offsets.at[node], &state);
        offsets.at[node + 1] = (uint32_t)(end - targets.at);
    }
    array_write("offsets.bin", offsets.at, nodes + 1);
    array_write("targets.bin", targets.at, offsets.at[nodes]);
    printf("%u\n", offsets.at[nodes]);
    free(offsets.at);
    free(targets.at);
    return 0;
}

static int check(void)
{
    const Array offsets = array_read("offsets.bin"), targets = array_read("targets.bin");
    const Array answer = array_read("hops.bin");
    const uint32_t nodes = (uint32_t)answer.count;
    require(nodes > 0 && offsets.count == nodes + 1, "number of offsets");
    const Array hops = array_create(nodes), queue = array_create(nodes);
    for (uint32_t node = 1; node < nodes; node++) hops.at[node] = UNREACHED;

    uint32_t reached = 1, wrong = 0;
    for (uint32_t i = 0; i < reached; i++) {
        const uint32_t node = queue.at[i];
        for (uint32_t e = offsets.at[node]; e < offsets.at[node + 1] && e < targets.count; e++) {
            const uint32_t target = targets.at[e];
            if (target >= nodes || hops.at[target] != UNREACHED) continue;
            hops.at[target] = hops.at[node] + 1;
            queue.at[reached++] = target;
        }
    }
    for (uint32_t node = 0; node < nodes; node++)
        if (answer.at[node] != hops.at[node] && wrong++ == 0)
            printf("node %u has %u hops, not %u\n", node, answer.at[node], hops.at[node]);
    printf("%u of %u nodes reachable, %u hops deep, %u wrong\n", reached, nodes,
           hops.at[queue.at[reached - 1]], wrong);
    free(offsets.at);
    free(targets.at);
    free(answer.at);
    free(hops.at);
    free(queue.at);
    return wrong > 0;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "check") == 0) return check();
    require(argc == 3, "usage: reach star|islands|random|chain NODES, or reach check");
    return generate(argv[1], number(argv[2]));
}
