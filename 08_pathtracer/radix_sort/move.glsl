// The last pass of a round of radix_sort.glsl. Written straight to their places, neighbouring keys
// would go far apart. So a workgroup first sorts a batch in shared memory, where a key's index is
// called its slot. Neighbouring slots then mostly have neighbouring places: the writes coalesce.

const uint RADIX_TEAMS = RADIX / 32;
shared uint radix_batch[RADIX_ROWS * RADIX];
shared uint radix_next[RADIX_TEAMS][RADIX]; // the slot of a team's next key with each digit
shared uint radix_shifts[RADIX];            // for each digit, place minus slot

// Fills radix_next and radix_shifts. `total` is how many keys have this invocation's digit, and
// `earlier` how many of those come before the batch. It is moved on past the batch.
void radix_plan(uint keys[RADIX_ROWS], uint total, inout uint earlier)
{
    const uint digit = radix_self(), team = radix_self() / 32;
    [[unroll]] for (uint t = 0; t < RADIX_TEAMS; t++) radix_next[t][digit] = 0;
    barrier();
    RADIX_EACH(row) atomicAdd(radix_next[team][radix_digit(keys[row])], 1);
    barrier();

    uint count = 0, ahead[RADIX_TEAMS];
    [[unroll]] for (uint t = 0; t < RADIX_TEAMS; t++) {
        ahead[t] = count;
        count += radix_next[t][digit];
    }
    uvec2 unused;
    const uvec2 lower = radix_scan(uvec2(count, total), unused); // in the batch, and among all keys
    [[unroll]] for (uint t = 0; t < RADIX_TEAMS; t++) radix_next[t][digit] = lower.x + ahead[t];
    radix_shifts[digit] = lower.y + earlier - lower.x;
    earlier += count;
    barrier();
}

// A bit for each member of the team, as far as it lies in this subgroup.
uint radix_vote(bool yes)
{
    return subgroupBallot(yes)[radix_width() > 32 ? gl_SubgroupInvocationID / 32 : 0];
}

// An atomicAdd would give each key a slot too, but in no particular order, and the sort would not
// be stable. So eight votes, one for each bit of the digit, find the invocation's peers: those with
// the same digit. They take slots in the order of their lanes, and the last moves the count on.
uint radix_take_slot(uint digit)
{
    uint peers = radix_width() < 32 ? radix_vote(true) : ~0u;
    [[unroll]] for (uint bit = 1; bit < RADIX; bit *= 2) {
        const bool set = (digit & bit) != 0;
        const uint vote = radix_vote(set);
        peers &= set ? vote : ~vote;
    }
    const uint team = radix_self() / 32, lane = gl_SubgroupInvocationID % 32;
    uint slot = bitCount(peers & (1u << lane) - 1);

    // Where subgroups are narrower than a team, they take turns.
    const uint turns = max(32 / radix_width(), 1);
    for (uint turn = 0; turn < turns; turn++) {
        const bool ours = gl_SubgroupID % turns == turn;
        if (ours) slot += radix_next[team][digit];
        subgroupBarrier();
        if (ours && peers >> lane == 1) radix_next[team][digit] = slot + 1;
        if (turns > 1) barrier();
        else subgroupBarrier();
    }
    return slot;
}

uint radix_places[RADIX_ROWS]; // of the slots that this invocation writes out

void radix_send_keys(bool to_spare)
{
    RADIX_EACH(row) {
        const uint slot = row * RADIX + radix_self(), key = radix_batch[slot];
        radix_places[row] = slot + radix_shifts[radix_digit(key)];
        radix_write_keys(to_spare, radix_places[row], key);
    }
}

#if RADIX_VALUES
void radix_send_values(bool to_spare)
{
    RADIX_EACH(row)
        radix_write_values(to_spare, radix_places[row], radix_batch[row * RADIX + radix_self()]);
}
#endif

void main()
{
    const uint tile = gl_WorkGroupID.x, total = radix_totals[radix_self()];
    uint earlier = radix_counts[radix_self() * RADIX_TILES + tile];
    for (uint batch = 0; batch < RADIX_BATCHES; batch++) {
        uint words[RADIX_ROWS], slots[RADIX_ROWS];
        radix_read_keys(radix_first(tile, batch), words);
        radix_plan(words, total, earlier);
        RADIX_EACH(row) {
            slots[row] = radix_take_slot(radix_digit(words[row]));
            radix_batch[slots[row]] = words[row];
        }
        barrier();
        // With a constant argument, the buffer is chosen once and not for every word.
        if (push.round % 2 == 0) radix_send_keys(true);
        else radix_send_keys(false);
#if RADIX_VALUES
        // The values take the same way as their keys.
        radix_read_values(radix_first(tile, batch), words);
        barrier();
        RADIX_EACH(row) radix_batch[slots[row]] = words[row];
        barrier();
        if (push.round % 2 == 0) radix_send_values(true);
        else radix_send_values(false);
#endif
    }
}
