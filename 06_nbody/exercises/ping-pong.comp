// Heat spreads around a ring of cells. In each frame, every cell becomes (left + 2 * own + right)
// / 4, where all three are the values from before that frame. The heat starts in `even`.
// Frames 0, 2, 4 ... must read `even` and write `odd`, and the other frames go the other way.
// A barrier follows each frame's dispatch, so it is over before the next one starts.
#version 460

layout(local_size_x = 64) in;

layout(binding = 0) buffer Even { float even[]; };
layout(binding = 1) buffer Odd { float odd[]; };
// The offset, in bytes, skips the fields of the push block that we do not need.
layout(push_constant) uniform Push { layout(offset = 36) uint frame; } push;

void main()
{
    const uint i = gl_GlobalInvocationID.x, count = even.length(); // the buffer's elements
    if (i >= count) return;
    const uint left = (i + count - 1) % count, right = (i + 1) % count;
    // TODO: in place, a cell may read a neighbour that has already changed. Use both buffers.
    even[i] = (even[left] + 2 * even[i] + even[right]) / 4;
}
