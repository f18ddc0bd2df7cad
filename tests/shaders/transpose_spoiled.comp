// A correct transpose, until a test puts a fault in place of the marked line.
#version 460

layout(local_size_x = 32, local_size_y = 4) in;
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) writeonly buffer Result { uint result[]; };
layout(push_constant) uniform Push { uvec2 size; };

void move(uvec2 to)
{
    if (any(greaterThanEqual(to.yx, size))) return;
    uint word = source[to.x * size.x + to.y];
    // SPOIL
    result[to.y * size.y + to.x] = word;
}

void main()
{
    for (uint y = gl_LocalInvocationID.y; y < 32; y += 4)
        move(uvec2(gl_WorkGroupID.y * 32 + y, gl_GlobalInvocationID.x));
}
