// What the solver works on: a module of functions, each a graph, with a row of WORDS words for each
// node. A bit of a row is a fact. It starts somewhere, and spreads along edges until it is stopped.
// An analysis declares WORDS, includes this file, defines four things, and includes passes.glsl:
//   BACKWARD            true if facts flow against the edges
//   seed(node, word)    the facts that start at a node
//   stops(node, word)   the facts that cannot use the edges from a node to its successors
//   answer(node, word)  what goes to binding 3, worked out from solved()

//!const NODES 2560
//!const EDGES 2*NODES
//!const FUNCTIONS 21
//!const ROUNDS 128

// A function is small if it has no more nodes and edges than this. SMALL_NODES=0 leaves none small.
//!const SMALL_NODES 1024
//!const SMALL_EDGES 2048
//!const GROUP 256

//!buffer 1 4*NODES+4
//!buffer 2 4*EDGES
//!buffer 3 4*NODES*WORDS
//!buffer 4 4*FUNCTIONS+4
//!buffer 7 16 clear
//!buffer 8 16*ROUNDS+16 clear
//!buffer 9 16*NODES
//!buffer 10 8*EDGES
//!buffer 11 8*NODES*WORDS
//!buffer 12 4*EDGES

#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_vote : require
#include <push.glsl>
#include <random.glsl>

#if EDGES > 0x7FFFFFFF / WORDS
#error EDGES times WORDS must be below 2^31: solve the module in parts
#endif

// The bits of `flags`.
const uint BAD_EDGE = 1;       // an edge leaves its function, or a node's offsets run backward
const uint UNFINISHED = 2;     // ROUNDS were too few
const uint BAD_TABLE = 4;      // the functions do not divide the nodes and edges between them
const uint ROWS_TOO_SHORT = 8; // WORDS are too few

struct Function {
    uint entry, nodes, firstEdge, edges;
};

struct Edge {
    uint source, target;
};

struct Round {
    uint x, y, z; // workgroups, as vkCmdDispatchIndirect reads them
    uint changed; // 1 if this round found a new fact
};

// Node n's edges lead to targets[offsets[n]] up to, but without, targets[offsets[n + 1]]. In the
// same way, function f has the nodes from entries[f] up to entries[f + 1].
layout(binding = 1) buffer Offsets { uint offsets[]; };
layout(binding = 2) buffer Targets { uint targets[]; };
layout(binding = 3) buffer Rows { uint rows[]; };
layout(binding = 4) buffer Entries { uint entries[]; };
layout(binding = 7) buffer Status {
    uint flags;     // 0 only if `rows` is the whole answer
    uint roundsRun; // global rounds, the stable one included
    uint listed;    // the length of `list`
    uint refused;   // 1 with BAD_TABLE: a word of its own, read while `flags` may be changing
};
layout(binding = 8) buffer Rounds { Round rounds[]; };
layout(binding = 9) buffer Homes { Function homes[]; }; // for each node
layout(binding = 10) buffer Edges { Edge edges[]; };
layout(binding = 11) buffer Banks { uint banks[]; }; // two sets of rows
layout(binding = 12) buffer List { uint list[]; };   // the edges of the oversized functions

Function function_at(uint index)
{
    uint entry = min(entries[index], NODES), end = min(entries[index + 1], NODES);
    return Function(entry, end - entry, offsets[entry], offsets[end] - offsets[entry]);
}

bool is_small(Function f) { return f.nodes <= SMALL_NODES && f.edges <= SMALL_EDGES; }

uint cell(uint bank, uint node, uint word) { return (bank * NODES + node) * WORDS + word; }

uint solved(uint node, uint word) { return banks[cell(0, node, word)]; }

// Raises a flag, and gives the word that fills a row in place of an answer.
uint no_answer(uint flag)
{
    atomicOr(flags, flag);
    return ~0u;
}
