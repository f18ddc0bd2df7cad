// Follows one ray backwards from the camera, bounce by bounce, and adds up the light along it.

#include "surface.glsl"
#include "scene.glsl"

const int SKY = -3, THE_LAMP = -2, FLOOR = -1; // what a ray can hit, besides balls 0, 1, ...
const float FAR = 1e4;
const float LIFT = 2e-5; // a new ray starts this far off its surface, clear of rounding errors

struct Hit {
    float distance;
    int object;
};

void try_sphere(vec4 sphere, int object, vec3 origin, vec3 direction, inout Hit hit)
{
    vec3 toCentre = sphere.xyz - origin;
    float middle = dot(toCentre, direction);
    vec3 miss = toCentre - middle * direction;
    float squared = sphere.w * sphere.w - dot(miss, miss);
    float halfChord = sqrt(max(squared, 0.0));
    float distance = middle > halfChord ? middle - halfChord : middle + halfChord;
    if (squared > 0.0 && distance > 0.0 && distance < hit.distance) hit = Hit(distance, object);
}

Hit nearest(vec3 origin, vec3 direction)
{
    Hit hit = Hit(FAR, SKY);
    if (origin.z * direction.z < 0.0 && -origin.z / direction.z < FAR)
        hit = Hit(-origin.z / direction.z, FLOOR);
    if (FURNACE == 0) try_sphere(LAMP, THE_LAMP, origin, direction, hit);
    // Unrolled, so that every ball(i) is worked out by the compiler and not for each ray.
    [[unroll]] for (int i = 0; i < BALLS; i++) try_sphere(ball(i), i, origin, direction, hit);
    return hit;
}

// The solid angle that the lamp fills, over 2 pi: 1 - cos of its angular radius, in a form that
// does not cancel when the lamp is far away.
float lamp_spread(vec3 point)
{
    float sineSquared = min(LAMP.w * LAMP.w / dot(LAMP.xyz - point, LAMP.xyz - point), 1.0);
    return sineSquared / (1.0 + sqrt(1.0 - sineSquared));
}

// A bounce finds a small lamp only by luck, so each one also aims a ray at it. The lamp is then
// counted twice, and multiple importance sampling shares it out: the way with the higher density
// for a direction gets most of it, and the two shares add up to 1.
float share(float density, float otherDensity)
{
    return density * density / (density * density + otherDensity * otherDensity);
}

// A shadow ray asks less than `nearest`: only whether a ball is in the way, not where.
bool lamp_visible(vec3 point, vec3 direction)
{
    Hit lamp = Hit(FAR, SKY);
    try_sphere(LAMP, THE_LAMP, point, direction, lamp);
    bool visible = lamp.object == THE_LAMP && point.z > 0.0;
    [[unroll]] for (int i = 0; i < BALLS; i++) {
        vec3 toCentre = ball(i).xyz - point;
        vec3 miss = toCentre - clamp(dot(toCentre, direction), 0.0, lamp.distance) * direction;
        if (dot(miss, miss) < ball(i).w * ball(i).w) visible = false;
    }
    return visible;
}

// Draws a direction towards the lamp, and returns the light from there if nothing is in the way.
vec3 aim_at_lamp(vec3 point, Surface surface, vec2 random, out vec3 direction)
{
    float spread = lamp_spread(point), density = 1.0 / (2.0 * PI * spread);
    direction = around(normalize(LAMP.xyz - point), 1.0 - spread * random.x, random.y);
    if (dot(direction, surface.normal) <= 0.0) return vec3(0);
    vec4 bounce = scattered(surface, direction);
    return LAMP_RADIANCE * bounce.rgb / density * share(density, bounce.a);
}

// Also puts the point back on its surface: a long ray's rounding error is larger than LIFT.
Material material_at(int object, inout vec3 point, out vec3 outward)
{
    if (object == FLOOR) {
        outward = vec3(0, 0, 1);
        point.z = 0.0;
        return floor_material(point.xy);
    }
    vec4 sphere = ball(object);
    outward = normalize(point - sphere.xyz);
    point = sphere.xyz + sphere.w * outward;
    return ball_material(object);
}

// One estimate of the light that arrives at `origin` from `direction`.
vec3 radiance(vec3 origin, vec3 direction, inout uvec4 stream)
{
    const bool aiming = LIGHT_SAMPLING != 0 && FURNACE == 0;
    vec3 light = vec3(0);
    vec3 throughput = vec3(1); // how much of the light found from here on reaches the camera
    float lampShare = 1.0;     // what is left for this ray, should it hit the lamp

    for (int bounce = 0; bounce <= BOUNCES; bounce++) {
        Hit hit = nearest(origin, direction);
        if (hit.object == SKY || hit.object == THE_LAMP) {
            vec3 source = hit.object == SKY ? sky(direction) : LAMP_RADIANCE * lampShare;
            light += throughput * (FURNACE != 0 ? vec3(0.18) : source);
            break;
        }
        if (bounce == BOUNCES) break;

        vec3 point = origin + hit.distance * direction, outward;
        Material material = material_at(hit.object, point, outward);
        if (FURNACE != 0) material.colour = vec3(1);

        bool outside = dot(direction, outward) < 0.0;
        vec3 normal = outside ? outward : -outward;
        float ratio = outside || material.kind != GLASS ? 1.0 / GLASS_INDEX : GLASS_INDEX;
        float fresnel = reflectance(-dot(direction, normal), ratio);
        vec3 mirror = reflect(direction, normal);
        vec4 random = random4(stream);

        vec3 above = point + LIFT * normal, aim, aimedLight, kept;
        if (material.kind == GLASS) {
            // Glass has two exact directions, which no ray aimed at the lamp could match. But its
            // faint reflection is seldom drawn, so the shadow ray follows that one every time.
            bool reflected = random.z < fresnel;
            origin = reflected ? above : point - LIFT * normal;
            direction = reflected ? mirror : refract(direction, normal, ratio);
            kept = reflected && outside ? vec3(1) : material.colour; // a trapped ray fades too
            aim = mirror;
            aimedLight = fresnel * LAMP_RADIANCE;
            lampShare = reflected ? 0.0 : 1.0;
        } else {
            Surface surface = surface_of(material, normal, mirror, fresnel);
            origin = above;
            direction = scatter(surface, random.xyz);
            vec4 next = scattered(surface, direction);
            kept = next.rgb / next.a;
            aimedLight = aim_at_lamp(above, surface, random4(stream).xy, aim);
            lampShare = share(next.a, 1.0 / (2.0 * PI * lamp_spread(above)));
        }
        if (!aiming) lampShare = 1.0;
        else if (lamp_visible(above, aim)) light += throughput * aimedLight;
        throughput *= kept;

        // Russian roulette: most dim paths end here, and the rest count for those that ended.
        float survival = min(4.0 * max(throughput.r, max(throughput.g, throughput.b)), 1.0);
        if (random.w >= survival) break;
        throughput /= survival;
    }
    return light;
}
