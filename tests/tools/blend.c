// Shapes for transparency.comp, and its picture at time 0 worked out ray by ray in doubles.
//   blend crossing|coplanar COUNT ORDER   writes shapes to stdout; ORDER only shuffles them
//   blend check SHAPES PICTURE            exits 1 if a pixel is wrong; counts the hatched ones
#include "picture.h"

#include <math.h>
#include <string.h>

enum { MAX_SHAPES = 1024 };

typedef struct {
    float centre[4], u[4], v[4], colour[4];
} Shape;

typedef struct {
    double x, y, z;
} Vector;

typedef struct {
    double depth, colour[4];
} Layer;

static float random_in(uint64_t *state, float low, float high)
{
    *state = *state * 0x9E3779B97F4A7C15U + 1;
    return low + (high - low) * (float)(*state >> 40) / 16777216.0F;
}

// Coplanar shapes differ only in colour, so that all of their depths tie.
static int generate(bool coplanar, size_t count, uint64_t order)
{
    Shape shapes[MAX_SHAPES] = {0};
    uint64_t state = 1;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < 3; k++) {
            shapes[i].centre[k] = coplanar ? 0 : random_in(&state, -0.3F, 0.3F);
            shapes[i].u[k] = coplanar ? 0.3F * (float)(k == 0) : random_in(&state, -0.5F, 0.5F);
            shapes[i].v[k] = coplanar ? 0.3F * (float)(k == 1) : random_in(&state, -0.5F, 0.5F);
            shapes[i].colour[k] = random_in(&state, 0, 1);
        }
        shapes[i].colour[3] = random_in(&state, 0.05F, 0.5F);
    }
    for (size_t left = count; left > 0; left--) {
        const size_t pick = (size_t)random_in(&order, 0, 65536) % left;
        if (fwrite(&shapes[pick], sizeof(Shape), 1, stdout) != 1) return 2;
        shapes[pick] = shapes[left - 1];
    }
    return 0;
}

static Vector tipped(const float point[4])
{
    const double x = point[0], y = point[1], z = point[2];
    return (Vector){x, 0.8 * y + 0.6 * z, 0.8 * z - 0.6 * y};
}

// Whether the ray through (x, y) meets the shape. `pixel` is a pixel's size.
static bool meet(const Shape *shape, double x, double y, double pixel, Layer *layer)
{
    const Vector centre = tipped(shape->centre), u = tipped(shape->u), v = tipped(shape->v);
    const double area = u.x * v.y - u.y * v.x;
    const double a = ((x - centre.x) * v.y - (y - centre.y) * v.x) / area;
    const double b = ((y - centre.y) * u.x - (x - centre.x) * u.y) / area;
    const double squared = a * a + b * b;
    if (!(squared < 1)) return false;
    layer->depth = centre.z + a * u.z + b * v.z;
    const double rim = 0.6 * pow(squared, 8);
    for (size_t c = 0; c < 4; c++) layer->colour[c] = (double)shape->colour[c] * (1 - rim) + rim;
    const double slope = 2 * hypot(a * v.y - b * u.y, b * u.x - a * v.x) / fabs(area);
    layer->colour[3] *= fmin((1 - squared) / (slope * pixel), 1);
    return true;
}

static int nearest_first(const void *a, const void *b)
{
    const Layer *first = a, *second = b;
    return (first->depth > second->depth) - (first->depth < second->depth);
}

// Blends front to back, the other way from the shader, and returns the largest error in light.
// Returns -1 where two depths are too close for floats to order them.
static double blend_error(Layer *layers, size_t count, const uint8_t *shown)
{
    qsort(layers, count, sizeof(Layer), nearest_first);
    double light[3] = {0}, clear = 1, worst = 0;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && layers[i].depth - layers[i - 1].depth < 1e-5) return -1;
        for (size_t c = 0; c < 3; c++)
            light[c] += clear * layers[i].colour[3] * pow(layers[i].colour[c], 2);
        clear *= 1 - layers[i].colour[3];
    }
    const double background[3] = {0.003, 0.004, 0.012};
    for (size_t c = 0; c < 3; c++) {
        const double error = fabs(light[c] + clear * background[c] - pow(shown[c] / 255.0, 2));
        if (!(error <= worst)) worst = error;
    }
    return worst;
}

static bool hatched(const uint8_t *rgb, uint32_t x, uint32_t y)
{
    const uint8_t level = (x + y) % 8 < 4 ? 255 : 0;
    return rgb[0] == level && rgb[1] == 0 && rgb[2] == level;
}

static int check(const char *shapesPath, const char *picturePath)
{
    Shape shapes[MAX_SHAPES];
    FILE *file = fopen(shapesPath, "rb");
    if (!file) return 2;
    const size_t count = fread(shapes, sizeof(Shape), MAX_SHAPES, file);
    fclose(file);
    Picture picture = picture_read(picturePath);

    size_t fragments = 0, deepest = 0, marked = 0, unsure = 0, wrong = 0, right = 0;
    const double pixel = 1.0 / picture.height;
    for (uint32_t y = 0; y < picture.height; y++) {
        for (uint32_t x = 0; x < picture.width; x++) {
            Layer layers[MAX_SHAPES];
            size_t depth = 0;
            for (size_t i = 0; i < count; i++)
                depth += meet(&shapes[i], (x + 0.5 - picture.width / 2.0) * pixel,
                              (y + 0.5) * pixel - 0.5, pixel, &layers[depth]);
            fragments += depth;
            if (depth > deepest) deepest = depth;
            const uint8_t *shown = picture_at(&picture, x, y);
            const double error = blend_error(layers, depth, shown);
            if (depth > 0 && hatched(shown, x, y)) marked++;
            else if (error < 0) unsure++;
            else if (error <= 0.012) right += depth > 0; // what 8-bit fragments and pixels cost
            else wrong++;
        }
    }
    printf("%zu fragments, at most %zu on one pixel\n", fragments, deepest);
    printf("pixels: %zu right, %zu wrong, %zu hatched, %zu unsure\n", right, wrong, marked, unsure);
    picture_free(&picture);
    return wrong == 0 && right > 20 * unsure ? 0 : 1;
}

int main(int argc, char **argv)
{
    if (argc == 4 && strcmp(argv[1], "check") == 0) return check(argv[2], argv[3]);
    if (argc == 4 && strtoul(argv[2], NULL, 10) <= MAX_SHAPES)
        return generate(strcmp(argv[1], "coplanar") == 0, strtoul(argv[2], NULL, 10),
                        strtoul(argv[3], NULL, 10));
    fputs("usage: blend crossing|coplanar COUNT ORDER, or blend check SHAPES PICTURE\n", stderr);
    return 2;
}
