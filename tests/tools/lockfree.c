// Checks what the lockfree examples leave in ./B.bin, the dump of binding B. The order in which
// invocations arrive is free, so these checks are exact about everything else. Exits 1 if one
// fails.
//   lockfree stack POPS                        after stack.comp has tried that many pops
//   lockfree ring FRAMES BURST BUDGET START    against a plain queue
//   lockfree pointers ITEMS                    follows the addresses on the CPU
//   lockfree append KEEP
//   lockfree fountain BIRTHS BUDGET SPRAY      one frame on from before/B.bin
#include "arrays.h"

#include <math.h>

#define NONE UINT32_MAX

enum { BINDINGS = 12 };
enum { HEAD, TAIL, FULL, DROPPED, SLOTS }; // the words of a ring

typedef struct {
    Array at[BINDINGS]; // empty where there is no file
} Dumps;

static Dumps dumps_read(const char *folder)
{
    Dumps dumps = {0};
    for (int binding = 0; binding < BINDINGS; binding++) {
        char path[32];
        snprintf(path, sizeof path, "%s/%d.bin", folder, binding);
        FILE *const file = fopen(path, "rb");
        dumps.at[binding] = file && fclose(file) == 0 ? array_read(path) : array_create(0);
    }
    return dumps;
}

static void dumps_destroy(const Dumps *dumps)
{
    for (int binding = 0; binding < BINDINGS; binding++) free(dumps->at[binding].at);
}

static void expect(bool condition, const char *fault)
{
    if (condition) return;
    fprintf(stderr, "wrong: %s\n", fault);
    _Exit(1);
}

static void expect_equal(uint64_t found, uint64_t expected, const char *what)
{
    if (found == expected) return;
    fprintf(stderr, "wrong: %s: %llu, not %llu\n", what, (unsigned long long)found,
            (unsigned long long)expected);
    _Exit(1);
}

// Ticks an item off, and fails if it does not exist or has been seen before.
static void tick(Array seen, uint64_t item, const char *fault)
{
    expect(item < seen.count && seen.at[item]++ == 0, fault);
}

static uint32_t least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

// ---- Stack
// ---------------------------------------------------------------------------------------

// For each node, 1 if it is on the stack.
static Array stack_walk(Array stack)
{
    require(stack.count > 2, "stack");
    const Array on = array_create(stack.count - 2);
    for (uint32_t node = stack.at[0]; node != NONE; node = stack.at[2 + node])
        tick(on, node, "a node is on the stack twice, or does not exist");
    return on;
}

static void check_stack(const Dumps *dumps, uint32_t pops)
{
    const Array on = stack_walk(dumps->at[10]), counts = dumps->at[0], nodes = dumps->at[1];
    require(counts.count == 3 && nodes.count == 2 * on.count, "dumps");
    const uint32_t taken = counts.at[0], refused = counts.at[1];
    expect_equal(counts.at[2], 0, "nodes handed out twice");
    uint32_t uses = 0;
    for (size_t node = 0; node < on.count; node++) {
        expect(on.at[node] == 1 && nodes.at[2 * node] == 0, "a node is lost");
        uses += nodes.at[2 * node + 1];
    }
    expect_equal(taken + refused, pops, "pops");
    expect_equal(uses, taken, "uses that the holders counted");
    expect_equal(dumps->at[10].at[1], 2 * taken, "the tag");
    printf("%u taken, %u refused, all %zu nodes back\n", taken, refused, on.count);
    free(on.at);
}

// ---- Ring
// ----------------------------------------------------------------------------------------

// Its counters are plain, and its array never wraps. It holds the frame that brought each item.
static void check_ring(const Dumps *dumps, uint32_t frames, uint32_t burst, uint32_t budget,
                       uint32_t start)
{
    const Array ring = dumps->at[11], log = dumps->at[0];
    require(ring.count > SLOTS, "ring");
    const uint32_t capacity = (uint32_t)ring.count - SLOTS;
    const Array queue = array_create((size_t)frames * burst), seen = array_create(queue.count);
    uint32_t in = 0, out = 0, dropped = 0;
    for (uint32_t frame = 0; frame < frames; frame++) {
        for (uint32_t i = 0; frame % 6 < 3 && i < burst; i++) {
            if (in - out < capacity) queue.at[in++] = frame;
            else dropped++;
        }
        out += least(in - out, budget);
    }
    expect_equal(ring.at[HEAD], start + out, "the head");
    expect_equal(ring.at[TAIL], start + in, "the tail");
    expect_equal(ring.at[FULL], dropped > 0, "the flag");
    expect_equal(ring.at[DROPPED], dropped, "items dropped");
    require(out <= log.count, "length of the log");
    for (uint32_t i = 0; i < in; i++) {
        const uint32_t item = i < out ? log.at[i] : ring.at[SLOTS + (start + i) % capacity];
        expect_equal(item / burst, queue.at[i], "the frame that an item came from");
        tick(seen, item, "an item came twice");
    }
    printf("%u drained, %u waiting, %u dropped, %u laps, %s\n", out, in - out, dropped,
           in / capacity, start + in < start ? "overflowed" : "no overflow");
    free(queue.at);
    free(seen.at);
}

