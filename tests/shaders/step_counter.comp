// One particle that counts its steps. The picture is green while the host has run one step for
// each frame number and cleared binding 3 for each draw. A miscount turns it red until a reseed.
#version 460
//!nbody 1

struct Particle {
    vec4 position_mass; // x counts steps, y faults
    vec4 velocity;
};

layout(local_size_x = 1) in;
layout(binding = 0, rgba8) uniform writeonly image2D target;
layout(binding = 1) buffer Before { Particle before; };
layout(binding = 2) buffer After { Particle after; };
layout(binding = 3, r32ui) uniform uimage2D splats;
layout(push_constant) uniform Push { layout(offset = 36) uint frame; };

void main()
{
#if defined(PASS_SEED)
    before = after = Particle(vec4(0.0), vec4(0.0));
#elif defined(PASS_INTEGRATE)
    after = before;
    after.position_mass.xy += vec2(1.0, before.position_mass.x != float(frame));
#elif defined(PASS_RENDER)
    const bool cleared = imageAtomicAdd(splats, ivec2(0), 1u) == 0u;
    const bool swapped = before.position_mass.x > after.position_mass.x;
    if (!cleared || swapped) after.position_mass.y = before.position_mass.y = 1.0;
#else
    const bool sound = after.position_mass.y == 0.0 && after.position_mass.x > 0.0 &&
                       imageLoad(splats, ivec2(0)).x == 1u;
    imageStore(target, ivec2(gl_GlobalInvocationID.xy), vec4(!sound, sound, 0.0, 1.0));
#endif
}
