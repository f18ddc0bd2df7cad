// Draw a disc of ink on paper. The host pushes this C struct, which you cannot change:
//
//     struct { float radius, centre[2], unused, ink[3], paper[3]; } // at bytes 0, 4, 12, 16, 28
//
// Under std430 a field starts at the next multiple of its alignment: 4 bytes for a float or an
// array of floats, 8 for a vec2, and 16 for a vec3, although that takes up only 12.
#version 460

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0, rgba8) uniform writeonly image2D target;

// TODO: work out where GLSL puts these fields. Change them until they lie where the host's do.
layout(push_constant) uniform Push {
    float radius;
    vec2 centre;
    float unused;
    vec3 ink;
    vec3 paper;
} push;

void main()
{
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(target)))) return;
    const vec2 centre = push.centre;
    const vec3 ink = push.ink, paper = push.paper;
    const float cover = clamp(push.radius + 0.5 - distance(vec2(pixel) + 0.5, centre), 0, 1);
    imageStore(target, pixel, vec4(mix(paper, ink, cover), 1));
}
