// The accessors that the checker wraps around an answer's indices, loop conditions and barriers.
// They record what happens, keep every index within its array, and end every loop. The layout of
// the record is repeated in checker/record.h.
#extension GL_KHR_shader_subgroup_basic : require

// Loop turns an invocation. Eight lanes' worth stays under the cap of lavapipe 22.3, 65,535.
const uint checker_most_turns = 5000;

layout(binding = 31) buffer checker_Record {
    uint checker_event_count, checker_fault_count, checker_subgroups, checker_zero;
    uvec4 checker_group_size, checker_refused_dispatch;
    uvec4 checker_faults[256][3]; // who and where, the index, and the array's shape
    uvec4 checker_events[];
};

uint checker_dispatch = 0, checker_barriers = 0, checker_turns = 0;
uvec3 checker_at; // the indices of the access that was last let through

// An invocation's first fault: the rest may follow from it. No array has a shape of 0.
uint checker_fault_site = 0;
uvec3 checker_fault_index = uvec3(0), checker_fault_shape = uvec3(0);

uvec4 checker_event(uint site, uint element)
{
    return uvec4(site | checker_dispatch << 16, gl_WorkGroupID.x | gl_WorkGroupID.y << 16,
                 gl_LocalInvocationIndex | checker_barriers << 16, element);
}

// Every access gets a copy of these, so they have no branches: lavapipe compiles those slowly.
void checker_note(uint site, uint element)
{
    const uint slot = min(atomicAdd(checker_event_count, 1), checker_events.length() - 1);
    checker_events[slot] = checker_event(site, element);
}

void checker_fault(bool happened, uint site, uvec3 index, uvec3 shape)
{
    const bool first = all(bvec2(happened, checker_fault_shape.x == 0));
    checker_fault_site = mix(checker_fault_site, site, first);
    checker_fault_index = mix(checker_fault_index, index, bvec3(first));
    checker_fault_shape = mix(checker_fault_shape, shape, bvec3(first));
}

void checker_report_fault()
{
    if (checker_fault_shape.x == 0) return;
    const uint slot = atomicAdd(checker_fault_count, 1);
    if (slot >= checker_faults.length()) return;
    checker_faults[slot][0] = checker_event(checker_fault_site, 0);
    checker_faults[slot][1].xyz = checker_fault_index;
    checker_faults[slot][2].xyz = checker_fault_shape;
}

uint checker_bound(uint site, uvec3 shape, uint i, uint j, uint k)
{
    const bool stray = any(greaterThanEqual(uvec3(i, j, k), shape));
    checker_fault(stray, site, uvec3(i, j, k), shape);
    checker_at = uvec3(i, j, k) * uint(!stray);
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

// A compiler cannot know that checker_zero is 0. That keeps it from unrolling the loop, which would
// copy the accessors many times over and take seconds.
bool checker_turn(uint site, bool again)
{
    checker_turns += uint(again);
    const bool spent = checker_turns > checker_most_turns;
    checker_fault(spent, site, uvec3(0), uvec3(checker_most_turns));
    return uint(again) * uint(!spent) > checker_zero;
}

void checker_barrier(uint site)
{
    checker_note(site, 0);
    barrier();
    checker_barriers++;
}
