// Letters for a picture's labels, three dots wide and five high.
#ifndef LETTERS_H
#define LETTERS_H

#include <stdbool.h>

enum { LETTER_WIDTH = 3, LETTER_HEIGHT = 5 };

// Capitals and small letters look alike, and an unknown character is blank.
bool letter_has_dot(char letter, int x, int y);

#endif
