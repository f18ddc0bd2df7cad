// Seeded random numbers for the tests' inputs. The state may start as any number.
#ifndef RANDOM_H
#define RANDOM_H

#include <stdint.h>

// A linear congruential generator. Its upper half is the more random one.
static inline uint32_t random_word(uint64_t *state)
{
    *state = *state * 0xD1342543DE82EF95U + 1;
    return (uint32_t)(*state >> 32);
}

static inline uint32_t random_below(uint64_t *state, uint32_t limit)
{
    return (uint32_t)((uint64_t)random_word(state) * limit >> 32);
}

#endif
