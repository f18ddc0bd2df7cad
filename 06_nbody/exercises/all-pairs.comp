// Lamps stand along a road. Find the light at each one's foot, from all the lamps, itself included.
// Every invocation needs every lamp, so a workgroup should fetch them together, a tile at a time.
// Budget: an invocation reads the buffer once for its own lamp and once for each tile of 64, and
// writes once.
#version 460

const uint TILE = 64;

layout(local_size_x = TILE) in;

layout(binding = 0) readonly buffer Lamps { vec2 lamps[]; }; // x is the place, y the brightness
layout(binding = 1) writeonly buffer Light { float light[]; };
layout(push_constant) uniform Push { uint count; };

float shine(vec2 lamp, float place)
{
    return lamp.y / (1 + (lamp.x - place) * (lamp.x - place));
}

void main()
{
    const uint i = gl_GlobalInvocationID.x, local = gl_LocalInvocationID.x;
    // TODO: this is right, but each invocation reads all the lamps from the buffer.
    if (i >= count) return;
    const float place = lamps[i].x;
    float sum = 0;
    for (uint k = 0; k < count; k++) sum += shine(lamps[k], place);
    light[i] = sum;
}
