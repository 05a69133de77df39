#include "harness/sega/console/fingerprint.h"

#include <string.h>

#include "harness/base/memory.h"
#include "models/common/util.h"

/* A token is six bits for the opcode and six for a byte operand. The last few opcode values are
   kept for the instructions that end a routine. */
enum { DIGIT_BITS = 6, DIGITS = 1 << DIGIT_BITS, FIRST_ENDING = DIGITS - 4 };
enum { NOP = 0x00, PADDING = 0xFF, LONGEST_INSTRUCTION = 4 };
enum { BEFORE, AFTER };

/* An alignment's score. Gaps cost enough that unrelated code does not add up. */
enum { SAME = 4, SAME_OPCODE = 3, GAP = 2, IN_ROUTINE = 16, LEAST_SCORE = 28 };
/* How many instructions a fix may delete on each side of the anchor. */
enum { MOST_DELETED = 6 };
/* Alignment runs only near a place where three opcodes in a row agree. */
enum { CHUNK = 256, TRIGRAMS = 1 << 3 * DIGIT_BITS };

static const char digits[DIGITS + 1] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

struct code_index {
    uint32_t size;
    struct {
        uint16_t token;
        bool is_code;     /* neither a NOP nor padding */
        uint32_t next;    /* the next instruction that is no NOP; or `size` */
        uint32_t trigram; /* of this opcode and the next two */
    } at[];
};

z80_instruction_t rom_instruction(const cartridge_t *cartridge, uint32_t offset)
{
    return z80_decode(cartridge->rom + offset, cartridge->size - offset);
}

static uint16_t token_of(z80_instruction_t instruction)
{
    uint32_t mixed = (instruction.opcode + 1) * 0x9E3779B1U >> 16;
    uint32_t opcode = instruction.ends_flow ? FIRST_ENDING + mixed % 4 : mixed % FIRST_ENDING;
    uint32_t operand = instruction.operand_kind == Z80_OPERAND_BYTE ? instruction.operand : 0;
    return (uint16_t)(opcode << DIGIT_BITS | operand % (DIGITS - 3));
}

static bool is_ending(uint16_t token)
{
    return token >> DIGIT_BITS >= FIRST_ENDING;
}

/* The offsets of the instructions that lead up to one, the nearest last. Decoding from further back
   soon falls into step. */
static int instructions_before(const cartridge_t *cartridge, uint32_t offset, uint32_t reach,
                               uint32_t *offsets)
{
    for (uint32_t start = offset - MIN(offset, reach); start < offset; start++) {
        int count = 0;
        uint32_t at = start;
        for (; at < offset; at += (uint32_t)rom_instruction(cartridge, at).length)
            offsets[count++] = at;
        if (at == offset)
            return count;
    }
    return 0;
}

/* Gives whether the side goes on. */
static bool extend_side(fingerprint_t *print, int side, const cartridge_t *cartridge, uint32_t at)
{
    if (cartridge->rom[at] == PADDING || print->lengths[side] == FINGERPRINT_SIDE)
        return false;
    if (cartridge->rom[at] != NOP)
        print->sides[side][print->lengths[side]++] = token_of(rom_instruction(cartridge, at));
    return true;
}

fingerprint_t fingerprint_take(const cartridge_t *cartridge, uint32_t offset)
{
    enum { REACH = 2 * FINGERPRINT_SIDE * LONGEST_INSTRUCTION };
    fingerprint_t print = {.anchor = token_of(rom_instruction(cartridge, offset))};
    uint32_t earlier[REACH];
    int count = instructions_before(cartridge, offset, REACH, earlier);
    while (count > 0 && extend_side(&print, BEFORE, cartridge, earlier[--count]))
        continue;
    uint32_t at = offset;
    do
        at += (uint32_t)rom_instruction(cartridge, at).length;
    while (at < MIN(cartridge->size, offset + REACH) && extend_side(&print, AFTER, cartridge, at));
    return print;
}

static char *put_token(char *text, uint16_t token)
{
    *text++ = digits[token >> DIGIT_BITS];
    *text++ = digits[token % DIGITS];
    return text;
}

