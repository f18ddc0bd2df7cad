// Where the flock flies: a flat ellipsoid over the roost, slowly folded and twisted like a scarf.
// Inside it only the three rules act; a bird that leaves it turns back.

const vec3 ROOST = vec3(0.0, 3.7, -1.7);   // straight ahead of the camera's start
const vec3 SHEET = vec3(3.3, 1.4, 0.12);   // the ellipsoid's half-axes before folding
const vec3 AIRSPACE = vec3(4.2, 2.2, 2.3); // half the sides of a box that holds every fold

// Each step moves points across the coordinate that it depends on. So it keeps volumes, which
// keeps the flock's density, and subtracting it undoes it exactly.
float phase(float rate) { return rate * SPEED * push.time; }
float ripple(vec2 p)
{
    return 0.45 * sin(1.3 * p.x + phase(0.31)) + 0.3 * sin(1.7 * p.y - 0.8 * p.x - phase(0.23));
}
float sway(float x) { return 0.6 * sin(0.9 * x - phase(0.19)); }
float lean(float z) { return 0.6 * sin(1.5 * z + phase(0.13)); }
mat2 twist(float x)
{
    float angle = 0.6 + 1.1 * cos(0.8 * x + phase(0.11));
    return mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
}

vec3 fold(vec3 p)
{
    p.z += ripple(p.xy);
    p.yz = twist(p.x) * p.yz;
    p.z += sway(p.x);
    p.x += lean(p.z);
    return p + ROOST;
}

vec3 unfold(vec3 p)
{
    p -= ROOST;
    p.x -= lean(p.z);
    p.z -= sway(p.x);
    p.yz = p.yz * twist(p.x);
    p.z -= ripple(p.xy);
    return p;
}

// Roughly the shortest way back to the sheet; zero inside it.
vec3 way_home(vec3 position)
{
    vec3 p = unfold(position);
    float level = length(p / SHEET);
    if (level <= 1.0) return vec3(0);
    vec3 slope = p / (SHEET * SHEET * level);
    return fold(p - (level - 1.0) * slope / dot(slope, slope)) - position;
}

// A mill flies in a level ring about the roost instead: 1.8 to the middle of a tube of radius 0.3.
vec3 way_to_ring(vec3 position)
{
    vec3 way = ROOST + 1.8 * direction(vec3(position.xy - ROOST.xy, 0)) - position;
    return max(length(way) - 0.3, 0.0) * direction(way);
}

vec3 around_roost(vec3 position) { return direction(cross(vec3(0, 0, 1), position - ROOST)); }
