// Deflate has two steps. LZ77 replaces repeated bytes with "copy LENGTH bytes from DISTANCE back".
// Huffman coding then spends few bits on common symbols, with fresh codes for each block.
#include "deflate.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    WINDOW = 32768, // how far back a match may lie
    MIN_MATCH = 4,  // the format allows 3, which seldom beats three literals in a picture
    MAX_MATCH = 258,
    HASH_BITS = 16,
    MIN_TRIES = 4, // earlier places tried for a match: see `credit`
    MAX_TRIES = 128,
    BLOCK_TOKENS = 32768,

    // One alphabet holds the 256 bytes, the end of a block and the lengths; another the distances.
    END_OF_BLOCK = 256,
    FIRST_LENGTH = 257,
    LITERAL_SYMBOLS = 288,
    DISTANCE_SYMBOLS = 30,
    MAX_CODE_BITS = 15,

    // A third alphabet describes the codes of those two: 0 to 15 bits, or a run.
    REPEAT_LAST = 16,
    FEW_ZEROS = 17,
    MANY_ZEROS = 18,
    HEADER_SYMBOLS = 19,
    MAX_HEADER_BITS = 7,
};

// ---- Bits ---------------------------------------------------------------------------------------

typedef struct {
    uint8_t *next;
    uint32_t pending, pending_count; // bits that do not yet fill a byte
} BitWriter;

// Up to 24 bits, lowest first.
static void put_bits(BitWriter *out, uint32_t bits, uint32_t count)
{
    uint32_t pending = out->pending | bits << out->pending_count;
    for (count += out->pending_count; count >= 8; count -= 8, pending >>= 8)
        *out->next++ = (uint8_t)pending;
    out->pending = pending;
    out->pending_count = count;
}

// ---- Huffman codes ------------------------------------------------------------------------------

// A symbol names a range of values, and raw extra bits pick one of them.
typedef struct {
    uint16_t id, extra, extra_bits;
} Symbol;

typedef struct {
    uint8_t length[LITERAL_SYMBOLS]; // in bits; 0 for a symbol that has no code
    uint16_t bits[LITERAL_SYMBOLS];
} Code;

static void put_symbol(BitWriter *out, const Code *code, Symbol symbol)
{
    put_bits(out, code->bits[symbol.id], code->length[symbol.id]);
    if (symbol.extra_bits) put_bits(out, symbol.extra, symbol.extra_bits);
}

// Joins the two lightest trees until one is left. A symbol's depth in it is its code's length.
// Returns the longest.
static int huffman_lengths(const uint32_t *weights, int count, uint8_t *length)
{
    uint32_t weight[LITERAL_SYMBOLS]; // of the tree that a symbol leads; 0 if it leads none
    int leader[LITERAL_SYMBOLS];
    for (int i = 0; i < count; i++) {
        weight[i] = weights[i];
        leader[i] = i;
        length[i] = 0;
    }
    for (int longest = 0;;) {
        int lightest = -1, second = -1;
        for (int i = 0; i < count; i++) {
            if (!weight[i]) continue;
            if (lightest < 0 || weight[i] < weight[lightest]) {
                second = lightest;
                lightest = i;
            } else if (second < 0 || weight[i] < weight[second]) {
                second = i;
            }
        }
        if (second < 0) return longest;
        weight[lightest] += weight[second];
        weight[second] = 0;
        for (int i = 0; i < count; i++) {
            if (leader[i] == second) leader[i] = lightest;
            if (leader[i] == lightest && ++length[i] > longest) longest = length[i];
        }
    }
}

// The lengths alone fix the codes: count upward, shortest first. They are sent highest bit first.
static void assign_bits(Code *code)
{
    uint32_t next = 0;
    for (int length = 1; length <= MAX_CODE_BITS; length++, next <<= 1) {
        for (int i = 0; i < LITERAL_SYMBOLS; i++) {
            if (code->length[i] != length) continue;
            uint32_t reversed = 0;
            for (int bit = 0; bit < length; bit++) reversed = reversed << 1 | (next >> bit & 1);
            code->bits[i] = (uint16_t)reversed;
            next++;
        }
    }
}

