// What the path tracer looks at: a spiral of balls on a tiled floor, one lamp and an evening sky.
// Lengths are in scene units (the camera starts about 1 from the origin), and z is up.

#ifndef BALLS
#define BALLS 15 // the glass one in the middle, then the spiral
#endif
#ifndef LAMP_RADIUS
#define LAMP_RADIUS 0.36 // scene units; a smaller lamp is as bright in all, with harder shadows
#endif

const vec4 LAMP = vec4(-1.5, -0.35, 1.45, LAMP_RADIUS); // centre and radius
const vec3 LAMP_RADIANCE = vec3(4.6, 3.7, 2.7) / (LAMP.w * LAMP.w);
const vec3 FOCUS = vec3(0, -0.24, 0.15); // the lens keeps this point sharp

// Centre and radius of ball i. The angle grows just fast enough to keep neighbours apart.
vec4 ball(int i)
{
    if (i == 0) return vec4(0, -0.12, 0.17, 0.17);
    float radius = 0.22 * pow(0.855, float(i - 1));
    float distance = 0.27 + 1.7 * radius;
    float angle = 0.52 + 8.2 * log(0.644 / distance);
    return vec4(1.25 * distance * cos(angle), distance * sin(angle) - 0.12, radius, radius);
}

Material ball_material(int i)
{
    if (i == 0) return Material(GLASS, vec3(0.94, 0.96, 0.96), 0);
    switch ((i - 1) % 6) {
    case 0: return Material(METAL, vec3(1, 0.6, 0.24), 0.12);
    case 1: return Material(PAINT, vec3(0.02, 0.3, 0.36), 0.02);
    case 2: return Material(METAL, vec3(0.9, 0.9, 0.93), 0.02);
    case 3: return Material(PAINT, vec3(0.7, 0.04, 0.03), 0.02);
    case 4: return Material(DIFFUSE, vec3(0.85, 0.8, 0.72), 0);
    default: return Material(GLASS, vec3(0.45, 0.75, 0.95), 0);
    }
}

Material floor_material(vec2 point)
{
    vec2 tile = floor(mat2(0.8, 0.6, -0.6, 0.8) * point * 5.0);
    float pale = mix(0.5, mod(tile.x + tile.y, 2.0), exp(-0.08 * dot(point, point)));
    return Material(PAINT, mix(vec3(0.36, 0.39, 0.44), vec3(0.8, 0.77, 0.72), pale), 0.03);
}

vec3 sky(vec3 direction)
{
    float height = abs(direction.z);
    float sunset = pow(max(0.5 + 0.5 * dot(direction.xy, vec2(-0.6, 0.8)), 0.0), 4.0);
    vec3 blue = mix(vec3(0.07, 0.13, 0.28), vec3(0.1, 0.075, 0.15), height);
    return blue + vec3(1.5, 0.5, 0.03) * sunset * exp(-12.0 * height);
}
