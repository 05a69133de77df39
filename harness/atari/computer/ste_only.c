#include "harness/atari/computer/ste_only.h"

#include "harness/atari/computer/freeze.h"

enum {
    COOKIE_MACHINE = 0x5F4D4348, /* _MCH */
    COOKIE_VIDEO = 0x5F56444F,   /* _VDO */
    /* DMA sound, Microwire and the blitter; and the joypads. */
    STE_SOUND = 0xFF8900,
    STE_JOYPADS = 0xFF9200,
    STE_JOYPADS_END = 0xFF9240,
};

typedef struct {
    bool wrote_base_low, asks;
} question_t;

/* Start-up code looks through the cookie jar for other things, so reading it is no question. */
static void note_comparison(void *context, uint32_t a, uint32_t b, int size)
{
    (void)size;
    ((question_t *)context)->asks |= a == b && (a == COOKIE_MACHINE || a == COOKIE_VIDEO);
}

/* Only an STe keeps what is written to the low byte of the screen's address. */
static void note_probe(void *context, uint32_t address, bool writes)
{
    question_t *question = context;
    question->asks |= address == TWINBEAM_BASE_LOW && !writes && question->wrote_base_low;
    question->wrote_base_low = address == TWINBEAM_BASE_LOW && writes;
}

static bool is_ste_hardware(uint32_t address)
{
    return (address >= STE_SOUND && address < BLITTER_END) ||
           (address >= STE_JOYPADS && address < STE_JOYPADS_END);
}

bool st_lacks_ste_hardware(const computer_machine_t *stf)
{
    const st_outcome_t *outcome = &stf->st->outcome;
    return !stf->st->setup.is_ste && !stf->history.has_picture && outcome->kind == ST_CRASHED &&
           outcome->code == M68K_BUS_ERROR && is_ste_hardware(outcome->address);
}

/* Gives the frame of its first picture, or 0. */
static int start_ste(computer_machine_t *ste, question_t *question)
{
    int shown_at = 0;
    computer_machine_restart(ste);
    computer_machine_watch(
        ste, &(st_hooks_t){.context = question, .compare = note_comparison, .device = note_probe});
    while (ste->history.frames < START_FRAMES) {
        computer_machine_run(ste, 0, NULL);
        shown_at = !ste->history.has_picture ? 0 : shown_at ? shown_at : ste->history.frames;
    }
    computer_machine_watch(ste, NULL);
    return shown_at;
}

/* An STf may take longer. A bus error that the program survives was a probe. */
static void start_stf(computer_machine_t *stf, int frames, question_t *question)
{
    computer_machine_restart(stf);
    while (stf->history.frames < frames && !stf->history.stopped_at &&
           !(stf->history.has_picture && stf->history.programs > 0)) {
        const uint32_t earlier_error = stf->st->evidence.bus_error;
        computer_machine_run(stf, 0, NULL);
        const uint32_t error = stf->st->evidence.bus_error;
        question->asks |= is_ste_hardware(earlier_error) ||
                          (is_ste_hardware(error) && stf->st->outcome.kind != ST_CRASHED);
    }
}

static void append_last_words(const computer_t *st, char text[ST_OUTCOME_SIZE])
{
    const char *words = st->tos.console.transcript + strspn(st->tos.console.transcript, "\n ");
    if (*words)
        text_append(text, ST_OUTCOME_SIZE, ", after printing \"%.*s\"",
                    (int)MIN(strcspn(words, "\n"), 40), words);
    text_make_safe(text);
}

st_fitness_t st_find_fitness(computer_machine_t *ste, computer_machine_t *stf)
{
    question_t question = {0};
    const int shown_at = start_ste(ste, &question);
    start_stf(stf, START_FRAMES + 2 * shown_at, &question);
    st_fitness_t fitness = {.asks = question.asks};
    const int stopped_at = stf->history.stopped_at;
    if (stf->history.has_picture)
        return fitness;
    if (stopped_at) {
        const st_outcome_kind_t kind = stf->st->outcome.kind;
        fitness.is_ste_only = kind == ST_EXITED || kind == ST_RESET
                                  ? shown_at || !ste->history.stopped_at
                                  : st_lacks_ste_hardware(stf) && !question.asks;
        st_describe_outcome(stf->software, stf->st, fitness.on_stf);
    } else if (shown_at) {
        const loop_kind_t loop = freeze_examine(stf).kind;
        const bool hangs = loop == LOOP_FROZEN || loop == LOOP_HALTS;
        fitness.is_ste_only = !(hangs && question.asks);
        text_format(fitness.on_stf, sizeof fitness.on_stf, "it %s no picture",
                    hangs ? "hangs with" : "shows");
    }
    append_last_words(stf->st, fitness.on_stf);
    return fitness;
}
