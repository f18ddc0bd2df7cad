// The accessors that the checker wraps around an answer's indices, loop conditions and barriers.
// They record what happens, keep every index within its array, and end every loop. The layout of
// the record is repeated in checker/record.h.
#extension GL_KHR_shader_subgroup_basic : require

// Loop turns an invocation. Eight lanes' worth stays under the cap of lavapipe 22.3, 65,535.
const uint checker_most_turns = 5000;

layout(binding = 31) buffer checker_Record {
    uint checker_event_count, checker_fault_count, checker_subgroups, checker_unused;
    uvec4 checker_group_size, checker_refused_dispatch;
    uvec4 checker_faults[256][3]; // who and where, the index, and the array's shape
    uvec4 checker_events[];
};

uint checker_dispatch = 0, checker_barriers = 0, checker_turns = 0;
bool checker_faulted = false;
uvec3 checker_at; // the indices of the access that was last let through

uvec4 checker_event(uint site, uint element)
{
    return uvec4(site | checker_dispatch << 16, gl_WorkGroupID.x | gl_WorkGroupID.y << 16,
                 gl_LocalInvocationIndex | checker_barriers << 16, element);
}

void checker_note(uint site, uint element)
{
    const uint slot = atomicAdd(checker_event_count, 1);
    if (slot < checker_events.length()) checker_events[slot] = checker_event(site, element);
}

// Only an invocation's first fault is kept: the rest may follow from it.
void checker_fault(uint site, uvec3 index, uvec3 shape)
{
    if (checker_faulted) return;
    checker_faulted = true;
    const uint slot = atomicAdd(checker_fault_count, 1);
    if (slot < checker_faults.length())
        checker_faults[slot] = uvec4[](checker_event(site, 0), uvec4(index, 0), uvec4(shape, 0));
}

uint checker_bound(uint site, uvec3 shape, uint i, uint j, uint k)
{
    checker_at = uvec3(i, j, k);
    if (any(greaterThanEqual(checker_at, shape))) {
        checker_fault(site, checker_at, shape);
        checker_at = uvec3(0);
    }
    return checker_at.x;
}

uint checker_touch(uint site, uvec3 shape, uint i, uint j, uint k)
{
    checker_bound(site, shape, i, j, k);
    checker_note(site, (checker_at.x * shape.y + checker_at.y) * shape.z + checker_at.z);
    return checker_at.x;
}

ivec2 checker_texel(uint site, ivec2 size, ivec2 texel)
{
    checker_touch(site, uvec3(size.yx, 1), texel.y, texel.x, 0);
    return ivec2(checker_at.yx);
}

bool checker_turn(uint site, bool again)
{
    if (again && ++checker_turns > checker_most_turns)
        checker_fault(site, uvec3(0), uvec3(checker_most_turns));
    return again && checker_turns <= checker_most_turns;
}

void checker_barrier(uint site)
{
    checker_note(site, 0);
    barrier();
    checker_barriers++;
}
