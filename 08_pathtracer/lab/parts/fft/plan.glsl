// Which levels this pass does, and which points make a tile. All sizes here count bits.

#if defined(PASS_FFT_FIRST)
const uint FFT_PASS = 0;
#elif defined(PASS_FFT_SECOND)
const uint FFT_PASS = 1;
#else
const uint FFT_PASS = 2;
#endif

// On a large device a tile has up to 8,192 points. On any other it has 4,096, which needs no more
// than Vulkan guarantees.
const bool FFT_LARGE = MAX_SHARED_BYTES >= 49152;
const uint FFT_MOST_BITS = FFT_LARGE ? 13 : 12;

// Memory is read in blocks, so a tile must be made of runs of neighbouring points. If it can hold
// whole rows, those are the first pass's runs. Any other pass strides: it does at most 10 levels,
// which leaves the tile's other bits for a run.
const bool FFT_WHOLE_ROWS = FFT_COLUMN_BITS <= FFT_MOST_BITS;
const uint FFT_LEVELS = FFT_COLUMN_BITS + FFT_ROW_BITS;

// A plane of 2^24 points has one level more than two passes can do. So its first pass does the
// first level of the columns while it reads, which is called folding here: see tile.glsl. That
// level must lie above those of the first phase, so the rows may not be too short.
const bool FFT_FOLDS = FFT_LARGE && FFT_WHOLE_ROWS && FFT_LENGTH >= 32 && FFT_LEVELS == 24;

// With whole rows, the first pass does all that it can only where that saves the third.
const uint FFT_UTMOST = FFT_FOLDS ? FFT_MOST_BITS + 1 : FFT_MOST_BITS;
const uint FFT_BY_ROWS = FFT_LEVELS == FFT_UTMOST + 10 ? FFT_UTMOST : max(FFT_COLUMN_BITS, 12u);
const uint FFT_MOST_FIRST = FFT_WHOLE_ROWS ? FFT_BY_ROWS : 10;
const uint FFT_PASSES =
    FFT_LEVELS <= FFT_MOST_FIRST ? 1 : FFT_LEVELS <= FFT_MOST_FIRST + 10 ? 2 : 3;

// The passes that stride share their levels evenly, which makes their runs as long as can be.
const uint FFT_CUT_1 = FFT_WHOLE_ROWS ? min(FFT_LEVELS, FFT_MOST_FIRST) : FFT_LEVELS / FFT_PASSES;
const uint FFT_CUT_2 = FFT_PASSES == 3 ? (FFT_CUT_1 + FFT_LEVELS) / 2 : FFT_LEVELS;
const uint FFT_CUTS[] = {0, FFT_CUT_1, FFT_CUT_2, FFT_LEVELS};
const uint FFT_BEGIN = FFT_CUTS[FFT_PASS], FFT_END = FFT_CUTS[FFT_PASS + 1];

// Small tiles keep a GPU busier, so a tile grows past 4,096 points only for its levels, or towards
// runs of 16.
const bool FFT_STRIDES = FFT_PASS > 0 || !FFT_WHOLE_ROWS;
const uint FFT_TILE_BITS = clamp(FFT_END - FFT_BEGIN + (FFT_STRIDES ? 4 : 0), 12u, FFT_MOST_BITS);

// A workgroup has 256 invocations, or 128 on a small device, so each holds 16 or 32 points. Devices
// that offer 64 KiB have fewer registers to go with it, and 32 would spill: they take 512.
const uint FFT_OWN_BITS = MAX_SHARED_BYTES >= 65536 ? 4 : FFT_TILE_BITS - (FFT_LARGE ? 8 : 7);
const uint FFT_OWN = 1u << FFT_OWN_BITS, FFT_TILE = 1u << FFT_TILE_BITS;
const uint FFT_TILES = (FFT_POINTS + FFT_TILE - 1) / FFT_TILE;

// A slot numbers a point within its tile. The point's index is its slot, cut in two above the
// lowest FFT_LOW bits, with the tile's number in the gap between the halves and above them.
//
//                              the index, from its highest bit down
//   first pass, whole rows:    tile | rows | levels
//   first pass, folding:       tile | levels | tile | levels  (the gap is the folded level's bit)
//   first pass, a long row:    tile | run | tile | levels     (reversed, the run's bits are lowest)
//   later passes:              tile | levels | tile | run
const uint FFT_RUN_BITS = FFT_STRIDES ? FFT_TILE_BITS - (FFT_END - FFT_BEGIN) : 0;
const uint FFT_FIRST_LOW = FFT_FOLDS ? FFT_COLUMN_BITS : FFT_TILE_BITS - FFT_RUN_BITS;
const uint FFT_LOW = FFT_PASS > 0 ? FFT_RUN_BITS : FFT_FIRST_LOW;
const uint FFT_TOP = FFT_PASS == 0 && FFT_STRIDES ? FFT_COLUMN_BITS : FFT_END;
const uint FFT_GAP = max(FFT_TOP, FFT_TILE_BITS) - FFT_TILE_BITS;
const uint FFT_FIRST_BIT = FFT_PASS > 0 ? FFT_RUN_BITS : 0; // of a slot, for the first level

// How far a slot lies from its tile's origin.
uint fft_offset(uint slot) { return fft_insert_zeros(slot, FFT_LOW, FFT_GAP); }

// Workgroups tend to start in order. In the first pass, neighbours then read neighbouring runs.
// The second goes backwards, because what was written last may still be in the cache.
uint fft_origin(uint workgroup)
{
    uint tile = workgroup;
    if (FFT_PASS == 0) tile = fft_reverse(workgroup, FFT_GAP);
    if (FFT_PASS == 1) tile = FFT_TILES - 1 - workgroup;
    return fft_insert_zeros(tile << FFT_LOW, FFT_LOW + FFT_GAP, FFT_TILE_BITS - FFT_LOW);
}
