// Makes clouds of bodies, and checks steps against the direct sum and the laws of motion.
// Exits 0 if a check holds, 1 if not, 2 on bad usage or a bad file.
#include "bodies.h"

static const char USAGE[] =
    "\n"
    "gravity cloud count=... [speed=0] [outside=0] >FILE\n"
    "    a flattened Gaussian cloud of unequal masses that fills the cube from -1 to 1; its first\n"
    "    `outside` bodies lie 1.8 to 4 from the centre\n"
    "gravity forces BEFORE AFTER dt=... softening=... [halo=0] [sample=all] [first=all]\n"
    "               [worst=1e-4] [median=1e-4]\n"
    "    the relative error of one kick-drift step, for a sample of the first bodies\n"
    "gravity momentum BEFORE AFTER limit=...\n"
    "    the change in total momentum, over the sum of the bodies' own changes\n"
    "gravity energy BEFORE AFTER softening=... [halo=0] limit=...\n"
    "    the relative change in total energy";

static double uniform(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return ((double)(*state >> 32) + 0.5) / 4294967296.0;
}

static double normal(uint64_t *state)
{
    const double size = sqrt(-2 * log(uniform(state)));
    return size * cos(2 * PI * uniform(state));
}

static bool write_cloud(char **arguments)
{
    const size_t count = (size_t)setting(arguments, "count", NAN);
    const size_t outside = (size_t)setting(arguments, "outside", 0);
    const double speed = setting(arguments, "speed", 0), widths[3] = {0.35, 0.35, 0.12};
    uint64_t state = count;
    for (size_t i = 0; i < count; i++) {
        Body body = {.mass = (float)((0.1 + 1.8 * uniform(&state)) / (double)count)};
        for (int axis = 0; axis < 3; axis++) {
            do body.position[axis] = (float)(normal(&state) * (i < outside ? 0.35 : widths[axis]));
            while (fabsf(body.position[axis]) >= 1);
            body.velocity[axis] = (float)(speed * normal(&state));
        }
        if (i < outside) {
            const double stretch = (1.8 + 2.2 * uniform(&state)) / length(vector(body.position));
            for (int axis = 0; axis < 3; axis++) body.position[axis] *= (float)stretch;
        }
        if (fwrite(&body, sizeof body, 1, stdout) != 1) return false;
    }
    return fflush(stdout) == 0;
}

static bool check_forces(Bodies before, Bodies after, char **arguments)
{
    const Law law = law_from(arguments);
    const double dt = setting(arguments, "dt", NAN), all = (double)before.count;
    const size_t first = (size_t)fmin(setting(arguments, "first", all), all);
    const size_t sample = (size_t)fmin(setting(arguments, "sample", all), (double)first);

    double *errors = allocate(sample, sizeof *errors);
    for (size_t i = 0; i < sample; i++) {
        const size_t index = sample > 1 ? i * (first - 1) / (sample - 1) : 0; // both ends included
        const Body *old = &before.at[index], *new = &after.at[index];
        const Vector kick = add((Vector){0}, dt, direct_pull(before, law, vector(old->position)));
        const Vector expected = add(vector(old->velocity), 1, kick);
        errors[i] = length(add(vector(new->velocity), -1, expected)) / fmax(length(kick), 1e-30);
    }
    bool holds = within("median force error", quantile(errors, sample, 0.5), 0,
                        setting(arguments, "median", 1e-4));
    holds &= within("worst force error", quantile(errors, sample, 1), 0,
                    setting(arguments, "worst", 1e-4));
    free(errors);

    size_t strays = 0;
    for (size_t i = 0; i < before.count; i++) {
        const Body *old = &before.at[i], *new = &after.at[i];
        const Vector expected = add(vector(old->position), dt, vector(new->velocity));
        const double miss = length(add(vector(new->position), -1, expected));
        strays += miss > 1e-6 * (1 + length(expected)) || new->mass != old->mass;
    }
    return within("bodies that changed mass or drifted wrongly", (double)strays, 0, 0) && holds;
}

static bool check_momentum(Bodies before, Bodies after, char **arguments)
{
    Vector net = {0};
    double gross = 0;
    for (size_t i = 0; i < before.count; i++) {
        const Vector change = add(vector(after.at[i].velocity), -1, vector(before.at[i].velocity));
        net = add(net, before.at[i].mass, change);
        gross += before.at[i].mass * length(change);
    }
    return within("momentum drift", length(net) / gross, 0, setting(arguments, "limit", NAN));
}

static double energy(Bodies bodies, Law law)
{
    double sum = 0;
    for (size_t i = 0; i < bodies.count; i++) {
        const Vector place = vector(bodies.at[i].position), speed = vector(bodies.at[i].velocity);
        double potential = -law.halo / hypot(length(place), HALO_RADIUS);
        for (size_t j = 0; j < i; j++) {
            const Vector offset = add(vector(bodies.at[j].position), -1, place);
            potential -= bodies.at[j].mass / hypot(length(offset), law.softening);
        }
        sum += bodies.at[i].mass * (0.5 * dot(speed, speed) + potential);
    }
    return sum;
}

static bool check_energy(Bodies before, Bodies after, char **arguments)
{
    const Law law = law_from(arguments);
    double moved = 0; // standing still conserves energy too
    for (size_t i = 0; i < before.count; i++)
        moved += length(add(vector(after.at[i].position), -1, vector(before.at[i].position)));
    return within("mean distance moved", moved / (double)before.count, 0.1, INFINITY) &&
           within("energy drift", fabs(energy(after, law) / energy(before, law) - 1), 0,
                  setting(arguments, "limit", NAN));
}

int main(int count, char **words)
{
    if (count >= 2 && strcmp(words[1], "cloud") == 0) return write_cloud(words + 2) ? 0 : 2;
    if (count < 4) give_up(2, "usage", USAGE);

    bool (*check)(Bodies, Bodies, char **) = NULL;
    if (strcmp(words[1], "forces") == 0) check = check_forces;
    else if (strcmp(words[1], "momentum") == 0) check = check_momentum;
    else if (strcmp(words[1], "energy") == 0) check = check_energy;
    else give_up(2, "usage", USAGE);

    const Bodies before = bodies_read(words[2]), after = bodies_read(words[3]);
    if (before.count != after.count) give_up(1, words[3], "holds a different number of bodies");
    const bool holds = check(before, after, words + 4);
    free(before.at);
    free(after.at);
    return holds ? 0 : 1;
}
