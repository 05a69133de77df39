/* What one play shows of a program on our ST: its bugs, or why it shows nothing. */
#include <stdarg.h>

#include "harness/atari/computer/st_run.h"
#include "harness/game/base_build.h"

/* A program that stops so soon after it has missed a file may only lack that file. */
enum { MISSED_FILE_FRAMES = 2 * ST_FRAMES_A_SECOND };
/* Reading TOS's RAM for less may be saving it, or a stray pointer. */
enum { LEAST_PRIVATE_FRAMES = ST_FRAMES_A_SECOND / 2 };
/* In one play. Each takes long to prove, and other plays begin with other ghosts. */
enum { MOST_GHOSTS = 3 };

typedef struct {
    st_target_t *atari;
    verdicts_t *verdicts;
    const verdict_t *wanted;
    bool has_doubt;
} st_judge_t;

static void doubt(st_judge_t *judge, const char *format, ...) PRINTF_LIKE(2);
static void doubt(st_judge_t *judge, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!judge->has_doubt)
        vsnprintf(judge->atari->doubt, sizeof judge->atari->doubt, format, arguments);
    va_end(arguments);
    text_make_safe(judge->atari->doubt);
    judge->has_doubt = true;
}

static verdict_t bug(const char *cause, const char *symptom, int frame, const char *site)
{
    verdict_t verdict = verdict_make(SEVERITY_BUG, symptom, MAX(frame, 1), -1);
    verdict_add_cause(&verdict, cause);
    text_format(verdict.site, sizeof verdict.site, "%s", site);
    return verdict;
}

static void add(st_judge_t *judge, verdict_t verdict)
{
    verdicts_add(judge->verdicts, &verdict);
}

static void judge_scenery(st_judge_t *judge, const st_run_t *run)
{
    ghost_t ghost = {0};
    for (int i = 0; i < MOST_GHOSTS && st_run_next_ghost(run, ghost.frame, &ghost); i++) {
        verdict_t verdict =
            bug(CAUSE_FOLD, "picture", ghost.frame, st_site_of_ghost(run->machine, &ghost).name);
        verdict.line = ghost.area.y;
        add(judge, verdict);
        if (judge->wanted && verdict_is_same_fault(&verdict, judge->wanted))
            return;
    }
}

static bool missed_a_file(const st_run_t *run, int frame)
{
    return run->history.file_missed_at && frame - run->history.file_missed_at <= MISSED_FILE_FRAMES;
}

/* Whether a crash or a freeze may be our own ST's fault, or that of the user's folder. */
static bool doubt_stop(st_judge_t *judge, const st_run_t *run, int frame, const char *verb)
{
    if (missed_a_file(run, frame))
        doubt(judge, DOUBT_NEEDS "%s, or so it seems: it %s after it does not find that file",
              run->history.missed_file + 1, verb);
    else if (run->evidence.rom_address)
        doubt(judge,
              DOUBT_NEEDS "a real TOS, or so it seems: it reads TOS's code at $%06X, and "
                          "later %s; give --tos",
              run->evidence.rom_address, verb);
    else if (run->history.private_frames >= LEAST_PRIVATE_FRAMES)
        doubt(judge,
              DOUBT_NEEDS "a real TOS, or so it seems: it keeps reading TOS's private RAM at "
                          "$%04X, and later %s; give --tos",
              run->history.private_address, verb);
    else
        return false;
    return true;
}

static const char *crash_name(const st_outcome_t *outcome)
{
    return outcome->code == M68K_BUS_ERROR       ? "bus-error"
           : outcome->code == M68K_ADDRESS_ERROR ? "address-error"
           : outcome->code == M68K_ILLEGAL       ? "illegal-instruction"
           : outcome->code == M68K_PRIVILEGE     ? "privilege-violation"
                                                 : "exception";
}

/* `ste` is the same play's run on the STe, if this one is on the STf. */
static void judge_ending(st_judge_t *judge, const st_run_t *run, const st_run_t *ste)
{
    const st_history_t *history = &run->history;
    const bool must_start = !ste || judge->atari->fitness.asks || judge->atari->needs_both;
    const bool halts_alone = ste && st_run_halts_unseen(run) && !st_run_halts_unseen(ste);
    if (run->outcome.kind == ST_LACKING) {
        doubt(judge, DOUBT_NEEDS "%s, which twinbeam's own ST lacks; give --tos to use Hatari",
              run->outcome.lack);
    } else if (st_run_has_crashed(run)) {
        if ((!must_start && st_lacks_ste_hardware(run->machine)) ||
            doubt_stop(judge, run, history->stopped_at, "crashes"))
            return;
        verdict_t verdict =
            bug(CAUSE_ST_CRASH, "crash", history->stopped_at, st_site_of_stop(run).name);
        text_append(verdict.id, sizeof verdict.id, "-%s", crash_name(&run->outcome));
        add(judge, verdict);
    } else if ((run->loop.kind == LOOP_FROZEN || halts_alone) &&
               (must_start || history->has_picture) &&
               !doubt_stop(judge, run, history->last_motion, "hangs")) {
        add(judge,
            bug(CAUSE_ST_FREEZE, "hang", history->last_motion + 1, st_site_of_stop(run).name));
    }
}

