#version 460
#extension GL_EXT_control_flow_attributes : require
// Rung 3 of the matrix product: registers. An invocation keeps a patch of PATCH x 8 sums in them.
// For each k it reads PATCH floats of A and 8 of B from shared memory, and multiplies each by each.
// That leaves little but arithmetic, and two more tricks keep the arithmetic fed: floats move in
// quads, four to an instruction, and the next slice is fetched while this one is multiplied.
#include "matrices.glsl"

// A workgroup owns a tile of C that is 128 columns wide and 8 * ROWS high, and walks along K in
// slices that are DEPTH deep. Tall tiles read the least, but a small product would have too few of
// them to keep a large GPU busy. Division rounds up, so (X/Y-1)/X is 1 if X is above Y, else 0.
// LARGE is 1 above 200 tall tiles. MEDIUM is 1 from 33 to 66, where tiles of half that height give
// each multiprocessor about one. Those need slices of 16.
//!const TALL_TILES (M/128)*(N/128)
//!const LARGE (TALL_TILES/200-1)/TALL_TILES
//!const MEDIUM (TALL_TILES/32-1)/TALL_TILES-(TALL_TILES/66-1)/TALL_TILES
//!const DEPTH 16-8*LARGE
//!const ROWS 4+12*LARGE+4*MEDIUM*((DEPTH/8-1)/DEPTH-(DEPTH/16-1)/DEPTH)
//!pass multiply N/128*128,M/8/ROWS,1

#ifdef PASS_MULTIPLY
#if ROWS % 4 != 0 || DEPTH % 4 != 0 || 128 % DEPTH != 0 || ROWS * DEPTH % 64 != 0
#error ROWS must be a multiple of 4, DEPTH a power of two from 4, and ROWS * DEPTH a multiple of 64
#endif

// A low tile has too few sums to give enough invocations a good patch each. So two teams each cover
// the whole tile, take half of every slice's depth, and add up their sums at the end.
#if ROWS <= 8 && DEPTH == 16 && TALL_TILES > 32
#define TEAMS 2
#else
#define TEAMS 1
#endif
const uint WIDTH = 128, HEIGHT = 8 * ROWS, PATCH = TEAMS == 2 ? 8 : ROWS;
const uint DOWN = HEIGHT / PATCH, TEAM_SIZE = 16 * DOWN, GROUP = TEAMS * TEAM_SIZE;
layout(local_size_x = 128, local_size_z = GROUP / 128) in; // the pass counts 128 for each tile

layout(binding = 0) readonly buffer AQuads { vec4 a_quads[]; };
layout(binding = 1) readonly buffer BQuads { vec4 b_quads[]; };
layout(binding = 2) writeonly buffer CQuads { vec4 c_quads[]; };

// Two of each slice, so that one can be filled while the other is read: double buffering. A's is
// transposed, so one read brings four rows' floats for one k. Its spare quad avoids bank conflicts.
shared vec4 a_slices[2][DEPTH][HEIGHT / 4 + 1];
shared vec4 b_slices[2][DEPTH][WIDTH / 4];

// This invocation's share of the next slice, on its way from the buffers to shared memory.
vec4 a_held[HEIGHT * DEPTH / 4 / GROUP], b_held[WIDTH * DEPTH / 4 / GROUP];
vec4 sums[PATCH][2];

#define SELF gl_LocalInvocationIndex
#define TEAM (TEAMS == 1 ? 0 : SELF / TEAM_SIZE)
#define TOP (gl_WorkGroupID.y * HEIGHT)
#define LEFT (gl_WorkGroupID.x * WIDTH)

// Rows and columns past the edge are clamped to the last, since their sums are never written. Only
// a k past the end must give zeros, and only the slice that is `ragged` has any.
void fetch_a(uint first, bool ragged)
{
    [[unroll]] for (uint i = 0; i < a_held.length(); i++) {
#if K % 4 == 0
        const uint row = TOP + SELF / (DEPTH / 4) + i * (4 * GROUP / DEPTH);
        const uint quad = first / 4 + SELF % (DEPTH / 4);
        const uint at = (M % HEIGHT == 0 ? row : min(row, M - 1)) * (K / 4) + quad;
        a_held[i] = ragged && quad >= K / 4 ? vec4(0.0) : a_quads[at];
#else
        // The rows do not start on whole quads. So gather four single floats, one above another.
        const uint row = TOP + 4 * (SELF / DEPTH + i * (GROUP / DEPTH)), k = first + SELF % DEPTH;
        const uvec4 at = min(row + uvec4(0, 1, 2, 3), M - 1) * K + k;
        a_held[i] = ragged && k >= K ? vec4(0.0) : vec4(a[at.x], a[at.y], a[at.z], a[at.w]);
#endif
    }
}

// The columns of the tile's nth quad. Where they must be read singly they lie far apart, so that
// neighbouring invocations still touch neighbouring words.
uvec4 columns_of(uint n)
{
    return LEFT + (N % 4 == 0 ? 4 * n + uvec4(0, 1, 2, 3) : n + uvec4(0, 1, 2, 3) * (WIDTH / 4));
}

