// The //!nbody preset, and how many particles a device gets.
#ifndef LAB_NBODY_H
#define LAB_NBODY_H

#include <stdbool.h>
#include <stdint.h>

#include "directive.h"
#include "header.h"

// The value of `count`, which a size may use above the //!nbody that gives it. 0 if nothing does.
bool particles_settle(Directive context, uint32_t *count);

// //!nbody COUNT [allpairs], in a header whose particle_count is settled.
bool directive_nbody(const Directive *directive, Header *header);

#endif
