#include "harness/atari/computer/password.h"

#include "harness/atari/computer/controls.h"
#include "harness/base/memory.h"

enum {
    TAP_FRAMES = 4,
    ANSWER_FRAMES = 8,
    LEAST_LETTERS = 3,
    LONGEST_FIELD = 10,
    MOST_SITES = 8, /* that are followed */
    MOST_COMPARISONS = 1024,
    SLOTS = 4 * MOST_COMPARISONS,
    /* Each probe was compared in its own run, and not in the other's as a counter would be. */
    SEEN_ONLY_WHEN_TYPED = 1 << 0 | 1 << 3,
};

typedef enum { AS_SCAN_CODE, AS_SMALL_LETTER, AS_CAPITAL, ENCODINGS } key_encoding_t;

/* As scan codes. The filler makes up a field's length. */
typedef struct {
    uint8_t probes[2], filler;
} alphabet_t;

typedef struct {
    uint32_t pc;
    uint8_t encoding, wanted;
    uint8_t seen; /* bit 2 * run + probe */
} key_comparison_t;

typedef struct {
    computer_machine_t *machine;
    snapshot_t start;
    const alphabet_t *alphabet;
    int field_length, run;
    uint8_t meanings[256]; /* of a byte: 0, or 1 + 2 * its encoding + the probe */
    int count;
    key_comparison_t comparisons[MOST_COMPARISONS]; /* in order of their first making */
    uint16_t slots[SLOTS];                          /* 1 + an index of those */
} key_prober_t;

static uint8_t encode(unsigned scan_code, key_encoding_t encoding)
{
    return encoding == AS_SCAN_CODE
               ? (uint8_t)scan_code
               : tos_key_table_byte(scan_code + (encoding == AS_CAPITAL ? TOS_CAPITALS_TABLE : 0));
}

/* 0 unless it is a key that prints something. */
static controls_t key_of(const key_comparison_t *comparison)
{
    for (unsigned code = 1; code <= ST_SPACE_BAR; code++)
        if (encode(code, comparison->encoding) == comparison->wanted &&
            encode(code, AS_SMALL_LETTER) >= ' ')
            return code == ST_SPACE_BAR ? CONTROL_FIRE_2 : st_key(code);
    return 0;
}

static void note_bytes(key_prober_t *prober, uint8_t typed, uint8_t wanted)
{
    if (!prober->meanings[typed])
        return;
    const int meaning = prober->meanings[typed] - 1;
    const key_comparison_t made = {prober->machine->st->cpu.instruction, (uint8_t)(meaning / 2),
                                   wanted, 0};
    for (uint32_t slot = (made.pc * 256 + wanted) * 0x9E3779B1U >> 16;; slot++) {
        uint16_t *index = &prober->slots[slot % SLOTS];
        if (!*index && prober->count == MOST_COMPARISONS)
            return;
        if (!*index) {
            prober->comparisons[prober->count++] = made;
            *index = (uint16_t)prober->count;
        }
        key_comparison_t *kept = &prober->comparisons[*index - 1];
        if (kept->pc == made.pc && kept->encoding == made.encoding && kept->wanted == wanted) {
            kept->seen |= (uint8_t)(1 << (2 * prober->run + meaning % 2));
            return;
        }
    }
}

static void note_comparison(void *context, uint32_t a, uint32_t b, int size)
{
    for (int shift = 0; shift < 8 * size; shift += 8) {
        note_bytes(context, (uint8_t)(a >> shift), (uint8_t)(b >> shift));
        note_bytes(context, (uint8_t)(b >> shift), (uint8_t)(a >> shift));
    }
}

st_script_t password_script(const password_t *password, bool presses_return)
{
    st_script_t script = {0};
    for (int i = 0; i < password->length + presses_return; i++) {
        script_hold(&script, i < password->length ? password->keys[i] : st_key(ST_RETURN_KEY),
                    TAP_FRAMES);
        script_hold(&script, 0, TAP_FRAMES);
    }
    script_hold(&script, 0, ANSWER_FRAMES);
    return script;
}

