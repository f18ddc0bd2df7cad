// A libFuzzer target for --load. The input is a file for a picture-sized rgba8 image. If the host
// accepts it, reading it must succeed and fill exactly that image, opaquely unless the file is raw.
#include "../tools/inside.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const Options options = {.size = {3, 2}, .loads[0] = "picture.ppm"};
    file_put(options.loads[0], data, size);
    static const Source plain = {.text.bytes = ""};
    const Profile gpu = paper_gpu();
    Header header;
    const bool parsed = header_parse(&plain, &options, &gpu.about, options.size, &header);
    assert(parsed);
    const VkExtent2D own = header.size;
    assert(own.width >= 1 && own.width <= MAX_SIDE && own.height >= 1 && own.height <= MAX_SIDE);
    if (!files_fit(&options, &header)) return 0;

    const Binding image = header.bindings[0];
    assert(size >= image.size / 4 * 3);
    uint8_t *const rgba = MEMORY_CHECK(calloc(image.size, 1));
    const bool loaded = load_read(options.loads[0], &image, rgba);
    assert(loaded);
    for (size_t i = 0; i < image.size; i++)
        assert(size == image.size ? rgba[i] == data[i] : i % 4 != 3 || rgba[i] == 255);
    free(rgba);
    return 0;
}
