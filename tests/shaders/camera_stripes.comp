// A picture that changes with every part of the camera's pose, and with nothing else.
#version 460
//!camera3d

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) uniform writeonly image2D target;
layout(push_constant) uniform Push {
    layout(offset = 48) vec4 position;
    vec4 right, up, forward;
};

void main()
{
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    const vec4 point = position + forward + 0.01 * (pixel.x * right - pixel.y * up);
    imageStore(target, pixel, vec4(0.5 + 0.5 * sin(100.0 * point.xyz), 1.0));
}
