// The scenery of reach.comp: one pass makes a maze, and one draws whatever graph is in the buffers.
// Nodes are the cells of a grid, row by row, counted from the middle so that the flood starts
// there. A loaded graph is drawn on the same grid: a dot a node, coloured by its hop count.

const ivec2 STEPS[4] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
const uint NO_NODE = 0xFFFFFFFFu;

// About 16:9, with room for every node.
ivec2 grid_size()
{
    int width = int(sqrt(float(NODES) * 16.0 / 9.0) + 0.5);
    return ivec2(width, (int(NODES) + width - 1) / width);
}

uint middle_cell()
{
    ivec2 size = grid_size();
    return uint(size.y / 2 * size.x + size.x / 2) % NODES;
}

uint node_at(ivec2 cell)
{
    ivec2 size = grid_size();
    uint index = uint(cell.y * size.x + cell.x);
    bool inside = all(lessThan(uvec2(cell), uvec2(size))) && index < NODES;
    return inside ? (index + NODES - middle_cell()) % NODES : NO_NODE;
}

#ifdef PASS_MAZE
layout(local_size_x = GROUP) in;

uint hash(uint bits)
{
    bits = (bits ^ bits >> 15) * 0x9E3779B1u + 0x6A09E667u;
    bits = (bits ^ bits >> 13) * 0xBB67AE85u;
    return bits ^ bits >> 16;
}

// The maze is a room split by a wall with a door, and each half split likewise. Every choice is a
// hash of the way down, so each cell can find its own walls without asking any other.
bool passage(ivec2 a, ivec2 b)
{
    ivec2 low = ivec2(0), size = grid_size();
    uint room = 1;
    for (;;) {
        room = hash(room);
        int across = size.x > size.y || (size.x == size.y && room % 2 == 0) ? 0 : 1;
        int along = 1 - across;
        int before = 1 + size[across] / 4 + int(room / 2 % uint(size[across] / 2));
        before = min(before, size[across] - 1);
        bool beyond = a[across] >= low[across] + before;
        if (beyond != (b[across] >= low[across] + before)) {
            // A long wall has a door in every stretch of 16 cells, so there are loops too.
            int place = a[along] - low[along], stretch = place / 16;
            uint door = hash(room + uint(stretch)) % uint(min(size[along] - 16 * stretch, 16));
            return place % 16 == int(door);
        }
        if (beyond) low[across] += before;
        size[across] = beyond ? size[across] - before : before;
        room += beyond ? 1 : 2;
    }
}

// Every node gets four edges, which fixes the offsets. A wall is an edge back to the node itself.
void main()
{
    uint node = gl_GlobalInvocationID.x;
    if (node <= NODES) offsets[node] = min(4 * node, EDGES);
    if (node >= NODES) return;
    int index = int((node + middle_cell()) % NODES);
    ivec2 cell = ivec2(index % grid_size().x, index / grid_size().x);
    for (uint side = 0; side < 4 && 4 * node + side < EDGES; side++) {
        uint other = node_at(cell + STEPS[side]);
        bool open = other != NO_NODE && passage(cell, cell + STEPS[side]);
        targets[4 * node + side] = open ? other : node;
    }
}
#endif

#ifdef PASS_PAINT
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) uniform writeonly image2D target;

const vec3 WALL = vec3(0.02, 0.025, 0.05), DRY = vec3(0.13, 0.14, 0.19);

// Only the first four edges are looked at: a pixel cannot afford a hub's whole row.
bool joined(uint node, uint other)
{
    uint first = min(offsets[node], EDGES), end = min(min(offsets[node + 1], EDGES), first + 4);
    for (uint edge = first; edge < end; edge++)
        if (targets[edge] == other) return other != NO_NODE;
    return false;
}

// The search is over before the first pixel is drawn. The flood only replays its hop counts.
vec3 water(uint hop)
{
    if (hop == UNREACHED) return 0.5 * DRY;
    float depth = float(hop) / float(deepest + 1);
    float behind = 1.2 * fract(0.4 + push.time / (1.2 * FLOOD_SECONDS)) - depth;
    vec3 colour = vec3(0.5, 0.56, 0.72) + vec3(0.45, 0.36, 0.28) *
                  cos(6.2832 * (1.1 * depth + vec3(0, 0.3, 0.55)));
    if (behind < 0.0) return mix(DRY, colour, 0.08);
    return mix(colour, vec3(1), exp(-45.0 * behind));
}

vec3 maze_colour(vec2 pixel)
{
    vec2 size = vec2(grid_size());
    float cells = 1.04 * max(size.y, size.x * push.resolution.y / push.resolution.x); // a height
    float cellsPerPixel = cells / push.resolution.y / push.zoom;
    vec2 point = 0.5 * size + cells * push.center + (pixel - 0.5 * push.resolution) * cellsPerPixel;
    ivec2 cell = ivec2(floor(clamp(point, vec2(-1), size)));
    uint node = node_at(cell);
    if (node == NO_NODE) return WALL;

    // The distance to the cell's middle, or to a corridor from there to a neighbour.
    vec2 within = fract(point) - 0.5;
    float distance = length(within);
    for (int side = 0; side < 4; side++) {
        vec2 way = vec2(STEPS[side]);
        if (dot(within, way) > 0.0 && joined(node, node_at(cell + STEPS[side])))
            distance = min(distance, abs(dot(within, way.yx)));
    }
    return mix(WALL, water(hops[node]), clamp(0.5 + (0.34 - distance) / cellsPerPixel, 0.0, 1.0));
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, ivec2(push.resolution)))) return;
    vec3 colour = maze_colour(vec2(pixel) + 0.5);

    // Stripes across the whole picture, so that no view of a failed search looks like an answer.
    int stripe = (pixel.x + pixel.y) / 4 % 12;
    if ((flags & QUEUE_FULL) != 0 && stripe == 0) colour = vec3(1, 0, 0);
    if ((flags & UNFINISHED) != 0 && stripe == 6) colour = vec3(1, 0.6, 0);
    imageStore(target, pixel, vec4(colour, 1));
}
#endif
