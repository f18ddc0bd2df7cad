// A GPU has no rand(): thousands of invocations would fight over its state. So each scrambles a
// description of who is asking. Give every pixel and sample a stream of numbers in [0, 1), spread
// evenly, that neither repeats itself nor shares numbers with another stream. Any such will pass.
#version 460

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) writeonly buffer Draws { float draws[]; };
layout(push_constant) uniform Push { uvec2 size; uint firstSample; };

// Different inputs give outputs that look unrelated. Equal inputs give equal outputs.
// To scramble several words, take them in turn: scramble(scramble(a) + b).
uint scramble(uint bits)
{
    bits = (bits ^ bits >> 16) * 0x9E3779B1u + 0x510E527Fu;
    bits = (bits ^ bits >> 15) * 0xBB67AE85u;
    bits = (bits ^ bits >> 13) * 0xA54FF53Bu;
    return bits ^ bits >> 16;
}

// Pixel, sample and draw each keep a word of their own.
uvec4 stream_start(uvec2 pixel, uint index) { return uvec4(pixel, index, 0); }

float stream_next(inout uvec4 stream) // inout: the caller sees what this changes
{
    stream.w++;
    // Scrambling between the additions keeps (1, 2) apart from (2, 1).
    uint bits = 0;
    for (uint k = 0; k < 4; k++) bits = scramble(bits + stream[k]);
    return float(bits >> 8) / 16777216.0; // 24 bits are all that a float holds
}

void main()
{
    const uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, size))) return;
    uint at = 8 * (pixel.y * size.x + pixel.x);
    for (uint index = firstSample; index < firstSample + 2; index++) {
        uvec4 stream = stream_start(pixel, index);
        for (uint k = 0; k < 4; k++) draws[at++] = stream_next(stream);
    }
}
