// A small function is solved without leaving its workgroup, so that a round costs a barrier() and
// not a dispatch. No fact depends on another, so each word of a wide row gets its own workgroup.
// Words lie along x, and functions along y, in as many layers as a device's least limit calls for.
//!const LAYERS FUNCTIONS/65535
//!pass small GROUP*WORDS,FUNCTIONS/LAYERS,LAYERS

#ifdef PASS_SMALL
const uint OWN = (SMALL_EDGES + GROUP - 1) / GROUP; // edges that an invocation keeps in registers

shared uint bank[2][max(SMALL_NODES, 1)];
shared uint changedIn[2]; // the last even round that found a new fact, and the last odd one

void main()
{
    uint me = gl_LocalInvocationID.x, word = gl_WorkGroupID.x;
    uint index = gl_WorkGroupID.z * gl_NumWorkGroups.y + gl_WorkGroupID.y;
    if (refused != 0 || index >= FUNCTIONS) return;
    Function f = function_at(index);
    if (!is_small(f)) return; // the whole workgroup leaves, so nobody is left at a barrier

    uint from[OWN], to[OWN], passes[OWN];
    [[unroll]] for (uint k = 0; k < OWN; k++) {
        from[k] = to[k] = passes[k] = 0;
        if (k * GROUP + me >= f.edges) continue;
        Edge edge = edges[f.firstEdge + k * GROUP + me];
        from[k] = (BACKWARD ? edge.target : edge.source) - f.entry;
        to[k] = (BACKWARD ? edge.source : edge.target) - f.entry;
        passes[k] = ~stops(edge.source, word);
    }
    for (uint n = me; n < f.nodes; n += GROUP) bank[0][n] = bank[1][n] = seed(f.entry + n, word);
    if (me == 0) changedIn[0] = changedIn[1] = 0;
    barrier();

    // A round reads one bank and adds to the other. That one is two rounds old, but it needs no
    // copy to catch up: facts only ever grow, and every edge delivers all of its facts again.
    // A fact has fewer than f.nodes edges to travel, so the last round is sure to be stable.
    for (uint round = 1; round <= f.nodes; round++) {
        uint now = round % 2, news = 0;
        [[unroll]] for (uint k = 0; k < OWN; k++) {
            if (k * GROUP >= f.edges) break;
            uint facts = bank[now][from[k]] & passes[k];
            news |= facts & ~bank[now][to[k]];
            if (facts != 0) atomicOr(bank[1 - now][to[k]], facts);
        }
        // With a single word, a fast invocation could write the next round's number over this
        // one's before a slow one had read it, and the two would disagree about leaving.
        if (news != 0) atomicMax(changedIn[now], round);
        barrier();
        if (changedIn[now] != round) break;
    }
    // After a stable round the two banks are equal.
    for (uint n = me; n < f.nodes; n += GROUP) banks[cell(0, f.entry + n, word)] = bank[0][n];
}
#endif
