// Draw a test card. Red rises evenly from 0 in the first column to 1 in the last, and green from 0
// in the top row to 1 in the bottom one. Blue is a chessboard of squares 4 pixels wide: 0 in the
// top left square, and 1 in those beside it. Pixel (0, 0) is at the top left.
#version 460

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0, rgba8) uniform writeonly image2D target;

void main()
{
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(target);
    if (pixel.x >= size.x || pixel.y >= size.y) return;
    // TODO: red, green and blue. Dividing integers drops the fraction, as in C: float(n) converts
    // one number, and vec2(pixel) two.
    imageStore(target, pixel, vec4(0.5, 0.5, 0.5, 1));
}
