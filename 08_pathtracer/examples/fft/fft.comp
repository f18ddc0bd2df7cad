#version 460
// The second rung: the butterflies of fft_plain.comp, with many levels for each trip
// through memory. The part fft.glsl does all the work. There is no picture.
#include "signal.glsl"

#define FFT_FROM 0
#define FFT_TO 1
#include <fft.glsl>
