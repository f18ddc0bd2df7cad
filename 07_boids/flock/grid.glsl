// A uniform grid over the airspace, for flock_lists.comp and flock_sorted.comp. A cell is no
// narrower than the widest radius, so a bird's neighbours are all in the 3x3x3 cells around it.
//!const CELLS 3*count

// If cells one radius wide would outnumber CELLS, they are wider. That is slower, but still right.
const float CELL_VOLUME = 8.0 * AIRSPACE.x * AIRSPACE.y * AIRSPACE.z / float(CELLS);
const float CELL_SIDE = max(WIDEST, pow(CELL_VOLUME, 1.0 / 3.0));
const ivec3 FIT = ivec3(2.0 * AIRSPACE / CELL_SIDE);
const int COLUMNS = clamp(FIT.x, 1, int(CELLS));
const int ROWS = clamp(FIT.y, 1, int(CELLS) / COLUMNS);
const ivec3 GRID = ivec3(COLUMNS, ROWS, clamp(FIT.z, 1, int(CELLS) / (COLUMNS * ROWS)));

// The outermost cells reach to infinity. Clamping never moves two birds further apart, so those
// outside the grid still find each other.
ivec3 cell_of(vec3 position)
{
    vec3 cell = (position - ROOST) / CELL_SIDE + 0.5 * vec3(GRID);
    return clamp(ivec3(clamp(cell, vec3(0), vec3(GRID))), ivec3(0), GRID - 1);
}

// Cells along x are consecutive.
uint cell_index(ivec3 cell) { return cell.x + GRID.x * (cell.y + GRID.y * cell.z); }

// The corners of the block of cells to search.
void cells_around(vec3 position, out ivec3 low, out ivec3 high)
{
    ivec3 cell = cell_of(position);
    low = max(cell - 1, 0);
    high = min(cell + 1, GRID - 1);
}