// ---- Pointers
// ------------------------------------------------------------------------------------

static uint64_t wide(const uint32_t *words)
{
    return words[0] | (uint64_t)words[1] << 32;
}

static void check_pointers(const Dumps *dumps, uint32_t items)
{
    const Array totals = dumps->at[0], lists = dumps->at[3], addresses = dumps->at[4];
    require(addresses.count == 64 && lists.count == 4 + totals.count, "dumps");
    const Array seen = array_create(items);
    uint32_t linked[3] = {0}, crossings = 0;
    for (size_t list = 0; list < totals.count / 2; list++) {
        uint32_t count = 0, sum = 0;
        size_t last = 0;
        for (uint64_t at = wide(lists.at + 4 + 2 * list); at != 0; count++) {
            const size_t pool = at - wide(addresses.at + 2) < 4 * dumps->at[1].count ? 1 : 2;
            const uint64_t offset = at - wide(addresses.at + 2 * pool);
            expect(offset < 4 * dumps->at[pool].count && offset % 16 == 0, "a link leads nowhere");
            const uint32_t *const node = dumps->at[pool].at + offset / 4;
            tick(seen, node[2], "an item is linked twice");
            expect_equal(node[2] % (totals.count / 2), list, "an item's list");
            expect_equal(pool, node[2] % 3 ? 2 : 1, "an item's pool");
            linked[pool]++;
            crossings += last != 0 && last != pool;
            last = pool;
            sum += node[2];
            at = wide(node);
        }
        expect_equal(totals.at[2 * list], count, "a list's length");
        expect_equal(totals.at[2 * list + 1], sum, "a list's sum");
    }
    const uint32_t thirds = (items + 2) / 3, lost = items - linked[1] - linked[2];
    expect_equal(linked[1], least(thirds, (uint32_t)dumps->at[1].count / 4), "nodes of pool A");
    expect_equal(linked[2], least(items - thirds, (uint32_t)dumps->at[2].count / 4), "of pool B");
    expect_equal(lists.at[0], lost > 0, "the flags");
    printf("%u linked, %u lost, %u links between the pools\n", items - lost, lost, crossings);
    free(seen.at);
}

// ---- Append
// --------------------------------------------------------------------------------------

static bool kept(uint32_t item, uint32_t percent)
{
    return item * 0x9E3779B1U / 256 % 100 < percent;
}

static void check_append(Array list, uint32_t percent)
{
    require(list.count > 1, "list");
    const Array seen = array_create(list.count - 1);
    uint32_t count = 0;
    for (uint32_t item = 0; item < seen.count; item++) count += kept(item, percent);
    expect_equal(list.at[0], count, "the length");
    for (uint32_t i = 1; i <= count; i++) {
        tick(seen, list.at[i], "an item came twice");
        expect(kept(list.at[i], percent), "an item should not be there");
    }
    printf("%u of %zu appended\n", count, seen.count);
    free(seen.at);
}

// ---- Fountain
// ------------------------------------------------------------------------------------

typedef struct {
    float origin[3];
    uint32_t age;
    float velocity[3];
    uint32_t life;
    float colour[3];
    uint32_t splashes;
} Drop;

// A place holds a drop or is on the stack: never both, and never neither. Returns how many are
// free.
static uint32_t count_free(const Dumps *dumps)
{
    const Array on = stack_walk(dumps->at[10]);
    require(dumps->at[1].count == 12 * on.count, "drops");
    const Drop *const drops = (const Drop *)dumps->at[1].at;
    uint32_t count = 0;
    for (size_t node = 0; node < on.count; node++) {
        expect_equal(on.at[node], drops[node].life == 0, "times that a place is on the stack");
        count += on.at[node];
    }
    free(on.at);
    return count;
}

