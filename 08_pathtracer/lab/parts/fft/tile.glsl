// One pass: a workgroup reads a tile, takes it through the pass's levels, and writes it. The first
// pass fetches the input in bit-reversed order, and the others work in place.

layout(binding = FFT_FROM) readonly buffer FftFrom { vec2 fft_from[]; };
layout(binding = FFT_TO) buffer FftTo { vec2 fft_to[]; };

// The index of fft_held[0] in this phase.
uint fft_first_index(uint origin, uint phase) { return origin + fft_offset(fft_first_slot(phase)); }

// Short rows need not fill the last tile.
bool fft_exists(uint index) { return FFT_POINTS % FFT_TILE == 0 || index < FFT_POINTS; }

void fft_read(uint origin)
{
    const uint first = fft_first_index(origin, 0);
    FFT_EACH(i) {
        const uint step = fft_offset(fft_slot_step(0, i));
        const uint source = fft_source(first) + fft_source(step); // the second is a constant
        if (!fft_exists(first + step)) fft_held[i] = vec2(0.0);
        else if (FFT_PASS == 0) fft_held[i] = fft_conjugate_if_inverse(fft_from[source]);
        else fft_held[i] = fft_to[first + step];
    }
}

// The first level of a column only adds and subtracts two points, one from each half of the input.
// Two neighbouring workgroups read both, the later one from the cache. One keeps the sums, and the
// other the differences. The loop stays rolled, or the points of both halves would need registers.
void fft_read_folded(uint origin)
{
    const uint HALF = FFT_POINTS / 2;
    const uint first = fft_source(fft_first_index(origin, 0));
    FFT_EACH(i) fft_held[i] = vec2(0.0);
    [[dont_unroll]] for (uint side = 0; side < 2; side++) {
        const float factor = side == 1 && first >= HALF ? -1.0 : 1.0;
        FFT_EACH(i) {
            const uint step = fft_source(fft_offset(fft_slot_step(0, i)));
            const vec2 point = fft_from[side * HALF + first % HALF + step];
            fft_held[i] += factor * fft_conjugate_if_inverse(point);
        }
    }
}

void fft_write(uint origin)
{
    const uint first = fft_first_index(origin, FFT_PHASES - 1);
    FFT_EACH(i) {
        const uint index = first + fft_offset(fft_slot_step(FFT_PHASES - 1, i));
        if (FFT_END == FFT_LEVELS) fft_held[i] = fft_conjugate_if_inverse(fft_held[i]);
        if (fft_exists(index)) fft_to[index] = fft_held[i];
    }
}

// A butterfly's angle is that of the first point plus a constant. So the invocation sums a Taylor
// series only once a level, and the compiler sums all the others.
void fft_levels(uint origin, uint phase)
{
    const uint first = fft_first_index(origin, phase);
    [[unroll]] for (uint bit = 0; bit < FFT_OWN_BITS; bit++) {
        const uint slot_bit = fft_window(phase) + bit;
        if (slot_bit < FFT_FIRST_BIT + phase * FFT_OWN_BITS) continue; // the last window overlaps
        const uint level = slot_bit < FFT_LOW ? slot_bit : slot_bit + FFT_GAP; // the index's bit
        if (level >= FFT_END) continue;

        const vec2 base = fft_twiddle(level < FFT_OWN_BITS ? 0.0 : fft_turns(first, level));
        [[unroll]] for (uint pair = 0; pair < FFT_OWN / 2; pair++) {
            const uint low = fft_insert_zeros(pair, bit, 1), high = low + (1u << bit);
            const vec2 step = fft_twiddle(fft_turns(fft_offset(fft_slot_step(phase, low)), level));
            fft_butterfly(fft_held[low], fft_held[high], fft_multiply(base, step));
        }
    }
}

void fft_next_phase(uint origin, uint phase)
{
    fft_exchange(phase);
    fft_levels(origin, phase);
}

void main()
{
    // The directives allow for any device, so a workgroup or a whole pass may be spare.
    const uint workgroup = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    if (FFT_PASS >= FFT_PASSES || workgroup >= FFT_TILES) return;

    // The phases are written out. As a loop they may stay rolled, and then no angle is a constant.
    const uint origin = fft_origin(workgroup);
    if (FFT_FOLDS && FFT_PASS == 0) fft_read_folded(origin);
    else fft_read(origin);
    fft_levels(origin, 0);
    fft_next_phase(origin, 1);
    if (FFT_PHASES > 2) fft_next_phase(origin, 2);
    if (FFT_PHASES > 3) fft_next_phase(origin, 3);
    fft_write(origin);
}
