// Compresses bytes into a zlib stream (RFC 1950 around RFC 1951), the form that a PNG holds.
#ifndef DEFLATE_H
#define DEFLATE_H

#include <stddef.h>
#include <stdint.h>

// Returns the stream, which the caller frees, or NULL if memory runs out.
uint8_t *deflate_compress(const uint8_t *bytes, size_t size, size_t *stream_size);

#endif