static float from_half(uint32_t bits)
{
    const int exponent = (int)(bits >> 10 & 31);
    const float size = exponent ? ldexpf((float)(1024 + (bits & 1023)), exponent - 25)
                                : ldexpf((float)(bits & 1023), -24);
    return bits & 0x8000 ? -size : size;
}

// Does one of `count` items of the ring, from the ticket `first` on, name this point?
static bool ring_has(Array ring, uint32_t first, uint32_t count, float x, float y)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t item = ring.at[SLOTS + (first + i) % (ring.count - SLOTS)];
        if (hypotf(from_half(item & 0xFFFF) - x, from_half(item >> 16) - y) < 2e-3F) return true;
    }
    return false;
}

static void check_fountain(const Dumps *after, uint32_t births, uint32_t budget, uint32_t spray)
{
    const Dumps before = dumps_read("before");
    const uint32_t free_before = count_free(&before), free_after = count_free(after);
    const Array old_ring = before.at[11], ring = after->at[11];
    require(ring.count > SLOTS && old_ring.count == ring.count, "ring");
    require(before.at[1].count == after->at[1].count, "drops");
    const uint32_t head = old_ring.at[HEAD], tail = old_ring.at[TAIL];
    const uint32_t queued = ring.at[TAIL] - tail, drained = ring.at[HEAD] - head;

    uint32_t died = 0, landed = 0, found = 0, born[2] = {0};
    for (size_t node = 0; node < after->at[1].count / 12; node++) {
        const Drop old = ((const Drop *)before.at[1].at)[node];
        const Drop now = ((const Drop *)after->at[1].at)[node];
        if (old.life > old.age + 1) {
            for (size_t i = 12 * node; i < 12 * node + 12; i++)
                expect_equal(after->at[1].at[i], before.at[1].at[i] + (i % 12 == 3), "in flight");
            continue;
        }
        died += old.life != 0;
        if (old.life != 0 && old.splashes) {
            landed++;
            found += ring_has(ring, tail, queued, old.origin[0] + (float)old.life * old.velocity[0],
                              old.origin[1] + (float)old.life * old.velocity[1]);
        }
        if (now.life == 0) continue;
        const float flight = 2 * now.velocity[2] / 0.0005F; // up and down again, under gravity
        expect(now.age == 0 && fabsf((float)now.life - 0.5F - flight) < 0.501F, "a drop's life");
        expect(now.splashes || ring_has(ring, head, drained, now.origin[0], now.origin[1]),
               "spray where nothing landed");
        born[now.splashes != 0]++;
    }
    expect_equal(queued, least(landed, (uint32_t)ring.count - SLOTS - (tail - head)), "queued");
    expect(found >= queued, "a landing is not in the ring");
    expect_equal(ring.at[DROPPED] - old_ring.at[DROPPED], landed - queued, "landings dropped");
    expect_equal(drained, least(tail - head + queued, budget), "splashes");
    expect_equal(born[0], least(drained * spray, free_before + died), "drops of spray");
    expect_equal(born[1], least(births, free_before + died - born[0]), "drops from the jets");
    expect_equal(free_after, free_before + died - born[0] - born[1], "free places");
    printf("%u died, %u splashed, %u dropped, %u spouted, %u free\n", died, drained,
           landed - queued, born[1], free_after);
    dumps_destroy(&before);
}

int main(int argc, char **argv)
{
    require(argc >= 3 && argc <= 6, "usage: see the top of lockfree.c");
    uint32_t n[4] = {0};
    for (int i = 2; i < argc; i++) n[i - 2] = number(argv[i]);
    const Dumps dumps = dumps_read(".");
    if (strcmp(argv[1], "stack") == 0) check_stack(&dumps, n[0]);
    else if (strcmp(argv[1], "ring") == 0) check_ring(&dumps, n[0], n[1], n[2], n[3]);
    else if (strcmp(argv[1], "pointers") == 0) check_pointers(&dumps, n[0]);
    else if (strcmp(argv[1], "fountain") == 0) check_fountain(&dumps, n[0], n[1], n[2]);
    else if (strcmp(argv[1], "append") != 0) require(false, argv[1]);
    else
        for (int list = 0; list < 2; list++) check_append(dumps.at[list], n[0]);
    dumps_destroy(&dumps);
    return 0;
}
