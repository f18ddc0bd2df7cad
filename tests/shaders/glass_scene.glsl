// Stands in for the path tracer's scene.glsl: a glass ball between a white sky and a black floor.
#define BALLS 1

const vec4 LAMP = vec4(0, 0, -9, 1);
const vec3 LAMP_RADIANCE = vec3(1);
const vec3 FOCUS = vec3(0);

vec4 ball(int i) { return vec4(0, 0, 5, 1); }
Material ball_material(int i) { return Material(GLASS, vec3(1), 0); }
Material floor_material(vec2 point) { return Material(DIFFUSE, vec3(0), 0); }
vec3 sky(vec3 direction) { return vec3(1); }
