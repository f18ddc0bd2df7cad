// Writes a file whole or not at all: the last step of the PNG writer, and of any other result.
#ifndef OUTPUT_H
#define OUTPUT_H

#include <stdbool.h>
#include <stddef.h>

// Tells whether output_write could write there now, and changes no file. If not, prints why. A null
// path asks for no output, and passes. Call it once for each output: it refuses a regular file that
// an earlier call has named, in any spelling. Call it before the work starts: from then on, a
// standard stream that is closed or unread cannot end the run or spoil the file.
bool output_probe(const char *path);

// Writes beside the file under a temporary name, then renames, so a full disk or a kill leaves the
// old file whole. A symbolic link is followed; a pipe or a device is written directly.
// On failure it prints one line with the path and the cause.
bool output_write(const char *path, const void *bytes, size_t size);

#endif
