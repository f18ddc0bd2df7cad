#define _XOPEN_SOURCE 700
#include "load.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../../../common/check.h"
#include "../../../common/output.h"
#include "../base/bounds.h"
#include "../base/files.h"
#include "../base/outputs.h"
#include "lexer.h"
#include "ppm.h"

static bool ppm_fits(const char *path, Ppm ppm, uint32_t b, const Binding *binding)
{
    if (ppm.problem) return REFUSE("--load %s: cannot read this PPM: %s", path, ppm.problem);
    fclose(ppm.file);
    if (binding->format != VK_FORMAT_R8G8B8A8_UNORM)
        return REFUSE(
            "--load %s: a PPM fills an rgba8 image, and binding %u is none; declare one with "
            "//!image",
            path, b);
    if (same_size(ppm.size, binding->extent)) return true;
    return REFUSE(
        "--load %s: the PPM is %ux%u, but binding %u is %ux%u; scale it, or give the image "
        "its size",
        path, ppm.size.width, ppm.size.height, b, binding->extent.width, binding->extent.height);
}

// Refuses a file in a format that we know and do not read, and says how to convert it.
static bool load_explain(const char *path)
{
    char start[8] = {0};
    FILE *const file = fopen(path, "rb");
    const bool opened = file && fread(start, 1, sizeof start, file) > 0;
    if (file) fclose(file);
    const char *const kind =
        !memcmp(start, "\x89PNG", 4)        ? "PNG"
        : !memcmp(start, "\xFF\xD8\xFF", 3) ? "JPEG"
        : *start == 'P' && start[1] >= '1' && start[1] <= '7' && isspace((unsigned char)start[2])
            ? "Netpbm picture, but no binary PPM"
            : NULL;
    if (opened && kind)
        return REFUSE(
            "--load %s: is a %s; convert it with `ffmpeg -i FILE -pix_fmt rgb24 picture.ppm`, and "
            "load that into an rgba8 image",
            path, kind);
    if (memcmp(start, "\x93NUMPY", 6) != 0) return true;
    return REFUSE(
        "--load %s: is a .npy file, which has a header; convert it to raw bytes with "
        "numpy.load(FILE).tofile('raw.bin')",
        path);
}

static bool file_measure(const char *flag, const char *path, uint64_t *size)
{
    struct stat about;
    if (stat(path, &about) != 0 || access(path, R_OK) != 0)
        return REFUSE("%s %s: %s", flag, path, strerror(errno));
    *size = (uint64_t)about.st_size;
    if (S_ISREG(about.st_mode)) return true;
    return REFUSE("%s %s: is not a plain file", flag, path);
}

static bool raw_fits(const char *flag, const char *path, uint32_t b, uint64_t wanted)
{
    uint64_t size;
    if (!file_measure(flag, path, &size)) return false;
    if (size == wanted) return true;
    return REFUSE("%s %s: the file has %" PRIu64 " bytes, but binding %u has %" PRIu64
                  "; give the -D, --size or --particles that the file was made for",
                  flag, path, size, b, wanted);
}

// The first option that names a binding, or NULL.
static const char *option_naming(const Options *options, uint32_t b)
{
    if (options->loads[b]) return "--load";
    if (options->dumps[b]) return "--dump";
    if (options->expects[b]) return "--expect";
    return is_checked(options, b) ? "--print" : NULL;
}

