// Writes to the red bytes of the first row: SUBGROUP_SIZE, the subgroup's counted width, the KiB of
// shared memory, and then what fp64, 64-bit integers and 64-bit atomics work out if they are there.
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#if HAS_INT64
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#endif
#if HAS_ATOMIC64
#extension GL_EXT_shader_atomic_int64 : require
shared uint64_t total;
#endif

layout(local_size_x = SUBGROUP_SIZE) in;
layout(binding = 0, rgba8) uniform writeonly image2D target;
layout(push_constant) uniform Push { vec2 resolution; };

void mark(int x, uint value)
{
    if (gl_GlobalInvocationID.x == 0) imageStore(target, ivec2(x, 0), vec4(value / 255.0));
}

void main()
{
    const uint one = uint(resolution.y); // unknown to the compiler
    mark(0, SUBGROUP_SIZE);
    mark(1, subgroupAdd(one));
    mark(2, MAX_SHARED_BYTES / 1024);
#if HAS_FLOAT64
    precise const double large = 1e15lf * one, larger = large + one;
    mark(3, uint(larger - large));
#endif
#if HAS_INT64
    mark(4, uint(uint64_t(one) << 41 >> 40));
#endif
#if HAS_ATOMIC64
    if (gl_LocalInvocationIndex == 0) total = 0;
    barrier();
    atomicAdd(total, uint64_t(one) << 40);
    barrier();
    mark(5, uint(total >> 40));
#endif
}
