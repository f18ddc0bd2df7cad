// Add weight i to total i % 4. The totals are floats, which core Vulkan cannot add atomically, so
// build that from a compare-and-swap on their bits. They start at 0.
// atomicCompSwap(word, expected, wanted) stores `wanted` only if the word equals `expected`, and
// either way returns what the word held. A plain read is allowed here, as a first guess.
// floatBitsToUint and uintBitsToFloat change a word's type and keep its bits.
//!const LENGTH 256
//!const TILE 64
//!buffer 0 4*LENGTH
//!buffer 1 16 clear
//!pass add LENGTH
#version 460

layout(local_size_x = TILE) in;

layout(binding = 0) readonly buffer Weights { float weights[]; };
layout(binding = 1) buffer Totals { uint totals[]; }; // each holds the bits of a float

void main()
{
    const uint i = gl_GlobalInvocationID.x;
    if (i >= LENGTH) return;
    const float weight = weights[i];
    uint seen = totals[i % 4], expected;
    do { // a swap fails only because another succeeded, so all get through in the end
        expected = seen;
        const uint wanted = floatBitsToUint(uintBitsToFloat(expected) + weight);
        seen = atomicCompSwap(totals[i % 4], expected, wanted);
    } while (seen != expected);
}