static Code fitted_code(const uint32_t *uses, int count, int max_bits)
{
    uint32_t weights[LITERAL_SYMBOLS];
    int used = 0;
    for (int i = 0; i < count; i++) used += (weights[i] = uses[i]) > 0;
    for (int i = 0; i < count && used < 2; i++) { // decoders want a tree with two leaves
        if (weights[i]) continue;
        weights[i] = 1;
        used++;
    }
    Code code = {0};
    // Halving the weights evens them out, which makes the tree shallower.
    while (huffman_lengths(weights, count, code.length) > max_bits)
        for (int i = 0; i < count; i++) weights[i] = (weights[i] + 1) / 2;
    assign_bits(&code);
    return code;
}

// The format's built-in codes need no header, so they win in a short block.
static void fixed_codes(Code *literals, Code *distances)
{
    *literals = *distances = (Code){0};
    for (int i = 0; i < LITERAL_SYMBOLS; i++)
        literals->length[i] = i < 144 ? 8 : i < 256 ? 9 : i < 280 ? 7 : 8;
    memset(distances->length, 5, DISTANCE_SYMBOLS);
    assign_bits(literals);
    assign_bits(distances);
}

static size_t coded_bits(const Code *code, const uint32_t *uses, int count)
{
    size_t bits = 0;
    for (int i = 0; i < count; i++) bits += (size_t)uses[i] * code->length[i];
    return bits;
}

// ---- Blocks -------------------------------------------------------------------------------------

typedef struct {
    Symbol literal;  // a byte, a length or the end
    Symbol distance; // follows a length
} Token;

typedef struct {
    Token tokens[BLOCK_TOKENS];
    size_t count;
    uint32_t literal_uses[LITERAL_SYMBOLS], distance_uses[DISTANCE_SYMBOLS];
} Block;

// Lengths and distances are coded like floats: after every `group` symbols the ranges double.
static Symbol range_symbol(uint32_t first_id, uint32_t group, uint32_t value)
{
    uint32_t extra_bits = 0;
    while (value >> extra_bits >= 2 * group) extra_bits++;
    return (Symbol){
        .id = (uint16_t)(first_id + group * extra_bits + (value >> extra_bits)),
        .extra = (uint16_t)(value & ((1U << extra_bits) - 1)),
        .extra_bits = (uint16_t)extra_bits,
    };
}

static void add_literal(Block *block, uint16_t id)
{
    block->tokens[block->count++] = (Token){.literal.id = id};
    block->literal_uses[id]++;
}

static void add_match(Block *block, uint32_t length, uint32_t distance)
{
    const Symbol longest = {.id = 285}; // common enough to have a symbol of its own
    const Token token = {
        .literal = length == MAX_MATCH ? longest : range_symbol(FIRST_LENGTH, 4, length - 3),
        .distance = range_symbol(0, 2, distance - 1),
    };
    block->tokens[block->count++] = token;
    block->literal_uses[token.literal.id]++;
    block->distance_uses[token.distance.id]++;
}

// Turns a list of code lengths into symbols of the third alphabet. Returns how many.
static int shorten_runs(const uint8_t *lengths, int count, Symbol *symbols)
{
    int made = 0;
    for (int i = 0, run; i < count; i += run) {
        const int limit = lengths[i] ? 6 : 138;
        for (run = 1; run < limit && i + run < count && lengths[i + run] == lengths[i];) run++;
        if (!lengths[i] && run >= 11) {
            symbols[made++] = (Symbol){MANY_ZEROS, (uint16_t)(run - 11), 7};
        } else if (!lengths[i] && run >= 3) {
            symbols[made++] = (Symbol){FEW_ZEROS, (uint16_t)(run - 3), 3};
        } else if (i > 0 && lengths[i - 1] == lengths[i] && run >= 3) {
            symbols[made++] = (Symbol){REPEAT_LAST, (uint16_t)(run - 3), 2};
        } else {
            symbols[made++] = (Symbol){.id = lengths[i]};
            run = 1;
        }
    }
    return made;
}

