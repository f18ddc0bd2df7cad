// transpose_tiled.comp, tuned to nearly the speed of a copy. Read that one first. This differs in
// three ways: the order in which workgroups take the tiles, loads with no branch around them, and
// smaller workgroups, so that a core holds more of them and more tiles are on their way at once.
#version 460

#ifndef ROWS
#define ROWS 6 // rows of invocations in a workgroup, from 1 to 32; any device allows 4
#endif

const uint TILE = 32; // the host dispatches one workgroup for each 32x32 tile
const uint STEPS = (TILE + ROWS - 1) / ROWS; // elements that one invocation moves, at most

layout(local_size_x = TILE, local_size_y = ROWS) in;

layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) writeonly buffer Result { uint result[]; };
layout(push_constant) uniform Push { uvec2 size; }; // the source's width and height

shared uint tile[STEPS * ROWS][TILE + 1]; // the spare column avoids bank conflicts

void main()
{
    // Any workgroup may take any tile. Taking them down the source, two columns at a time, makes
    // workgroups that tend to run together write along the result's rows: the last two percent.
    const uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    const uint band = group / (2 * gl_NumWorkGroups.y), place = group % (2 * gl_NumWorkGroups.y);
    const uint columns = min(2, gl_NumWorkGroups.x - 2 * band); // the last band may have only one
    const uvec2 corner = TILE * uvec2(2 * band + place % columns, place / columns);

    // Reads past the edge are clamped, not skipped: with no branch between them, the loads all wait
    // for memory at the same time. The cells that they fill are never used.
    for (uint i = 0; i < STEPS; i++) {
        const uvec2 cell = gl_LocalInvocationID.xy + uvec2(0, i * ROWS);
        const uvec2 from = min(corner + min(cell, TILE - 1), size - 1);
        tile[cell.y][cell.x] = source[from.y * size.x + from.x];
    }

    barrier(); // the tile is whole before anyone reads it

    for (uint i = 0; i < STEPS; i++) {
        const uvec2 cell = gl_LocalInvocationID.xy + uvec2(0, i * ROWS);
        const uvec2 to = corner.yx + cell;
        if (cell.y < TILE && all(lessThan(to, size.yx)))
            result[to.y * size.y + to.x] = tile[cell.x][cell.y];
    }
}