fingerprint_text_t fingerprint_text(const fingerprint_t *print)
{
    fingerprint_text_t made = {0};
    char *end = made.text;
    for (int i = print->lengths[BEFORE]; i-- > 0;)
        end = put_token(end, print->sides[BEFORE][i]);
    *end++ = '.';
    end = put_token(end, print->anchor);
    *end++ = '.';
    for (int i = 0; i < print->lengths[AFTER]; i++)
        end = put_token(end, print->sides[AFTER][i]);
    return made;
}

static uint16_t read_token(const char *text)
{
    return (uint16_t)((strchr(digits, text[0]) - digits) << DIGIT_BITS |
                      (strchr(digits, text[1]) - digits));
}

bool fingerprint_parse(const char *text, fingerprint_t *print)
{
    const size_t before = strspn(text, digits);
    const char *anchor = text + before + 1;
    if (text[before] != '.' || strspn(anchor, digits) != 2 || anchor[2] != '.')
        return false;
    const size_t after = strspn(anchor + 3, digits);
    if (anchor[3 + after] || before % 2 || after % 2 || MAX(before, after) / 2 > FINGERPRINT_SIDE)
        return false;
    *print = (fingerprint_t){read_token(anchor), .lengths = {(int)before / 2, (int)after / 2}};
    for (int i = 0; i < print->lengths[BEFORE]; i++)
        print->sides[BEFORE][i] = read_token(text + before - 2 * (i + 1));
    for (int i = 0; i < print->lengths[AFTER]; i++)
        print->sides[AFTER][i] = read_token(anchor + 3 + 2 * i);
    return true;
}

code_index_t *code_index_new(const cartridge_t *cartridge)
{
    const uint32_t size = cartridge->size;
    code_index_t *index = allocate(1, sizeof *index + (size + 1) * sizeof index->at[0]);
    index->size = size;
    for (uint32_t at = size; at-- > 0;) {
        z80_instruction_t instruction = rom_instruction(cartridge, at);
        uint32_t next = MIN(at + (uint32_t)instruction.length, size);
        if (next < size && cartridge->rom[next] == NOP)
            next = index->at[next].next;
        index->at[at].token = token_of(instruction);
        index->at[at].is_code = cartridge->rom[at] != NOP && cartridge->rom[at] != PADDING;
        index->at[at].next = next;
        index->at[at].trigram = (uint32_t)(index->at[at].token >> DIGIT_BITS) << 2 * DIGIT_BITS |
                                index->at[next].trigram >> DIGIT_BITS;
    }
    return index;
}

static int likeness(uint16_t a, uint16_t b)
{
    return a == b ? SAME : a >> DIGIT_BITS == b >> DIGIT_BITS ? SAME_OPCODE : -2 * GAP;
}

/* scores[side][i]: the best alignment of that side, from its token i outwards, against the code
   that ends (BEFORE) or begins (AFTER) at one offset. */
typedef struct {
    int8_t scores[2][FINGERPRINT_SIDE + 1];
} alignment_t;

static void raise_to(int8_t *score, int least)
{
    *score = (int8_t)MAX(*score, least);
}

static void align(const code_index_t *index, const fingerprint_t *print, rom_range_t range,
                  alignment_t *table)
{
    for (uint32_t at = range.first; at < range.end; at++) {
        int8_t *here = table[at - range.first].scores[BEFORE];
        int8_t *next = table[MIN(index->at[at].next, range.end) - range.first].scores[BEFORE];
        for (int i = print->lengths[BEFORE]; i-- > 0;) {
            raise_to(&here[i], here[i + 1] - GAP);
            raise_to(&next[i], here[i] - GAP);
            raise_to(&next[i],
                     here[i + 1] + likeness(print->sides[BEFORE][i], index->at[at].token));
        }
    }
    for (uint32_t at = range.end; at-- > range.first;) {
        int8_t *here = table[at - range.first].scores[AFTER];
        const int8_t *next = table[MIN(index->at[at].next, range.end) - range.first].scores[AFTER];
        for (int i = print->lengths[AFTER]; i-- > 0;) {
            raise_to(&here[i], MAX(here[i + 1], next[i]) - GAP);
            raise_to(&here[i], next[i + 1] + likeness(print->sides[AFTER][i], index->at[at].token));
        }
    }
}

