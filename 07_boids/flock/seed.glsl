// The flock's first frame: birds spread evenly through the folded sheet, in small patches that
// share a heading.
//!pass seed count once

const vec3 SPILL = vec3(1, 1, 1.75); // in flight, birds overshoot the sheet by about this much

// Three numbers from 0 to 1.
vec3 random3(uint n)
{
    uvec3 bits = 3 * n + uvec3(1, 2, 3);
    for (int i = 0; i < 3; i++) bits = (bits ^ bits >> 15) * 0x9E3779B1u;
    return vec3(bits >> 8) / 16777216.0;
}

vec3 random_in_ball(uint n)
{
    vec3 r = random3(n);
    float z = 2.0 * r.x - 1.0, angle = 6.2831853 * r.y;
    return pow(r.z, 1.0 / 3.0) * vec3(sqrt(1.0 - z * z) * vec2(cos(angle), sin(angle)), z);
}

// A sum of waves: smooth over short distances, unrelated over long ones, and equal at p and -p.
vec3 patch_heading(vec3 p)
{
    vec3 sum = vec3(0);
    for (uint i = 0; i < 12; i++) {
        vec3 wave = 5.0 * direction(random_in_ball(2 * i));
        sum += cross(wave, random_in_ball(2 * i + 1)) * cos(dot(wave, p));
    }
    return direction(sum);
}

#ifdef PASS_SEED
layout(local_size_x = 128) in;
void main()
{
    uint i = gl_GlobalInvocationID.x;
    if (i >= push.particleCount) return;

    // Invariant no-net-rotation: birds start in pairs, opposite each other across the roost and
    // with one heading, so their angular momenta cancel. Alignment spreads whatever they have in
    // common, and a shared swirl would turn the whole flock into one mill.
    vec3 offset = fold(SHEET * SPILL * random_in_ball(i / 2)) - ROOST;
    if (i % 2 == 1) offset = -offset;
    vec3 heading = patch_heading(offset) + 2.0 * SWIRL * around_roost(ROOST + offset);

    Bird bird = Bird(vec4(ROOST + offset, 1), vec4(SPEED * direction(heading), i));
    birds_in[i] = bird;
    birds_out[i] = bird;
}
#endif