// Describes two fitted codes to the decoder, by their lengths.
static void put_header(BitWriter *out, const Code *literals, const Code *distances)
{
    uint32_t literal_count = LITERAL_SYMBOLS, distance_count = DISTANCE_SYMBOLS;
    while (!literals->length[literal_count - 1]) literal_count--;
    while (!distances->length[distance_count - 1]) distance_count--;
    uint8_t lengths[LITERAL_SYMBOLS + DISTANCE_SYMBOLS];
    memcpy(lengths, literals->length, literal_count);
    memcpy(lengths + literal_count, distances->length, distance_count);

    Symbol symbols[LITERAL_SYMBOLS + DISTANCE_SYMBOLS];
    const int count = shorten_runs(lengths, (int)(literal_count + distance_count), symbols);
    uint32_t uses[HEADER_SYMBOLS] = {0};
    for (int i = 0; i < count; i++) uses[symbols[i].id]++;
    const Code code = fitted_code(uses, HEADER_SYMBOLS, MAX_HEADER_BITS);

    static const uint8_t order[HEADER_SYMBOLS] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                  11, 4,  12, 3, 13, 2, 14, 1, 15};
    put_bits(out, literal_count - FIRST_LENGTH, 5);
    put_bits(out, distance_count - 1, 5);
    put_bits(out, HEADER_SYMBOLS - 4, 4);
    for (int i = 0; i < HEADER_SYMBOLS; i++) put_bits(out, code.length[order[i]], 3);
    for (int i = 0; i < count; i++) put_symbol(out, &code, symbols[i]);
}

static size_t block_bits(const Block *block, const Code *literals, const Code *distances)
{
    return coded_bits(literals, block->literal_uses, LITERAL_SYMBOLS) +
           coded_bits(distances, block->distance_uses, DISTANCE_SYMBOLS);
}

static void put_block(BitWriter *out, const Block *block, bool last)
{
    Code literals = fitted_code(block->literal_uses, LITERAL_SYMBOLS, MAX_CODE_BITS);
    Code distances = fitted_code(block->distance_uses, DISTANCE_SYMBOLS, MAX_CODE_BITS);
    Code fixed_literals, fixed_distances;
    fixed_codes(&fixed_literals, &fixed_distances);

    enum { FIXED = 1, FITTED = 2 };
    put_bits(out, last, 1);
    const BitWriter start = *out;
    put_bits(out, FITTED, 2);
    put_header(out, &literals, &distances);
    const size_t header_bits = 8 * (size_t)(out->next - start.next + 1);
    if (block_bits(block, &fixed_literals, &fixed_distances) <=
        header_bits + block_bits(block, &literals, &distances)) {
        *out = start; // take the header back
        put_bits(out, FIXED, 2);
        literals = fixed_literals;
        distances = fixed_distances;
    }
    for (const Token *token = block->tokens; token < block->tokens + block->count; token++) {
        put_symbol(out, &literals, token->literal);
        if (token->literal.id >= FIRST_LENGTH) put_symbol(out, &distances, token->distance);
    }
}

// ---- Matches ------------------------------------------------------------------------------------

// Places that start with the same four bytes form a chain, newest first. A link is a place plus
// one, so that zero ends the chain.
typedef struct {
    const uint8_t *bytes;
    size_t size, position;
    size_t newest[1 << HASH_BITS], older[WINDOW];
} Matcher;

typedef struct {
    uint32_t length, distance;
} Match;

static size_t *chain_of(Matcher *matcher)
{
    const uint8_t *b = matcher->bytes + matcher->position;
    const uint32_t word = b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
    return &matcher->newest[word * 0x9E3779B1U >> (32 - HASH_BITS)];
}