/* The instructions on one side that belong to the anchor's own routine. The others lie beside it
   only until the linker's order changes. */
static int own_length(const fingerprint_t *print, int side)
{
    if (side == AFTER && is_ending(print->anchor))
        return 0;
    for (int i = 0; i < print->lengths[side]; i++)
        if (is_ending(print->sides[side][i]))
            return i + (side == AFTER);
    return print->lengths[side];
}

/* Whether the side is still there, but for a few instructions next to the anchor. */
static bool side_remains(const fingerprint_t *print, const alignment_t *alignment, int side)
{
    const int own = own_length(print, side);
    for (int deleted = 0; deleted <= MOST_DELETED && deleted < own + (side == BEFORE); deleted++)
        if (5 * alignment->scores[side][deleted] >= 3 * SAME * MIN(own - deleted, MOST_DELETED))
            return true;
    return own == 0;
}

typedef struct {
    location_t location;
    int score;
} candidate_t;

static void search_range(const code_index_t *index, const fingerprint_t *print, rom_range_t range,
                         rom_range_t likely, candidate_t *best)
{
    alignment_t *table = allocate(range.end - range.first + 1, sizeof *table);
    align(index, print, range, table);
    for (uint32_t at = range.first; at < range.end; at++) {
        if (!index->at[at].is_code)
            continue;
        const alignment_t *here = &table[at - range.first];
        const alignment_t *next = &table[MIN(index->at[at].next, range.end) - range.first];
        int before = here->scores[BEFORE][0] + (at >= likely.first && at < likely.end) * IN_ROUTINE;
        int anchor = likeness(print->anchor, index->at[at].token);
        int intact = before + anchor + next->scores[AFTER][0];
        int gap = before - GAP + here->scores[AFTER][0];
        if (anchor > 0 && intact > best->score)
            *best = (candidate_t){{LOCATED_INTACT, at}, intact};
        bool remains = gap >= best->score && side_remains(print, here, BEFORE) &&
                       side_remains(print, here, AFTER);
        if (gap > best->score || (remains && best->location.how == LOCATED_NOWHERE))
            *best = (candidate_t){{remains ? LOCATED_GAP : LOCATED_NOWHERE, at}, gap};
    }
    free(table);
}

/* By chunk: whether it holds three opcodes in a row that the fingerprint does. */
static bool *seeded_chunks(const code_index_t *index, const fingerprint_t *print)
{
    uint8_t *wanted = allocate(TRIGRAMS / 8, 1);
    uint32_t trigram = 0;
    for (int i = -print->lengths[BEFORE]; i <= print->lengths[AFTER]; i++) {
        uint16_t token = i < 0   ? print->sides[BEFORE][-i - 1]
                         : i > 0 ? print->sides[AFTER][i - 1]
                                 : print->anchor;
        trigram = (trigram << DIGIT_BITS | token >> DIGIT_BITS) % TRIGRAMS;
        wanted[trigram / 8] |= (uint8_t)(1 << trigram % 8);
    }
    bool *chunks = allocate(index->size / CHUNK + 2, sizeof *chunks);
    for (uint32_t at = 0; at < index->size; at++)
        chunks[at / CHUNK] |= index->at[at].is_code &&
                              wanted[index->at[at].trigram / 8] >> index->at[at].trigram % 8 & 1;
    free(wanted);
    return chunks;
}

location_t fingerprint_locate(const code_index_t *index, const fingerprint_t *print,
                              rom_range_t likely)
{
    const int own = own_length(print, BEFORE) + 1 + own_length(print, AFTER);
    const int whole = print->lengths[BEFORE] + 1 + print->lengths[AFTER];
    candidate_t best = {.score = MAX(MIN(LEAST_SCORE, 3 * whole), 2 * own) - 1};
    bool *chunks = seeded_chunks(index, print);
    for (uint32_t chunk = 0; chunk * CHUNK < index->size; chunk++) {
        if (!chunks[chunk])
            continue;
        rom_range_t range = {.first = (MAX(chunk, 1) - 1) * CHUNK};
        while (chunks[chunk])
            chunk++;
        range.end = MIN((chunk + 1) * CHUNK, index->size);
        search_range(index, print, range, likely, &best);
    }
    free(chunks);
    return best.location;
}