static bool looks_for(const st_judge_t *judge, const char *cause)
{
    return !judge->wanted || verdict_has_cause(judge->wanted, cause);
}

static void judge_run(st_judge_t *judge, const st_run_t *run, const st_run_t *ste)
{
    judge_ending(judge, run, ste);
    if (looks_for(judge, CAUSE_FOLD))
        judge_scenery(judge, run);
    if (judge->atari->clean_ram || !looks_for(judge, CAUSE_ST_JUNK))
        return;
    const difference_t junk = st_run_with_junk(run);
    if (junk.severity == SEVERITY_BUG) {
        verdict_t verdict = bug(CAUSE_ST_JUNK, junk.symptom, junk.frame, "");
        text_append(verdict.id, sizeof verdict.id, "-%s", junk.symptom);
        add(judge, verdict);
    }
}

static void doubt_progress(st_judge_t *judge, const st_run_t *run)
{
    st_target_t *atari = judge->atari;
    if (st_opening(atari)->gets_past)
        return;
    player_t player = st_run_player(run);
    player_seek(&player, run->history.frames);
    const screen_kind_t screen = st_tryout(atari)->kind;
    if (screen == SCREEN_PLAY)
        return;
    if (missed_a_file(run, run->history.last_motion))
        doubt(judge, "it gets no further after it does not find %s; put that beside it",
              run->history.missed_file + 1);
    else if (run->history.stopped_at)
        doubt(judge, "it quits before it shows a game; twinbeam run says what it prints");
    else if (screen != SCREEN_UNSTEERED)
        doubt(judge, "it never gets past what seems to be a menu; look at survey.png, and show it "
                     "the way with twinbeam play and --from");
    else
        doubt(judge, "it never gets past a loader or a screen that waits; look at survey.png, and "
                     "show it the way with twinbeam play and --from, or give --tos");
}

/* Two builds may differ in what does not show, so a change is looked at again in true colours. */
static const char *compare_builds(target_t *target, const play_t *play, const trial_t *trial)
{
    game_t *game = game_of(target);
    verdicts_t changes;
    changes.count = 0;
    trial_t quick = *trial;
    quick.named = &changes;
    const char *doubted = game_compare(target, play, &quick).doubt;
    if (changes.count == 0 || !trial->named)
        return doubted;
    game->switches[0] = game->switches[1] = ST_TRUE_PICTURES;
    doubted = game_compare(target, play, &(trial_t){.named = trial->named}).doubt;
    game->switches[0] = game->switches[1] = 0;
    return doubted;
}

static void count_frames(st_run_t *const runs[2], frame_counts_t *counts)
{
    const int first = runs[0]->frames_run, second = runs[1] ? runs[1]->frames_run : 0;
    counts->drawn_twice += (uint64_t)MIN(first, second);
    counts->drawn_once += (uint64_t)abs(first - second);
}

difference_t st_compare(target_t *target, const void *input, const trial_t *trial)
{
    st_target_t *atari = target->state;
    st_judge_t judge = {atari, .verdicts = trial->named, .wanted = trial->wanted};
    const bool has_base = atari->game.has_base, is_ste_only = atari->fitness.is_ste_only;
    const bool compares_builds = has_base && looks_for(&judge, CAUSE_CHANGED_PICTURE);
    const char *doubted = compares_builds ? compare_builds(target, input, trial) : NULL;
    if (trial->viewer && !compares_builds)
        st_show(atari, input, trial->wanted, trial->viewer);
    if (!trial->named && !trial->features)
        return (difference_t){.symptom = ""};

    st_run_t *runs[2] = {st_run_play(atari, 0, input, 0, trial->features)};
    if (!has_base && (!is_ste_only || atari->needs_both) &&
        !(trial->wanted && looks_for(&judge, CAUSE_FOLD)))
        runs[1] = st_run_play(atari, 1, input, 0, trial->features);
    if (trial->named)
        judge_run(&judge, runs[0], NULL);
    if (trial->named && runs[1])
        judge_run(&judge, runs[1], runs[0]);
    if (trial->named && runs[1] && is_ste_only && !st_run_has_crashed(runs[1]) &&
        runs[1]->loop.kind != LOOP_FROZEN && runs[1]->loop.kind != LOOP_HALTS)
        add(&judge, bug(CAUSE_STE_ONLY, "picture", 1, ""));
    if (trial->named && !trial->wanted && !verdicts_have_bug(trial->named) && !judge.has_doubt &&
        !doubted)
        doubt_progress(&judge,
                       runs[1] && runs[1]->machine == st_searched(atari) ? runs[1] : runs[0]);
    count_frames(runs, &target->counts);
    st_run_free(runs[0]);
    st_run_free(runs[1]);
    return (difference_t){.symptom = "", .doubt = judge.has_doubt ? atari->doubt : doubted};
}