/* Leaves the comparisons of the letter after these. */
static void probe(key_prober_t *prober, const password_t *known)
{
    prober->count = 0;
    memset(prober->slots, 0, sizeof prober->slots);
    for (prober->run = 0; prober->run < 2; prober->run++) {
        password_t typed = *known;
        typed.keys[typed.length++] = st_key(prober->alphabet->probes[prober->run]);
        while (typed.length < prober->field_length)
            typed.keys[typed.length++] = st_key(prober->alphabet->filler);
        const st_script_t script = password_script(&typed, true);
        script_run(&script, prober->machine, NULL);
        computer_machine_restore(prober->machine, &prober->start);
    }
    int kept = 0;
    for (int i = 0; i < prober->count; i++)
        if (prober->comparisons[i].seen == SEEN_ONLY_WHEN_TYPED && key_of(&prober->comparisons[i]))
            prober->comparisons[kept++] = prober->comparisons[i];
    prober->count = kept;
}

typedef struct {
    int count;
    key_comparison_t items[MOST_SITES];
} key_sites_t;

static bool has_site(const key_sites_t *sites, uint32_t pc)
{
    bool has = false;
    for (int i = 0; i < sites->count; i++)
        has |= sites->items[i].pc == pc;
    return has;
}

/* A loop compares each letter at one place, and plain code at a place that no first letter reaches.
   A place that wants one letter over and over only checks a range, or looks for one key. */
static password_t follow(key_prober_t *prober, key_comparison_t last,
                         const key_sites_t *first_sites)
{
    password_t word = {0};
    for (int repeats = 0; last.pc && word.length < PASSWORD_LETTERS;) {
        word.keys[word.length++] = key_of(&last);
        if (word.length < PASSWORD_LETTERS)
            probe(prober, &word);
        key_comparison_t next = {0};
        for (int i = prober->count - 1; i >= 0; i--) {
            const key_comparison_t *it = &prober->comparisons[i];
            if (it->encoding == last.encoding &&
                (it->pc == last.pc || (next.pc != last.pc && !has_site(first_sites, it->pc))))
                next = *it;
        }
        repeats = next.pc == last.pc && next.wanted == last.wanted ? repeats + 1 : 0;
        if (repeats == 2)
            return (password_t){0};
        last = next;
    }
    return word;
}

static password_t find_in_alphabet(key_prober_t *prober, int longest_field)
{
    memset(prober->meanings, 0, sizeof prober->meanings);
    for (int i = 2 * ENCODINGS - 1; i >= 0; i--)
        prober->meanings[encode(prober->alphabet->probes[i % 2], i / 2)] = (uint8_t)(i + 1);
    key_sites_t sites = {0};
    for (prober->field_length = 1; prober->field_length <= longest_field; prober->field_length++) {
        const int followed = sites.count;
        probe(prober, &(password_t){0});
        for (int i = 0; i < prober->count && sites.count < MOST_SITES; i++)
            if (!has_site(&sites, prober->comparisons[i].pc))
                sites.items[sites.count++] = prober->comparisons[i];
        for (int i = followed; i < sites.count; i++) {
            const password_t word = follow(prober, sites.items[i], &sites);
            if (word.length >= LEAST_LETTERS)
                return word;
        }
    }
    return (password_t){0};
}

password_t password_find(computer_machine_t *machine, bool echoes)
{
    /* Q, Z and X; 7, 4 and 0. */
    static const alphabet_t alphabets[] = {{{0x10, 0x2C}, 0x2D}, {{0x08, 0x05}, 0x0B}};
    key_prober_t *prober = allocate(1, sizeof *prober);
    prober->machine = machine;
    prober->start = computer_machine_save(machine);
    computer_machine_watch(machine, &(st_hooks_t){.context = prober, .compare = note_comparison});
    password_t word = {0};
    for (size_t i = 0; i < COUNT_OF(alphabets) && !word.length; i++) {
        prober->alphabet = &alphabets[i];
        word = find_in_alphabet(prober, echoes ? LONGEST_FIELD : 1);
    }
    computer_machine_watch(machine, NULL);
    computer_machine_discard(&prober->start);
    free(prober);
    return word;
}