/* Whether a word could be an address in the range, in whichever slot its bank is. */
static bool points_into(unsigned word, rom_range_t range)
{
    return word < CARTRIDGE_WINDOW &&
           (word - range.first) % CARTRIDGE_BANK_SIZE < range.end - range.first &&
           (word >= CARTRIDGE_BANK_SIZE) == (range.first >= CARTRIDGE_BANK_SIZE);
}

enum { MAX_LEAD_INS = 16, SAME_ROUTINE = 256 };

/* The runs of code that lead to an instruction, by falling through or by short jumps. */
typedef struct {
    rom_range_t items[MAX_LEAD_INS];
    size_t count;
} lead_ins_t;

static bool lead_ins_hold(const lead_ins_t *seen, uint32_t offset)
{
    for (size_t i = 0; i < seen->count; i++)
        if (offset >= seen->items[i].first && offset < seen->items[i].end)
            return true;
    return false;
}

/* An operand's bytes can read as a relative jump, as those of `ld hl,$C010` do. */
static bool is_in_step(const cartridge_t *cartridge, uint32_t offset)
{
    enum { REACH = 32, FEWEST_BEFORE = 3 };
    uint32_t earlier[REACH];
    return instructions_before(cartridge, offset, REACH, earlier) >= FEWEST_BEFORE;
}

static bool is_dead(const cartridge_t *cartridge, uint32_t offset, lead_ins_t *seen)
{
    enum { REACH = 128, LAST_VECTOR = 0x66 };
    uint32_t earlier[REACH];
    int count = instructions_before(cartridge, offset, REACH, earlier);
    rom_range_t lead_in = {offset, offset + 1};
    while (count > 0 && !rom_instruction(cartridge, earlier[count - 1]).ends_flow)
        lead_in.first = earlier[--count];
    if (count == 0 || lead_in.first <= LAST_VECTOR || seen->count == MAX_LEAD_INS)
        return false;
    seen->items[seen->count++] = lead_in;
    /* Data may point to where the code begins; an instruction may jump into the middle of it. */
    const rom_range_t entry = {lead_in.first, lead_in.first + 1};
    uint32_t operand_at = UINT32_MAX; /* of the last jump from dead code */
    for (uint32_t at = 0; at + 1 < cartridge->size; at++) {
        if (at >= lead_in.first && at < lead_in.end)
            continue;
        if (at != operand_at &&
            points_into(cartridge->rom[at] | (unsigned)cartridge->rom[at + 1] << 8, entry))
            return false;
        const z80_instruction_t jump = rom_instruction(cartridge, at);
        const uint32_t relative = at + (uint32_t)(jump.length + jump.operand);
        if (!(jump.operand_kind == Z80_OPERAND_WORD && points_into(jump.operand, lead_in)) &&
            !(jump.operand_kind == Z80_OPERAND_RELATIVE && relative >= lead_in.first &&
              relative < lead_in.end && is_in_step(cartridge, at)))
            continue;
        /* A routine that is no longer called still jumps about within itself. */
        if (!jump.branches || abs((int)at - (int)offset) > SAME_ROUTINE ||
            !(lead_ins_hold(seen, at) || is_dead(cartridge, at, seen)))
            return false;
        operand_at = jump.operand_kind == Z80_OPERAND_WORD ? at + 1 : UINT32_MAX;
    }
    return true;
}

bool code_is_dead(const cartridge_t *cartridge, uint32_t offset)
{
    return is_dead(cartridge, offset, &(lead_ins_t){0});
}

void rom_sketch(const cartridge_t *cartridge, sketch_t *sketch)
{
    enum { PIECE_BITS = 4 * 2 * DIGIT_BITS };
    uint64_t piece = 0;
    for (uint32_t at = 0; at < cartridge->size;) {
        z80_instruction_t instruction = rom_instruction(cartridge, at);
        if (cartridge->rom[at] != NOP && cartridge->rom[at] != PADDING) {
            piece = (piece << 2 * DIGIT_BITS | token_of(instruction)) % ((uint64_t)1 << PIECE_BITS);
            sketch_add(sketch, piece);
        }
        at += (uint32_t)instruction.length;
    }
}
