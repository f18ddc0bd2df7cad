// An oversized function is spread over many workgroups. They cannot wait for each other, so each
// round is a dispatch, with the two banks in a buffer. The host records all ROUNDS of them, and
// each has no workgroups unless the one before it found something new.
//!pass start NODES*WORDS
//!pass spread indirect=8 repeat ROUNDS
//!pass finish NODES*WORDS

const uint MOST_GROUPS = 65535; // that every device allows: nobody checks an indirect dispatch

void schedule(uint round, uint groups)
{
    rounds[round].x = groups;
    rounds[round].y = rounds[round].z = 1;
}

#ifdef PASS_START
void main()
{
    uint i = gl_GlobalInvocationID.x, node = i / WORDS, word = i % WORDS;
    if (i == 0) schedule(0, min((listed * WORDS + GROUP - 1) / GROUP, MOST_GROUPS));
    if (refused != 0 || node >= NODES || is_small(homes[node])) return;
    banks[cell(0, node, word)] = banks[cell(1, node, word)] = seed(node, word);
}
#endif

#ifdef PASS_SPREAD
void main()
{
    uint now = push.round % 2, news = 0;
    if (gl_GlobalInvocationID.x == 0) roundsRun = push.round + 1;
    for (uint i = gl_GlobalInvocationID.x; i < listed * WORDS; i += gl_NumWorkGroups.x * GROUP) {
        Edge edge = edges[list[i / WORDS]];
        uint from = BACKWARD ? edge.target : edge.source, to = BACKWARD ? edge.source : edge.target;
        uint word = i % WORDS, facts = banks[cell(now, from, word)] & ~stops(edge.source, word);
        news |= facts & ~banks[cell(now, to, word)];
        if (facts != 0) atomicOr(banks[cell(1 - now, to, word)], facts);
    }
    // Each round has a flag of its own, because no workgroup could know when to clear a common one.
    // Whoever raises it gives the next round its size.
    if (subgroupAny(news != 0) && subgroupElect())
        if (atomicOr(rounds[push.round].changed, 1) == 0)
            schedule(push.round + 1, gl_NumWorkGroups.x);
}
#endif

#ifdef PASS_FINISH
void main()
{
    uint i = gl_GlobalInvocationID.x, node = i / WORDS;
    if (node >= NODES) return;
    // Invariant stable-round: only a round that changes nothing proves that the rows are complete.
    // If the last one asked for another, they may look right and still lack facts.
    bool unfinished = rounds[ROUNDS].x != 0 && !is_small(homes[node]);
    if (refused != 0) rows[i] = no_answer(BAD_TABLE);
    else if (unfinished) rows[i] = no_answer(UNFINISHED);
    else rows[i] = answer(node, i % WORDS);
}
#endif