bool files_fit(const Options *options, const Header *header)
{
    const bool picture = header->bindings[0].kind == STORAGE_IMAGE;
    if ((options->capture || options->raw) && !picture)
        return REFUSE("%s: this shader has no picture; binding 0 is a %s",
                      options->capture ? "--capture" : "--raw",
                      header->bindings[0].kind == SAMPLED_IMAGE ? "sampler" : "buffer");
    for (uint32_t b = 0; b < MAX_BINDINGS; b++) {
        const char *const path = options->loads[b];
        const uint64_t size = header->bindings[b].size;
        const Kind kind = header->bindings[b].kind;
        const char *const flag = option_naming(options, b);
        if (!flag) continue;
        if (kind == UNUSED) return REFUSE("%s: this shader has no binding %u", flag, b);
        if (kind == SAMPLED_IMAGE || kind == UNIFORM_BUFFER)
            return REFUSE("%s: binding %u only reads binding %u; name that one", flag, b,
                          header->bindings[b].source);
        if (path && kind == ADDRESS_TABLE)
            return REFUSE("--load %s: binding %u holds addresses, which last for one run only",
                          path, b);
        if (options->expects[b] && !raw_fits("--expect", options->expects[b], b, size))
            return false;
        if (!path) continue;
        uint64_t file_size;
        if (!file_measure(flag, path, &file_size)) return false;
        const Ppm ppm = ppm_open(path);
        if (file_size == size) {
            if (!ppm.file) continue;
            fclose(ppm.file);
            SAY("--load %s: warning: this PPM has exactly the size of binding %u, so it loads as "
                "raw bytes, header and all; to load its pixels, add a # comment to its header",
                path, b);
            continue;
        }
        if (ppm.file || ppm.problem) {
            if (!ppm_fits(path, ppm, b, &header->bindings[b])) return false;
            continue;
        }
        if (!load_explain(path) || !raw_fits(flag, path, b, size)) return false;
    }
    return true;
}

const char *load_path(const Options *options, const Header *header, uint32_t b)
{
    const char *const *const loads = options->loads;
    for (uint32_t a = 0; a < MAX_BINDINGS; a++) {
        const uint32_t partner = header->bindings[a].partner;
        if (!header->bindings[a].swaps || !loads[a]) continue;
        if (b == partner) return loads[a];
        if (b == a && loads[partner]) return loads[partner];
    }
    return loads[b];
}

bool raw_read(const char *flag, const char *path, size_t size, void *bytes)
{
    FILE *const file = fopen(path, "rb");
    if (!file) return REFUSE("%s %s: %s", flag, path, strerror(errno));
    const bool whole = fread(bytes, 1, size, file) == size && fgetc(file) == EOF;
    fclose(file);
    if (whole) return true;
    return REFUSE("%s %s: no longer matches the binding's %" PRIu64 " bytes", flag, path,
                  (uint64_t)size);
}

bool load_read(const char *path, const Binding *binding, void *bytes)
{
    const size_t size = binding->size;
    const bool raw = binding->format != VK_FORMAT_R8G8B8A8_UNORM || has_size(path, size);
    const Ppm ppm = raw ? (Ppm){0} : ppm_open(path);
    if (ppm.file && ppm_read(ppm, binding->extent, bytes)) return true;
    return raw_read("--load", path, size, bytes);
}

// Whether the code asks `frame == 0`, which is how a shader with no `once` pass seeds itself.
static bool seeds_at_frame_0(const Source *source)
{
    uint32_t line = 1;
    const char *cursor = source->text.bytes;
    for (const char *name; (name = name_next(&cursor, &line));)
        if (is_word(name, "frame") && sscanf(name, "frame == %*[0]%1[u )&|?;]", (char[2]){0}) == 1)
            return true;
    return false;
}

const char *load_discarded(const Options *options, const Source *source, const Header *header,
                           uint32_t b)
{
    if (!options->loads[b]) return NULL;
    if (header->bindings[b].clear) return "its binding is cleared in every frame";
    if (!has_size(options->loads[b], header->bindings[b].size)) return "it is a PPM";
    if (options->start_frame == 0 && !*options->pushes && seeds_at_frame_0(source))
        return "the shader may seed at frame 0, and there was no --start-frame";
    const bool needs_host =
        header->accumulate || header->nbody || source_mentions(source, NULL, "sampleIndex");
    if (*options->pushes && needs_host)
        return "--push stops the host's count of frames and samples";
    return NULL;
}

bool dump_write(const Options *options, uint32_t b, const void *bytes, size_t size,
                const char *departure, Text *spare)
{
    const char *const path = options->dumps[b];
    if (!departure || !same_file(path, options->loads[b])) return output_write(path, bytes, size);
    if (!spare->size && !spare_create(options, path, spare)) return false;
    if (!output_write(spare->bytes, bytes, size)) return false;
    SAY("wrote %s, and left %s as it was, because %s", spare->bytes, path, departure);
    return true;
}
