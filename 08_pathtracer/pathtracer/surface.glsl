// How surfaces scatter light. Each one draws a new direction and multiplies the light by its
// colour, and that is all: no direction is lost, so a white surface is lossless.

const float PI = 3.14159265;
const float GLASS_INDEX = 1.5; // of refraction, for glass and for the varnish on paint

const int DIFFUSE = 0, METAL = 1, GLASS = 2, PAINT = 3; // paint is varnish over a diffuse colour

struct Material {
    int kind;
    vec3 colour;     // the share of light that survives a bounce
    float roughness; // radians by which metal and varnish blur a reflection
};

// Any material but glass, as one ray finds it: a shiny part and a diffuse part. Each sends light
// into a lobe, whose density falls as a power of the cosine to its axis. The diffuse lobe has the
// power 1 around the normal, and the shiny one a high power around the mirror direction.
struct Surface {
    vec3 normal, mirror;
    float power;
    float shiny; // the share of light that the shiny part gets
    vec3 shinyColour, diffuseColour;
};

Surface surface_of(Material material, vec3 normal, vec3 mirror, float varnish)
{
    float blur = clamp(material.roughness, 0.01, 1.0);
    float shiny = material.kind == METAL ? 1.0 : material.kind == PAINT ? varnish : 0.0;
    vec3 shinyColour = material.kind == METAL ? material.colour : vec3(1);
    return Surface(normal, mirror, 1.0 / (blur * blur), shiny, shinyColour, material.colour);
}

// The direction at `cosine` to a unit axis, a share `turn` of the way around it.
vec3 around(vec3 axis, float cosine, float turn)
{
    vec3 side = normalize(cross(axis, abs(axis.z) < 0.7 ? vec3(0, 0, 1) : vec3(1, 0, 0)));
    vec3 outward = cos(2.0 * PI * turn) * side + sin(2.0 * PI * turn) * cross(axis, side);
    return normalize(cosine * axis + sqrt(max(1.0 - cosine * cosine, 0.0)) * outward);
}

// Draws a direction from one of the lobes. What dips under the surface is folded back up.
vec3 scatter(Surface surface, vec3 random)
{
    bool shiny = random.z < surface.shiny;
    float cosine = pow(1.0 - random.x, 1.0 / (shiny ? surface.power + 1.0 : 2.0));
    vec3 direction = around(shiny ? surface.mirror : surface.normal, cosine, random.y);
    return dot(direction, surface.normal) < 0.0 ? reflect(direction, surface.normal) : direction;
}

// rgb: the share of light that goes to `direction`, and a: how likely `scatter` is to draw it,
// straight or by the fold. Both are per steradian.
vec4 scattered(Surface surface, vec3 direction)
{
    vec2 cosines = surface.mirror * mat2x3(direction, reflect(direction, surface.normal));
    vec2 falloff = pow(clamp(cosines, 1e-20, 1.0), vec2(surface.power));
    float shiny = (falloff.x + falloff.y) * (surface.power + 1.0) / (2.0 * PI);
    float diffuse = max(dot(surface.normal, direction), 1e-6) / PI;
    return mix(diffuse * vec4(surface.diffuseColour, 1), shiny * vec4(surface.shinyColour, 1),
               surface.shiny);
}

// The share of light that a clear surface reflects, by Fresnel's equations. `ratio` is the index
// on the ray's side over the index beyond.
float reflectance(float cosine, float ratio)
{
    float squared = 1.0 - ratio * ratio * (1.0 - cosine * cosine);
    if (squared <= 0.0) return 1.0; // total internal reflection
    float refracted = sqrt(squared);
    float s = (ratio * cosine - refracted) / (ratio * cosine + refracted);
    float p = (cosine - ratio * refracted) / (cosine + ratio * refracted);
    return 0.5 * (s * s + p * p);
}
