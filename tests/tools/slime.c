// Checks the dumps of slime.comp, with one agent a cell. They are named for their bindings: 1.bin
// and so on. Exits 0 if a check holds, 1 if not, 2 on bad usage or a bad file.
#include "texels.h"

static const char USAGE[] =
    "slime agents WxH                   writes agents, a quarter of them crowded in one corner\n"
    "slime trail WxH                    writes a trail of random scent\n"
    "slime step WxH                     checks one frame from agents.bin and trail.bin\n"
    "slime grown WxH FRAMES LEAST MOST  checks the trail's sum, and its deviation over its mean";

static const double REACH = 12, SPREAD = 0.35, TURN = 0.6, SPEED = 1.5, KEEP = 0.8, SHUN = 0.5,
                    CROWD = 8;

typedef struct {
    float x, y, heading;
    uint32_t kind;
} Agent;

static void write_start(Size size, bool agents)
{
    uint64_t state = 1;
    for (size_t i = 0; i < cells(size); i++) {
        double luck[3];
        for (int k = 0; k < 3; k++) luck[k] = chance(&state);
        const Size room = i < cells(size) / 4 ? (Size){1, 1} : size;
        const Agent agent = {(float)(luck[0] * room.width), (float)(luck[1] * room.height),
                             (float)(luck[2] * TAU), (uint32_t)(i % 3)};
        if (agents) fwrite(&agent, sizeof agent, 1, stdout);
        else halves_put(12 * luck[0], 12 * luck[1], 12 * luck[2]);
    }
}

// One of the four cells whose centres surround a point, and its share of that point.
static size_t corner(Size size, double x, double y, int which, double *share)
{
    const int column = (int)floor(x - 0.5) + which % 2, row = (int)floor(y - 0.5) + which / 2;
    *share = (1 - fabs(column + 0.5 - x)) * (1 - fabs(row + 0.5 - y));
    return wrapped(size, column, row);
}

static double smell(Size size, const uint16_t *trail, Agent agent, int side)
{
    const double angle = agent.heading + side * SPREAD;
    double liking = 0;
    for (uint32_t kind = 0; kind < 3; kind++) {
        double scent = 0, share = 0;
        for (int k = 0; k < 4; k++) {
            const size_t i =
                corner(size, agent.x + REACH * cos(angle), agent.y + REACH * sin(angle), k, &share);
            scent += share * half_value(trail[4 * i + kind]);
        }
        liking += (kind == agent.kind ? 1 : -SHUN) * scent * exp(-scent / CROWD);
    }
    return liking;
}

// A texture unit may blend with weights of only 8 bits, so a near tie can go either way.
static bool check_moves(Size size, const uint16_t *trail, const Agent *before, const Agent *after)
{
    double judged = 0, wrong = 0, stray = 0;
    for (size_t i = 0; i < cells(size); i++) {
        const Agent was = before[i], is = after[i];
        const double heading = is.heading, turn = remainder(heading - was.heading, TAU);
        stray = worse(stray, remainder(is.x - was.x - SPEED * cos(heading), size.width));
        stray = worse(stray, remainder(is.y - was.y - SPEED * sin(heading), size.height));
        wrong += is.kind != was.kind;
        const double left = smell(size, trail, was, -1), right = smell(size, trail, was, 1);
        const double lead = smell(size, trail, was, 0) - fmax(left, right);
        if (fabs(lead) < 0.1 || fabs(left - right) < 0.1) continue;
        judged++;
        const double expected = lead > 0 ? 0 : copysign(0.75 * TURN, right - left);
        wrong += !(fabs(turn - expected) < 1e-4 + (lead > 0 ? 0 : 0.25 * TURN));
    }
    bool holds = within("share judged", judged / (double)cells(size), 0.5, 1);
    holds &= within("wrong turns", wrong, 0, 0);
    return within("step error", stray, 0, 2e-3) && holds;
}

static bool check_scent(Size size, const uint16_t *old_trail, const Agent *agents)
{
    uint16_t *const trail = file_read("2.bin", 4 * cells(size), sizeof *trail);
    float *const laid = file_read("5.bin", 3 * cells(size), sizeof *laid);
    double *const sums = zeroed(3 * cells(size), sizeof *sums);
    double share = 0, laid_error = 0, trail_error = 0;
    for (size_t i = 0; i < cells(size); i++)
        for (int k = 0; k < 4; k++) {
            const size_t cell = corner(size, agents[i].x, agents[i].y, k, &share);
            sums[3 * cell + agents[i].kind] += share;
        }
    for (size_t i = 0; i < 3 * cells(size); i++) {
        const int x = (int)(i / 3) % size.width, y = (int)(i / 3) / size.width;
        double expected = sums[i];
        for (int k = 0; k < 9; k++) {
            const size_t near = wrapped(size, x + k % 3 - 1, y + k / 3 - 1);
            const double weight = (k % 3 == 1 ? 0.75 : 0.125) * (k / 3 == 1 ? 0.75 : 0.125);
            expected += KEEP * weight * half_value(old_trail[4 * near + i % 3]);
        }
        laid_error = worse(laid_error, (laid[i] - sums[i]) / (1 + sums[i]));
        trail_error = worse(trail_error, half_value(trail[i / 3 * 4 + i % 3]) / expected - 1);
    }
    free(trail);
    free(laid);
    free(sums);
    const bool holds = within("error of the scent laid", laid_error, 0, 2e-5);
    return within("error of the trail", trail_error, 0, 0.02) && holds;
}

static bool check_step(Size size)
{
    uint16_t *const trail = file_read("trail.bin", 4 * cells(size), sizeof *trail);
    Agent *const before = file_read("agents.bin", cells(size), sizeof *before);
    Agent *const after = file_read("1.bin", cells(size), sizeof *after);
    const bool holds = check_moves(size, trail, before, after) && check_scent(size, trail, after);
    free(trail);
    free(before);
    free(after);
    return holds;
}

// Each agent lays one unit a frame and spreading loses none, so the sum is a geometric series.
static bool check_growth(Size size, double frames, double least, double most)
{
    uint16_t *const trail = file_read("2.bin", 4 * cells(size), sizeof *trail);
    double mean = 0, square = 0;
    for (size_t i = 0; i < 3 * cells(size); i++) {
        const double scent = half_value(trail[i / 3 * 4 + i % 3]);
        mean += scent / (3 * (double)cells(size));
        square += scent * scent / (3 * (double)cells(size));
    }
    free(trail);
    const bool holds = within("sum", 3 * mean * (1 - KEEP) / (1 - pow(KEEP, frames)), 0.99, 1.01);
    return within("deviation", sqrt(square - mean * mean) / mean, least, most) && holds;
}

int main(int argc, char **argv)
{
    if (argc < 3) give_up("usage", USAGE);
    const Size size = size_read(argv[2]);
    if (!strcmp(argv[1], "step")) return !check_step(size);
    if (!strcmp(argv[1], "grown") && argc == 6)
        return !check_growth(size, strtod(argv[3], NULL), strtod(argv[4], NULL),
                             strtod(argv[5], NULL));
    if (!strcmp(argv[1], "agents")) write_start(size, true);
    else if (!strcmp(argv[1], "trail")) write_start(size, false);
    else give_up("usage", USAGE);
    return fflush(stdout) != 0;
}
