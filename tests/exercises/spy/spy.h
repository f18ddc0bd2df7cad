// The spy is linked into an answer to a host exercise. ../host.sh sends the answer's calls of NAME
// to spy_NAME, wherever these files define one. The spy plays the hardware that lavapipe is not,
// and ends the run at the first mistake, before the driver can act on it.
#ifndef SPY_H
#define SPY_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define LENGTH(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

#define MISTAKE(...) \
    (fputs("mistake: ", stderr), fprintf(stderr, __VA_ARGS__), fputc('\n', stderr), _Exit(1))

// Is this word in the environment's SPY? It chooses the parts that take part in a run.
bool playing(const char *word);

// Submissions count from 1. One is over, as far as the host can know, once it has waited for it.
extern uint32_t submitted, known_over;

// What submissions.c tells the other parts.
void barriers_at_end(void); // the host has read its results
void memory_at_submit(void);
void memory_at_wait(void);
void window_at_submit(const VkSubmitInfo2 *submit);

// A type of the real device that is among `allowed` and has these flags.
uint32_t real_memory_type(uint32_t allowed, VkMemoryPropertyFlags flags);
extern VkPhysicalDevice spied_physical;
extern VkQueue spied_queue;

#endif
