// The compiler names the rule that was broken, but not what to write in its place.
#include "habits.h"

#include "base.h"

static const char CONVERT[] =
    "GLSL converts unasked only from int to uint, and from either to float. Ask, as in int(x).";
static const char CAST[] = "GLSL writes a cast as a call: float(n), and not (float)n.";
static const char CONDITION[] = "A number is no condition in GLSL: compare it, as in `n != 0`.";
static const char TYPES[] = "GLSL's numbers are int, uint and float, and each has 32 bits.";
static const char POINTERS[] =
    "GLSL has no pointers. An atomic function, or an `inout` parameter, takes the variable itself.";
static const char VECTORS[] =
    "Compare vectors one component at a time, or as in all(lessThan(a, b)).";

// The first row that fits is taken. It fits a message that holds both of its texts.
static const struct {
    const char *texts[2], *advice;
} HABITS[] = {
    {{"unexpected RIGHT_PAREN, expecting LEFT_PAREN", ""}, CAST},
    {{"explicit typecast", ""}, CAST},
    {{"unexpected AMPERSAND", ""}, POINTERS},
    {{"'unsigned'", ""}, TYPES},
    {{"int32_t'", "undeclared"}, TYPES},
    {{"'size_t'", "undeclared"}, TYPES},
    {{"boolean expression expected", ""}, CONDITION},
    {{"'&&' :", "wrong operand"}, CONDITION},
    {{"'||' :", "wrong operand"}, CONDITION},
    {{"'!' :", "wrong operand"}, CONDITION},
    {{"no operation '<", "vector"}, VECTORS},
    {{"no operation '>", "vector"}, VECTORS},
    {{"no matching overloaded function", ""},
     "Check its name (min, max, abs, sqrt and sin serve floats too, with no f), and the types of\n"
     "  its arguments: a bool or a float becomes a uint only by uint(x)."},
    {{"cannot convert from", ""}, CONVERT},
    {{"'shared'", "nested scope"}, "Declare shared memory outside every function."},
    {{"shared", "initializ"},
     "Shared memory takes no initial value. Let invocations set it, and then meet at a barrier()."},
};

void habits_explain(const char *messages)
{
    const char *const error = strstr(messages, ": error: ");
    if (!error) return;
    const char *const line = format("%.*s", (int)strcspn(error, "\n"), error);
    for (size_t i = 0; i < LENGTH(HABITS); i++) {
        if (!strstr(line, HABITS[i].texts[0]) || !strstr(line, HABITS[i].texts[1])) continue;
        printf("  %s\n", HABITS[i].advice);
        return;
    }
}
