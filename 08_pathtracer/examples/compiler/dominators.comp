#version 460
// Node d dominates node n if every path from the entry to n goes through d. Binding 3 gets a row
// for each n, in which bit d is set if the function's node d dominates it.
//
// The solver spreads facts that hold on some path, so it is given the opposite question: can a path
// arrive at n without having left d? Every bit starts at the entry, and each node stops its own.

//!const WORDS 40
#include "solver/module.glsl"

const bool BACKWARD = false;

// One word of a row whose first `count` bits are set.
uint first_bits(uint count, uint word)
{
    return word < count / 32 ? ~0u : word == count / 32 ? (1u << count % 32) - 1 : 0;
}

// One word of a row that has only this node's bit.
uint own_bit(uint node, uint word)
{
    uint bit = node - homes[node].entry;
    return word == bit / 32 ? 1u << bit % 32 : 0;
}

uint seed(uint node, uint word)
{
    return node == homes[node].entry ? first_bits(homes[node].nodes, word) : 0;
}

uint stops(uint node, uint word) { return own_bit(node, word); }

uint answer(uint node, uint word)
{
    Function home = homes[node];
    if (home.nodes > 32 * WORDS) return no_answer(ROWS_TOO_SHORT);
    // A shortest path to a node has not left it before. So its own bit arrives if any path does.
    uint ownWord = (node - home.entry) / 32;
    if ((solved(node, ownWord) & own_bit(node, ownWord)) == 0) return 0;
    return ~solved(node, word) & first_bits(home.nodes, word) | own_bit(node, word);
}

#include "solver/passes.glsl"
