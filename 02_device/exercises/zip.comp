// Mix two sounds: each element of `mixed` is gain * voice + music, all at the same index.
// The host puts the voice at binding 0, the music at binding 1, and the mix at binding 2.
#version 460

layout(local_size_x = 4) in;

layout(binding = 0) readonly buffer Voice { float voice[]; };
// TODO: declare the music. A shader sees only the bindings that it declares.
layout(binding = 2) writeonly buffer Mixed { float mixed[]; };
layout(push_constant) uniform Push { float gain; }; // the same for every invocation

void main()
{
    const uint i = gl_GlobalInvocationID.x;
    mixed[i] = voice[i]; // TODO
}
