#version 460
// XXH32, the hash of the xxHash specification, of each of RECORDS strings of bytes, as a compiler
// hashes names and constants to find the equal ones. Binding 2 gets the hashes, and there is no
// picture. Each step of a hash needs the last, so a record gets one invocation, however long.

//!const RECORDS 1048576
//!const BYTES 24*RECORDS
// One dispatch takes at most PIECE bytes of a record, since drivers do not let a loop run for ever.
// Each PIECE of LONGEST costs a dispatch, so lower LONGEST if you know that no record is as long.
//!const PIECE 524288
//!const LONGEST BYTES

//!buffer 0 BYTES/4*4
//!buffer 1 4*RECORDS+4
//!buffer 2 4*RECORDS
//!buffer 3 16+BYTES/PIECE*32 clear

//!pass sample RECORDS+BYTES/64 once
//!pass begin RECORDS
//!pass resume BYTES/PIECE repeat LONGEST/PIECE

#include <push.glsl>
#include <random.glsl>

#ifndef SEED
#define SEED 0
#endif
#if PIECE % 16 != 0
#error PIECE must be a multiple of 16
#endif

const uint BAD_RECORD = 1, UNFINISHED = 2; // bits of `flags`. Such a record's hash is left at 0
const uint WORDS = (BYTES - 1u) / 4 + 1, MOST_PAUSED = (BYTES - 1u) / PIECE + 1;
const uint PRIME1 = 0x9E3779B1u, PRIME2 = 0x85EBCA77u, PRIME3 = 0xC2B2AE3Du, PRIME4 = 0x27D4EB2Fu,
           PRIME5 = 0x165667B1u;

struct Progress {
    uvec4 accumulators;
    uint record, at, end;
};

// Record r is the bytes from offsets[r] up to, but without, offsets[r + 1].
layout(binding = 0) buffer Bytes { uint words[]; };
layout(binding = 1) buffer Offsets { uint offsets[]; };
layout(binding = 2) buffer Hashes { uint hashes[]; };
layout(binding = 3) buffer Status {
    uint flags; // 0 only if every hash is there
    uint pausedCount;
    Progress paused[];
};
layout(local_size_x = 128) in;

#define ROTATE(bits, count) ((bits) << (count) | (bits) >> 32 - (count))

uint word_at(uint index) { return words[min(index, WORDS - 1)]; }

// The 16 bytes from `at` on. A record starts at any byte, so they may lie across five words.
uvec4 stripe_at(uint at)
{
    uint i = at / 4, shift = at % 4 * 8;
    uvec4 low = uvec4(word_at(i), word_at(i + 1), word_at(i + 2), word_at(i + 3));
    return shift == 0 ? low : low >> shift | uvec4(low.yzw, word_at(i + 4)) << 32 - shift;
}

// Merges the accumulators, takes in the last 0 to 15 bytes, and mixes every bit into every other.
uint digest(Progress p)
{
    uint size = p.end - offsets[p.record], left = p.end - p.at;
    uvec4 turned = ROTATE(p.accumulators, uvec4(1, 7, 12, 18)), rest = stripe_at(p.at);
    uint hash = size < 16 ? uint(SEED) + PRIME5 : turned.x + turned.y + turned.z + turned.w;
    hash += size;
    for (; left >= 4; left -= 4, rest = rest.yzwx)
        hash = ROTATE(hash + rest.x * PRIME3, 17) * PRIME4;
    for (; left > 0; left--, rest.x >>= 8)
        hash = ROTATE(hash + (rest.x & 255) * PRIME5, 11) * PRIME1;
    hash = (hash ^ hash >> 15) * PRIME2;
    hash = (hash ^ hash >> 13) * PRIME3;
    return hash ^ hash >> 16;
}

// Takes in one piece of a record. If that was the last, it stores the hash and returns true.
bool advance(inout Progress p)
{
    for (uint stripes = min(p.end - p.at, PIECE) / 16; stripes > 0; stripes--, p.at += 16) {
        p.accumulators += stripe_at(p.at) * PRIME2;
        p.accumulators = ROTATE(p.accumulators, 13) * PRIME1;
    }
    if (p.end - p.at >= 16) return false;
    hashes[p.record] = digest(p);
    return true;
}

#ifdef PASS_BEGIN
void main()
{
    uint r = gl_GlobalInvocationID.x;
    if (r >= RECORDS) return;
    uvec4 accumulators = uint(SEED) + uvec4(PRIME1 + PRIME2, PRIME2, 0, -PRIME1);
    Progress p = Progress(accumulators, r, offsets[r], offsets[r + 1]);
    hashes[r] = 0;
    if (p.at > p.end || p.end > BYTES) {
        atomicOr(flags, BAD_RECORD);
    } else if (!advance(p)) {
        uint slot = atomicAdd(pausedCount, 1);
        if (slot < MOST_PAUSED) paused[slot] = p;
        else atomicOr(flags, BAD_RECORD); // so many long records must overlap
    }
}
#endif

#ifdef PASS_RESUME
void main()
{
    uint slot = gl_GlobalInvocationID.x;
    if (slot >= min(pausedCount, MOST_PAUSED)) return;
    Progress p = paused[slot];
    if (p.end - p.at < 16) return; // an earlier round finished it
    if (!advance(p) && push.round == (LONGEST - 1u) / PIECE) atomicOr(flags, UNFINISHED);
    paused[slot] = p;
}
#endif

#ifdef PASS_SAMPLE
// Random bytes, cut into records of up to twice the mean length.
void main()
{
    const uint MEAN = BYTES / RECORDS;
    uint i = gl_GlobalInvocationID.x, lot = scramble(uvec4(i, 0, 0, 0)).y;
    if (i <= RECORDS) offsets[i] = min(i * MEAN + lot % (MEAN + 1), BYTES);
    for (uint w = 16 * i; w < min(16 * i + 16, WORDS); w++)
        words[w] = scramble(uvec4(w, 0, 0, 0)).x;
}
#endif
