// The directives that declare a binding, or tie one to another.
#ifndef LAB_BINDINGS_H
#define LAB_BINDINGS_H

#include <stdbool.h>
#include <stdint.h>

#include "directive.h"
#include "header.h"

// Puts a binding in its slot, unless that is taken or the buffer is too large.
bool directive_bind(const Directive *directive, uint32_t slot, Binding binding, Header *header);

// //!buffer B SIZE [clear [draw]]
bool directive_buffer(const Directive *directive, Header *header);

// //!image B FORMAT [W,H] [clear [draw]]
bool directive_image(const Directive *directive, Header *header);

// //!swap A B
bool directive_swap(const Directive *directive, Header *header);

// //!sampler B IMAGE [nearest] [clamp]
bool directive_sampler(const Directive *directive, Header *header);

// //!uniform B BUFFER
bool directive_uniform(const Directive *directive, Header *header);

// //!addresses B
bool directive_addresses(const Directive *directive, Header *header);

#endif
