// Measures a galaxy that lies in the plane z = 0 about the origin, from its bodies alone.
// Exits 0 if a check holds, 1 if not, 2 on bad usage or a bad file.
#include "bodies.h"

static const char USAGE[] =
    "\n"
    "disk circular FILE softening=... [halo=0] limit=...\n"
    "    how far the speeds about the axis are from those that the direct sum balances\n"
    "disk toomre FILE softening=... [halo=0] inner=... outer=... most=...\n"
    "    Toomre's Q in three rings, which must be from 1 to `most`\n"
    "disk steady BEFORE AFTER limit=...\n"
    "    the change in the radii that hold a fifth, half and nine tenths of the (equal) bodies";

static double axis_distance(const Body *body)
{
    return hypot(body->position[0], body->position[1]);
}

static double inward_pull(Bodies bodies, Law law, Vector place)
{
    const Vector pull = direct_pull(bodies, law, place);
    return -(pull.x * place.x + pull.y * place.y) / hypot(place.x, place.y);
}

static bool check_circular(Bodies bodies, char **arguments)
{
    const Law law = law_from(arguments);
    double *errors = allocate(bodies.count, sizeof *errors);
    for (size_t i = 0; i < bodies.count; i++) {
        const Vector place = vector(bodies.at[i].position), speed = vector(bodies.at[i].velocity);
        const double radius = axis_distance(&bodies.at[i]);
        const double around = (place.x * speed.y - place.y * speed.x) / radius;
        errors[i] = fabs(around / sqrt(fabs(radius * inward_pull(bodies, law, place))) - 1);
    }
    const double error = quantile(errors, bodies.count, 0.75);
    free(errors);
    return within("orbital speed error", error, 0, setting(arguments, "limit", NAN));
}

// The square of a circular orbit's angular momentum, from the pull averaged around the circle.
static double angular_momentum2(Bodies bodies, Law law, double radius)
{
    const int points = 64;
    double sum = 0;
    for (int i = 0; i < points; i++) {
        const double angle = 2 * PI * i / points;
        sum += inward_pull(bodies, law, (Vector){radius * cos(angle), radius * sin(angle), 0});
    }
    return pow(radius, 3) * sum / points;
}

static double toomre_q(Bodies bodies, Law law, double inner, double outer)
{
    double mass = 0, outward2 = 0;
    for (size_t i = 0; i < bodies.count; i++) {
        const Body *body = &bodies.at[i];
        const double radius = axis_distance(body);
        if (radius < inner || radius >= outer) continue;
        const Vector outward = {body->position[0] / radius, body->position[1] / radius, 0};
        mass += body->mass;
        outward2 += body->mass * pow(dot(outward, vector(body->velocity)), 2);
    }
    // kappa^2 = d(L^2)/dR / R^3
    const double kappa2 =
        4 * (angular_momentum2(bodies, law, outer) - angular_momentum2(bodies, law, inner)) /
        (pow(outer, 4) - pow(inner, 4));
    const double density = mass / (PI * (outer * outer - inner * inner));
    return sqrt(outward2 / mass * kappa2) / (3.36 * density);
}

static bool check_toomre(Bodies bodies, char **arguments)
{
    const double inner = setting(arguments, "inner", NAN), most = setting(arguments, "most", NAN);
    const double width = (setting(arguments, "outer", NAN) - inner) / 3;
    bool holds = true;
    for (int ring = 0; ring < 3; ring++) {
        const double from = inner + ring * width;
        printf("from %.3f: ", from);
        holds &= within("Q", toomre_q(bodies, law_from(arguments), from, from + width), 1, most);
    }
    return holds;
}

static double radius_holding(Bodies bodies, double share)
{
    double *radii = allocate(bodies.count, sizeof *radii);
    for (size_t i = 0; i < bodies.count; i++) radii[i] = length(vector(bodies.at[i].position));
    const double radius = quantile(radii, bodies.count, share);
    free(radii);
    return radius;
}

static bool check_steady(Bodies before, char **arguments)
{
    const double limit = setting(arguments, "limit", NAN), shares[] = {0.2, 0.5, 0.9};
    const Bodies after = bodies_read(arguments[0]);
    bool holds = true;
    for (int i = 0; i < 3; i++) {
        const double was = radius_holding(before, shares[i]), is = radius_holding(after, shares[i]);
        printf("%.0f%% within %.4f, then %.4f: ", 100 * shares[i], was, is);
        holds &= within("radius ratio", is / was, 1 - limit, 1 + limit);
    }
    free(after.at);
    return holds;
}

int main(int count, char **words)
{
    if (count < 4) give_up(2, "usage", USAGE);
    bool (*check)(Bodies, char **) = NULL;
    if (strcmp(words[1], "circular") == 0) check = check_circular;
    else if (strcmp(words[1], "toomre") == 0) check = check_toomre;
    else if (strcmp(words[1], "steady") == 0) check = check_steady;
    else give_up(2, "usage", USAGE);

    const Bodies bodies = bodies_read(words[2]);
    const bool holds = check(bodies, words + 3);
    free(bodies.at);
    return holds ? 0 : 1;
}
