// The module that is solved if none is loaded. Its last function has half of the nodes, and the
// others share the rest. A function is a tree of cases, as a switch is, and each case is a run of
// nodes with random branches, loops and dead code, which ends by going back to the entry.
//!pass sample NODES+FUNCTIONS once

#ifdef PASS_SAMPLE
const uint CASE = 16;                                  // nodes
const uint SHARE = NODES / 2 / max(FUNCTIONS - 1, 1); // nodes in each function but the last

// Both are counted from the function's entry.
uvec2 successors(uint node, uvec4 lot)
{
    uint place = node % CASE, head = node - place;
    if (place < 2) return uvec2(node + 1, 2 * head + (place + 1) * CASE);
    if (place == CASE - 1) return uvec2(0);
    uint next = node + (lot.x % 16 == 0 ? 2 : 1);
    return min(uvec2(next, lot.y % 2 == 0 ? next : node + lot.z % 6 - 2), head + CASE - 1);
}

void main()
{
    uint i = gl_GlobalInvocationID.x;
    if (i <= FUNCTIONS) entries[i] = i < FUNCTIONS ? i * SHARE : NODES;
    if (i <= NODES) offsets[i] = min(2 * i, EDGES);
    if (i >= NODES) return;
    uint f = SHARE == 0 ? FUNCTIONS - 1 : min(i / max(SHARE, 1), FUNCTIONS - 1);
    uint entry = f * SHARE, end = f == FUNCTIONS - 1 ? NODES : entry + SHARE;
    uvec2 next = entry + successors(i - entry, scramble(uvec4(i, 0, 0, 0)));
    for (uint k = 0; k < 2 && 2 * i + k < EDGES; k++)
        targets[2 * i + k] = next[k] < end ? next[k] : i;
}
#endif
