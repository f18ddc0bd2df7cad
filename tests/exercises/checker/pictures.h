// The pictures that go with a verdict. Each function writes into `folder`, and says so.
#ifndef PICTURES_H
#define PICTURES_H

#include "cost.h"

void pictures_of_result(const Buffer *image, const char *folder);
void picture_of_accesses(const Cost *cost, const char *folder);

#endif
