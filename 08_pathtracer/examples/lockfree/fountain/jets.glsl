// The fountain's design: a plume, a crown of arcs around it, and a ring of low arcs around that.

const vec3 GOLD = vec3(1.0, 0.5, 0.14), ROSE = vec3(1.0, 0.13, 0.3), AZURE = vec3(0.06, 0.42, 1.0);

vec2 heading(float turns) { return vec2(cos(TAU * turns), sin(TAU * turns)); }

// The colour of the lamps under the water, at this distance from the middle.
vec3 lamp_colour(float radius)
{
    return mix(mix(GOLD, ROSE, smoothstep(0.4, 0.8, radius)), AZURE, smoothstep(1.0, 1.3, radius));
}

// Launches the frame's i-th drop. Most keep close to their jet's line, and a few stray far.
void spout(uint i)
{
    uvec4 stream = random_stream(uvec2(i, 0), push.frame);
    vec4 lot = random4(stream), more = random4(stream);
    float stray = 0.12 + pow(lot.x, 6.0), speed = 1.0 + 0.12 * stray * (lot.y - 0.6);
    float glint = 0.6 + 4.0 * pow(lot.w, 16.0);
    vec2 miss = stray * sqrt(more.x) * heading(more.y);
    if (lot.z < 0.26) {
        vec2 to = 0.5 * more.x * heading(more.y);
        launch(vec2(0), to, 149.0 - 32.0 * more.x * more.x - 9.0 * lot.y, 0.7 * glint * GOLD, 1);
    } else if (lot.z < 0.62) {
        vec2 side = heading(floor(12.0 * more.z) / 12.0);
        launch(0.14 * side, 0.92 * side + 0.1 * miss, 108.0 * speed, glint * ROSE, 1);
    } else {
        float turns = floor(30.0 * more.z) / 30.0;
        launch(heading(turns), 1.46 * heading(turns) + 0.07 * miss, 66.0 * speed,
               glint * AZURE, 1);
    }
}
