#include "letters.h"

#include <ctype.h>
#include <string.h>

static const char KNOWN[] = "abcdefghijklmnopqrstuvwxyz0123456789_,:";

// An octal digit is a row, from the top.
static const int SHAPES[] = {
    025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152,
    055655, 044447, 057755, 065555, 025552, 065644, 025573, 065655, 034216, 072222,
    055557, 055552, 055775, 055255, 055222, 071247, 075557, 026227, 061247, 061216,
    055711, 074616, 034757, 071222, 075757, 075716, 000007, 000024, 002020,
};

bool letter_has_dot(char letter, int x, int y)
{
    const char *const at = letter ? strchr(KNOWN, tolower((unsigned char)letter)) : NULL;
    return at && SHAPES[at - KNOWN] >> (LETTER_WIDTH * (LETTER_HEIGHT - y) - 1 - x) & 1;
}
