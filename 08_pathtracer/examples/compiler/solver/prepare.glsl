// Checks the module, and turns it into a list of edges. The solver gives an invocation an edge
// rather than a node, so a switch with thousands of cases is shared out like any other work.
//!pass check NODES+FUNCTIONS
//!pass link EDGES

const uint FUNCTION_OF_NODE = 0, FUNCTION_OF_EDGE = 1, NODE_OF_EDGE = 2;

// A binary search among `count` ranges from `first` on, for the last that starts at or before
// `item`. It gives one of them even if they are out of order.
uint find(uint question, uint item, uint first, uint count)
{
    while (count > 1) {
        uint middle = first + count / 2;
        uint start = question == NODE_OF_EDGE ? middle : entries[middle];
        if (question != FUNCTION_OF_NODE) start = offsets[start];
        if (start <= item) first = middle;
        count -= count / 2;
    }
    return first;
}

#ifdef PASS_CHECK
bool in_order(uint f)
{
    uint entry = entries[f], end = entries[f + 1];
    if (entry > end || end > NODES) return false;
    if (f == 0 && (entry != 0 || offsets[0] != 0)) return false;
    if (f == FUNCTIONS - 1 && end != NODES) return false;
    return offsets[entry] <= offsets[end] && offsets[end] <= EDGES;
}

void main()
{
    uint i = gl_GlobalInvocationID.x;
    if (i < FUNCTIONS && !in_order(i)) {
        atomicOr(flags, BAD_TABLE);
        atomicOr(refused, 1);
    }
    if (i >= NODES) return;
    if (offsets[i] > offsets[i + 1]) atomicOr(flags, BAD_EDGE);
    homes[i] = function_at(find(FUNCTION_OF_NODE, i, 0, FUNCTIONS));
}
#endif

#ifdef PASS_LINK
void main()
{
    uint e = gl_GlobalInvocationID.x;
    if (refused != 0 || e >= offsets[NODES]) return;
    Function home = function_at(find(FUNCTION_OF_EDGE, e, 0, FUNCTIONS));
    Edge edge = Edge(find(NODE_OF_EDGE, e, home.entry, home.nodes), targets[e]);
    // Invariant own-function: later passes index memory by an edge's ends, so both must lie in one
    // function. An edge that strays is made to lead back to its source, where it changes nothing.
    if (edge.target - home.entry >= home.nodes) {
        atomicOr(flags, BAD_EDGE);
        edge.target = edge.source;
    }
    edges[e] = edge;
    if (!is_small(home)) list[atomicAdd(listed, 1)] = e;
}
#endif
