// Estimate the integral of light(x) from 0 to 1. Each invocation takes one random sample, and its
// estimate is unbiased if the mean of ever more of them tends to the integral. With x spread
// evenly, light(x) would do. But a path tracer plays two tricks, and each skews the mean:
// - Importance sampling aims where the light is. sqrt makes x land with density 2 * x: near 1 it
//   lands twice as often as an even spread would, and near 0 hardly ever.
// - Russian roulette saves time. A sample survives with probability `keep`, or else counts as 0.
// Keep both tricks as they are, and weight each sample so that the mean is right again.
#version 460

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Dice { vec2 dice[]; }; // random, and even between 0 and 1
layout(binding = 1) writeonly buffer Estimates { float estimates[]; };
layout(push_constant) uniform Push { uint count; float keep, a, b; };

float light(float x)
{
    return a * x + b * x * x * x;
}

void main()
{
    const uint i = gl_GlobalInvocationID.x;
    if (i >= count) return;
    const float x = sqrt(dice[i].x);
    const bool survives = dice[i].y < keep;
    estimates[i] = survives ? light(x) : 0; // TODO
}
