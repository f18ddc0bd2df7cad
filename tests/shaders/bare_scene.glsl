// Stands in for the path tracer's scene.glsl: a diffuse floor and a lamp, which has a closed form.
#define BALLS 0

const vec4 LAMP = vec4(-0.4, -0.3, 1.2, 0.7);
const vec3 LAMP_RADIANCE = vec3(5);
const vec3 FOCUS = vec3(0);

vec4 ball(int i) { return vec4(0); }
Material ball_material(int i) { return Material(DIFFUSE, vec3(0), 0); }
Material floor_material(vec2 point) { return Material(DIFFUSE, vec3(0.25, 0.5, 0.75), 0); }
vec3 sky(vec3 direction) { return vec3(0); }
