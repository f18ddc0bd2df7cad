// Small questions about files, and reading one as text.
#ifndef LAB_FILES_H
#define LAB_FILES_H

#include <stdbool.h>

#include <vulkan/vulkan.h>

extern const char EMPTY_FILE[];

// Returns NULL, or why the file is no shader. Either way the caller frees the text.
const char *file_read(const char *path, char **text);

// A name for a screenshot that no file has yet.
const char *screenshot_path(char path[32]);

// Whether a file exists, and has so many bytes.
bool has_size(const char *path, VkDeviceSize size);

#endif
