#define _XOPEN_SOURCE 700
#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

#include "../../../common/check.h"
#include "../../../common/output.h"
#include "bounds.h"

// A global, because a signal handler has nowhere else to leave word.
static volatile sig_atomic_t interrupted;

static void on_signal(int number)
{
    interrupted = 1;
    // A second Ctrl-C does not wait for the GPU. A closing terminal may well hang up twice.
    signal(number, number == SIGINT || number == SIGTERM ? SIG_DFL : SIG_IGN);
}

bool process_interrupted(void)
{
    return interrupted;
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void raw_open(void)
{
    if (isatty(STDOUT_FILENO))
        FAIL(EXIT_BAD_INPUT, "--raw writes binary frames: pipe it into a program or a file");
#ifdef _WIN32
    _setmode(STDOUT_FILENO, _O_BINARY);
#endif
}

// A name does not choose the format, though people expect it to.
static void extension_warn(const char *flag, const char *path, const char *extensions,
                           const char *written)
{
    const char *const dot = path ? strrchr(path, '.') : NULL;
    for (; dot && *extensions; extensions = strchr(extensions, ' ') + 1)
        if (!strncasecmp(extensions, dot + 1, strlen(dot + 1)) &&
            extensions[strlen(dot + 1)] == ' ') {
            SAY("%s %s: warning: whatever its name, this file gets %s", flag, path, written);
            return;
        }
}

bool process_prepare(const Options *options)
{
#ifndef _WIN32
    // Nobody may be listening, and that must not cost the result. A closed stream gets a stand-in,
    // or the next file to be opened would take its number and receive our messages.
    signal(SIGPIPE, SIG_IGN);
    for (int stream = 0; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
    if (signal(SIGHUP, on_signal) == SIG_IGN) signal(SIGHUP, SIG_IGN); // as nohup left it
#endif
    signal(SIGINT, on_signal);
    signal(SIGTERM, on_signal);
    if (options->raw) raw_open();
    extension_warn("--capture", options->capture,
                   "jpg jpeg bmp gif tif tiff webp ppm tga exr hdr mp4 npy raw ",
                   "a PNG; convert it afterwards");
    for (uint32_t b = 0; b < MAX_BINDINGS; b++)
        extension_warn(
            "--dump", options->dumps[b], "npy npz png jpg jpeg bmp ppm exr csv txt json ",
            "raw bytes with no header, as numpy.fromfile reads them; --capture writes a PNG");
    // A path that cannot be written should cost a second, not the night's run.
    bool ok = !options->capture || output_probe(options->capture);
    ok = ok && (!options->bench || output_probe(options->bench));
    for (uint32_t b = 0; b < MAX_BINDINGS; b++)
        ok = ok && (!options->dumps[b] || output_probe(options->dumps[b]));
    return ok;
}

// Ctrl-C may end the wait for a slow reader. Like a closed pipe, that is no failure.
bool raw_write(const void *pixels, size_t size, bool *closed)
{
    if (fwrite(pixels, 1, size, stdout) == size && fflush(stdout) == 0) return true;
    *closed = true;
    return errno == EPIPE || errno == EINTR || REFUSE("--raw: %s", strerror(errno));
}