void fetch_b(uint first, bool ragged)
{
    const uvec4 columns = min(columns_of(SELF % (WIDTH / 4)), N - 1);
    uint quad = LEFT / 4 + SELF % (WIDTH / 4);
    if (N % WIDTH != 0) quad = min(quad, (N - 1) / 4);
    [[unroll]] for (uint i = 0; i < b_held.length(); i++) {
        const uint k = first + SELF / (WIDTH / 4) + i * (4 * GROUP / WIDTH);
        const uvec4 at = k * N + columns;
        if (ragged && k >= K) b_held[i] = vec4(0.0);
        else if (N % 4 == 0) b_held[i] = b_quads[k * (N / 4) + quad];
        else b_held[i] = vec4(b[at.x], b[at.y], b[at.z], b[at.w]);
    }
}

// Puts what was fetched into one side of the double buffer. One barrier a slice is enough, since
// nobody can still be reading that side.
void share(uint side)
{
    [[unroll]] for (uint i = 0; i < a_held.length(); i++) {
#if K % 4 == 0
        const uint row = SELF / (DEPTH / 4), k = SELF % (DEPTH / 4) * 4;
        [[unroll]] for (uint j = 0; j < 4; j++)
            a_slices[side][k + j][row / 4 + i * (GROUP / DEPTH)][row % 4] = a_held[i][j];
#else
        a_slices[side][SELF % DEPTH][SELF / DEPTH + i * (GROUP / DEPTH)] = a_held[i];
#endif
    }
    [[unroll]] for (uint i = 0; i < b_held.length(); i++) {
        const uint k = SELF / (WIDTH / 4) + i * (4 * GROUP / WIDTH);
        b_slices[side][k][SELF % (WIDTH / 4)] = b_held[i];
    }
    barrier();
}

// A patch is spread over the tile: quads y, y + DOWN, ... down it, and x and x + 16 across it.
void multiply(uint side, uint x, uint y)
{
    [[unroll]] for (uint step = 0; step < DEPTH / TEAMS; step++) {
        const uint k = TEAM * (DEPTH / TEAMS) + step;
        vec4 column[PATCH / 4];
        [[unroll]] for (uint i = 0; i < PATCH / 4; i++)
            column[i] = a_slices[side][k][y + DOWN * i];
        const vec4 left = b_slices[side][k][x], right = b_slices[side][k][x + 16];
        // Every other row goes backwards. So each multiplication shares a factor with the one
        // before it, and that register need not be read again. Keep to whole quads here: NVIDIA's
        // driver takes minutes to compile this loop if it assigns their components one by one.
        [[unroll]] for (uint i = 0; i < PATCH; i += 2) {
            const vec4 even = vec4(column[i / 4][i % 4]), odd = vec4(column[i / 4][i % 4 + 1]);
            sums[i][0] = fma(even, left, sums[i][0]);
            sums[i][1] = fma(even, right, sums[i][1]);
            sums[i + 1][1] = fma(odd, right.wzyx, sums[i + 1][1].wzyx).wzyx;
            sums[i + 1][0] = fma(odd, left.wzyx, sums[i + 1][0].wzyx).wzyx;
        }
    }
}

// This factor is 1, but the compiler cannot know that. So it makes the quad afresh here, and does
// not spend the loop moving sums into the neighbouring registers that a store needs.
vec4 afresh(vec4 sum) { return sum * float(gl_NumWorkGroups.z); }

void write_quad(uint row, uvec4 columns, vec4 sum)
{
    if (M % HEIGHT != 0 && row >= M) return;
#if N % 4 == 0
    if (N % WIDTH == 0 || columns.x < N) c_quads[row * (N / 4) + columns.x / 4] = sum;
#else
    [[unroll]] for (uint j = 0; j < 4; j++)
        if (columns[j] < N) c[row * N + columns[j]] = sum[j];
#endif
}

void main()
{
    // Pairs of neighbours read the same quads of B, which halves what shared memory must deliver.
    const uint x = SELF / 2 % 16, y = SELF % 2 + SELF % TEAM_SIZE / 32 * 2;
    [[unroll]] for (uint i = 0; i < PATCH; i++) sums[i][0] = sums[i][1] = vec4(0.0);

    // The last slice goes first. It alone can be ragged, so the loop has no edge to test for.
    const uint slices = (K + DEPTH - 1) / DEPTH, last = (slices - 1) * DEPTH;
    fetch_a(last, K % DEPTH != 0);
    fetch_b(last, K % DEPTH != 0);
    share(0);
    [[dont_unroll]] for (uint slice = 0; slice < slices; slice++) {
        // A read takes hundreds of cycles, but nothing waits for these until `share`.
        if (slice * DEPTH < last) {
            fetch_a(slice * DEPTH, false);
            fetch_b(slice * DEPTH, false);
        }
        multiply(slice % 2, x, y);
        share(slice % 2 ^ 1);
    }

    [[unroll]] for (uint i = 0; i < PATCH; i++) {
        const uint row = TOP + 4 * (y + i / 4 * DOWN) + i % 4;
#if TEAMS == 2
        // The teams take turns to write a row, and the writer first adds the other's sums. B's
        // slices are free by now, so they carry those across.
        b_slices[i % 2][SELF / 32][SELF % 32] = afresh(sums[i][0]);
        b_slices[i % 2][SELF / 32 + GROUP / 32][SELF % 32] = afresh(sums[i][1]);
        barrier();
        if (TEAM != i % 2) continue;
        const uint other = (SELF + TEAM_SIZE) % GROUP;
        sums[i][0] += b_slices[i % 2][other / 32][other % 32];
        sums[i][1] += b_slices[i % 2][other / 32 + GROUP / 32][other % 32];
#endif
        write_quad(row, columns_of(x), afresh(sums[i][0]));
        write_quad(row, columns_of(x + 16), afresh(sums[i][1]));
    }
}
#endif