static void advance(Matcher *matcher, uint32_t count)
{
    for (; count; count--, matcher->position++) {
        if (matcher->size - matcher->position < MIN_MATCH) continue;
        size_t *chain = chain_of(matcher);
        matcher->older[matcher->position % WINDOW] = *chain;
        *chain = matcher->position + 1;
    }
}

static Match longest_match(Matcher *matcher, uint32_t tries)
{
    Match best = {0};
    const size_t left = matcher->size - matcher->position;
    if (left < MIN_MATCH) return best;
    const uint32_t limit = left < MAX_MATCH ? (uint32_t)left : MAX_MATCH;
    const uint8_t *here = matcher->bytes + matcher->position;
    size_t link = *chain_of(matcher);
    for (; link && tries && best.length < limit; tries--) {
        const size_t distance = matcher->position - (link - 1);
        if (distance > WINDOW) break;
        const uint8_t *there = here - distance;
        link = matcher->older[(link - 1) % WINDOW];
        if (there[best.length] != here[best.length]) continue; // it cannot be longer
        uint32_t length = 0;
        while (length < limit && there[length] == here[length]) length++;
        if (length > best.length) best = (Match){length, (uint32_t)distance};
    }
    return best;
}

static void fill_block(Block *block, Matcher *matcher)
{
    memset(block, 0, sizeof *block);
    // Long matches pay for a deep search, and noise gets a shallow one, so the time per byte is
    // about the same for any picture. The credit follows the length of recent tokens.
    uint32_t credit = MAX_TRIES;
    while (matcher->position < matcher->size && block->count < BLOCK_TOKENS - 1) {
        const uint32_t tries = MIN_TRIES + credit / 2;
        const Match match = longest_match(matcher, tries < MAX_TRIES ? tries : MAX_TRIES);
        const uint32_t length = match.length >= MIN_MATCH ? match.length : 1;
        if (length > 1) add_match(block, length, match.distance);
        else add_literal(block, matcher->bytes[matcher->position]);
        advance(matcher, length);
        credit = credit * 7 / 8 + length;
    }
    add_literal(block, END_OF_BLOCK);
}

// ---- The stream ---------------------------------------------------------------------------------

static uint32_t adler32(const uint8_t *bytes, size_t size)
{
    enum { MODULUS = 65521, RUN = 4096 }; // a run is too short for the sums to overflow
    uint32_t low = 1, high = 0;
    for (size_t start = 0; start < size; start += RUN) {
        const size_t end = size - start < RUN ? size : start + RUN;
        for (size_t i = start; i < end; i++) high += low += bytes[i];
        low %= MODULUS;
        high %= MODULUS;
    }
    return high << 16 | low;
}

uint8_t *deflate_compress(const uint8_t *bytes, size_t size, size_t *stream_size)
{
    // No block is longer than with the fixed codes: 9 bits a byte, and 10 bits a block. The rest
    // is room for one trial header, and for the stream's own six bytes.
    uint8_t *stream = size <= SIZE_MAX / 2 ? malloc(size + size / 7 + 1024) : NULL;
    Matcher *matcher = calloc(1, sizeof *matcher);
    Block *block = malloc(sizeof *block);
    if (stream && matcher && block) {
        matcher->bytes = bytes;
        matcher->size = size;
        BitWriter out = {.next = stream};
        put_bits(&out, 0x78, 8); // deflate, with a 32 KiB window
        put_bits(&out, 0x5E, 8); // makes the pair a multiple of 31
        do {
            fill_block(block, matcher);
            put_block(&out, block, matcher->position == size);
        } while (matcher->position < size);
        put_bits(&out, 0, (8 - out.pending_count) % 8);
        const uint32_t checksum = adler32(bytes, size);
        for (int shift = 24; shift >= 0; shift -= 8) put_bits(&out, checksum >> shift & 0xFF, 8);
        *stream_size = (size_t)(out.next - stream);
    } else {
        free(stream);
        stream = NULL;
    }
    free(block);
    free(matcher);
    return stream;
}
