#include "harness/hosts/hosts.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/base/process.h"
#include "harness/campaign/collect.h"
#include "harness/hosts/bundle.h"
#include "harness/search/clock.h"
#include "harness/store/visits_file.h"
#include "models/common/util.h"

enum {
    SHARDS_A_SLOT = 3, /* in a round, so that slow and lost hosts even out */
    ROUND_MILLISECONDS = 10 * 60 * 1000,
    MOST_GROWTH = 16, /* of the shards, from one round to the next */
    NAP = 100,
    PROBE_SECONDS = 120,
    GRACE_SECONDS = 10,
    OUTPUT_SIZE = 4096,
};

/* Should we be killed, GNU parallel gets a signal that lets it end its ssh sessions. */
#define PARALLEL_ON "setpriv", "--pdeathsig=TERM", "parallel", "--will-cite", "--sshlogin"

/* GNU parallel sends no files to this machine, ":", so there a shard goes to the round's folder.
   ssh does not pass the variable on. */
#define ROUND_VARIABLE "TWINBEAM_ROUND"
#define SHARD_COMMAND "sh -c 'cd \"$" ROUND_VARIABLE "\". && . " BUNDLE_SCRIPT "' shard {1} {2} "

typedef struct {
    campaign_t *campaign;
    char *folder;
    int descriptor; /* of the folder */
    uint64_t began;
    uint64_t first_run, end_run, shard_runs;
    uint64_t next_shard; /* the first run of the earliest that is not collected */
} round_t;

bool hosts_check(problem_t *problem)
{
    static const char *const programs[] = {"parallel", "rsync", "tar"};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        char *found = process_find(programs[i]);
        if (!found)
            problem_set(problem, "--hosts: needs %s; install the package of that name",
                        programs[i]);
        free(found);
    }
    return !problem_is_set(problem);
}

static pid_t start_parallel(const char *const *argv, int input, int output, problem_t *problem)
{
    /* Nobody is there to type a password, and a host that falls silent must count as lost. */
    const char *ssh = getenv("PARALLEL_SSH") ? NULL
                                             : "PARALLEL_SSH=ssh -o BatchMode=yes "
                                               "-o ConnectTimeout=20 -o ServerAliveInterval=20";
    return process_start(&(process_t){.argv = argv,
                                      .environment = (const char *const[]){ssh, NULL},
                                      .streams = {input, output, output}},
                         problem);
}

/* Closes the output, and leaves its last line in `text`. */
static const char *last_line(int output, char text[OUTPUT_SIZE])
{
    off_t end = lseek(output, 0, SEEK_END);
    ssize_t size = pread(output, text, OUTPUT_SIZE - 1, MAX(end - (OUTPUT_SIZE - 1), 0));
    close(output);
    text[MAX(size, 0)] = '\0';
    const char *last = "", *ours = NULL;
    char *rest;
    for (char *line = strtok_r(text, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest)) {
        last = line;
        if (strstr(line, "twinbeam") || strncmp(line, "ssh:", 4) == 0)
            ours = line; /* the cause, where rsync's complaints are only effects */
    }
    return ours ? ours : last;
}

/* GNU parallel knows how many shards it would run at once, however the hosts were written. */
static size_t count_slots(const char *hosts, problem_t *problem)
{
    const char *const argv[] = {
        PARALLEL_ON, hosts, "--dry-run", "twinbeam-slots {= $_ = $Global::max_jobs_running =}",
        ":::",       "-",   NULL};
    char text[OUTPUT_SIZE];
    int output = memfd_create("twinbeam-slots", MFD_CLOEXEC);
    pid_t child = start_parallel(argv, 0, output, problem);
    if (child > 0)
        process_wait(child, PROBE_SECONDS);
    const char *line = last_line(output, text), *number = strstr(line, "twinbeam-slots ");
    size_t slots = number ? strtoul(strchr(number, ' '), NULL, 10) : 0;
    if (slots == 0)
        problem_set(problem, "--hosts: %s; see --sshlogin in man parallel", line);
    return slots;
}

static char *archive_of(const round_t *round, uint64_t shard)
{
    return text_new("%s/%ju.tar", round->folder, (uintmax_t)shard);
}

/* rsync gives a file its name only once it is whole. */
static bool has_arrived(const round_t *round, uint64_t shard)
{
    char *archive = archive_of(round, shard);
    bool arrived = file_exists(archive);
    free(archive);
    return arrived;
}

static bool collect_folder(round_t *round, const char *folder, problem_t *problem)
{
    campaign_t *campaign = round->campaign;
    store_t shard;
    bool collected = store_open(&shard, folder, problem);
    if (collected && !store_has_same_build(&shard, campaign->writer.target))
        collected = problem_set(problem,
                                "--hosts: a host made another build of %s; install the "
                                "same twinbeam on each",
                                campaign->writer.store.title);
    collected = collected &&
                collect_journal(campaign, folder, round->began - campaign->started, problem) &&
                corpus_absorb(campaign->writer.corpus, folder, problem);
    if (collected)
        visits_absorb(campaign->writer.store.folder, folder);
    for (size_t i = 0; i < shard.search_count && collected; i++)
        stats_add_work(campaign->stats, &shard.searches[i]);
    store_close(&shard);
    return collected;
}

static bool collect_shard(round_t *round, uint64_t shard, problem_t *problem)
{
    char *archive = archive_of(round, shard);
    char *folder = text_new("%s/%ju", round->folder, (uintmax_t)shard);
    const char *const argv[] = {"tar", "-xf", basename(archive), NULL};
    pid_t tar = process_start(&(process_t){.argv = argv, .folder = round->folder}, problem);
    if (tar > 0 && process_wait(tar, 0) != 0)
        problem_set(problem, "%s: cannot be unpacked; check the free space", archive);
    bool collected = !problem_is_set(problem) && collect_folder(round, folder, problem);
    folder_remove(folder);
    unlink(archive);
    free(folder);
    free(archive);
    return collected;
}

/* In the order of their runs, as one machine would have. A campaign that is ending takes whatever
   has come, past any gap. */
static bool collect_shards(round_t *round, bool ending, problem_t *problem)
{
    for (; round->next_shard < round->end_run; round->next_shard += round->shard_runs) {
        if (!has_arrived(round, round->next_shard)) {
            if (!ending)
                break;
        } else if (!collect_shard(round, round->next_shard, problem)) {
            return false;
        }
    }
    return true;
}

/* One line for each shard that is still to come, in a file that the caller closes. */
static int list_missing(const round_t *round, size_t *count)
{
    int list = memfd_create("twinbeam-shards", MFD_CLOEXEC);
    *count = 0;
    for (uint64_t shard = round->next_shard; shard < round->end_run; shard += round->shard_runs) {
        if (has_arrived(round, shard))
            continue;
        dprintf(list, "%ju %ju\n", (uintmax_t)shard,
                (uintmax_t)MIN(round->shard_runs, round->end_run - shard));
        ++*count;
    }
    lseek(list, 0, SEEK_SET);
    return list;
}

/* A shard that starts late gets the time that is left then, and none starts after the end. */
static char *shard_command(const campaign_t *campaign)
{
    uint64_t deadline = campaign_deadline(campaign), now = clock_milliseconds();
    if (deadline == UINT64_MAX)
        return text_new(SHARD_COMMAND "0");
    return text_new(SHARD_COMMAND "{=1 $_ = $^T + %ju - time; $_ > 0 or skip() =}",
                    (uintmax_t)(MAX(deadline, now) - now) / 1000 + 1);
}

static pid_t start_shards(const round_t *round, int list, int output, problem_t *problem)
{
    /* GNU parallel would expand braces in the folder's real name. */
    char *here = text_new("/proc/%d/fd/%d/./", getpid(), round->descriptor);
    char *bundle = text_new("%s" BUNDLE_NAME, here), *archive = text_new("%s{1}.tar", here);
    char *command = shard_command(round->campaign);
    setenv(ROUND_VARIABLE, here, 1);
    const char *const argv[] = {PARALLEL_ON,
                                round->campaign->plan.hosts,
                                "--colsep= ",
                                "--workdir=...",
                                "--transferfile",
                                bundle,
                                "--return",
                                archive,
                                "--cleanup",
                                "--retries=3",
                                "--timeout=1000%",
                                command,
                                NULL};
    pid_t child = start_parallel(argv, list, output, problem);
    free(command);
    free(archive);
    free(bundle);
    free(here);
    return child;
}

/* After the deadline the shards end by themselves, and are worth a wait. */
static bool should_abandon(const campaign_t *campaign)
{
    uint64_t deadline = campaign_deadline(campaign), now = clock_milliseconds();
    if (now < deadline)
        return campaign_should_stop(campaign);
    return campaign_interruptions() > 0 || now - deadline > ROUND_MILLISECONDS;
}

static bool await_shards(round_t *round, pid_t child, problem_t *problem)
{
    while (waitpid(child, NULL, WNOHANG) == 0) {
        if (!collect_shards(round, false, problem) || !campaign_tick(round->campaign, problem) ||
            should_abandon(round->campaign)) {
            kill(child, SIGTERM);
            process_wait(child, GRACE_SECONDS);
            break;
        }
        clock_nap(NAP);
    }
    return !problem_is_set(problem) &&
           collect_shards(round, campaign_should_stop(round->campaign), problem);
}

/* Hands out the missing shards once more. Gives up when that brings none of them back. */
static bool try_shards(round_t *round, problem_t *problem)
{
    size_t missing, still_missing;
    uint64_t runs = round->campaign->stats->runs;
    int list = list_missing(round, &missing), output = memfd_create("twinbeam-log", MFD_CLOEXEC);
    pid_t child = start_shards(round, list, output, problem);
    bool tried = child > 0 && await_shards(round, child, problem);
    close(list);
    close(list_missing(round, &still_missing));
    char text[OUTPUT_SIZE];
    const char *complaint = last_line(output, text);
    bool never_ran = runs == round->campaign->before.runs && runs == round->campaign->stats->runs;
    if (tried && (still_missing == missing || (never_ran && still_missing == 0)) &&
        campaign_interruptions() == 0)
        return problem_set(problem,
                           "--hosts: no host finished a shard (%s); check that ssh needs "
                           "no password and that twinbeam is installed there",
                           complaint);
    return tried;
}

static bool run_round(round_t *round, problem_t *problem)
{
    round->folder = path_join(round->campaign->writer.work, "round");
    bool ran = bundle_make(round->campaign, round->folder, problem);
    round->descriptor = open(round->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    while (ran && round->next_shard < round->end_run)
        ran = try_shards(round, problem);
    close(round->descriptor);
    folder_remove(round->folder);
    free(round->folder);
    corpus_prune(round->campaign->writer.corpus, true);
    return ran;
}

bool hosts_run(campaign_t *campaign, problem_t *problem)
{
    const uint64_t shards = count_slots(campaign->plan.hosts, problem) * SHARDS_A_SLOT;
    const uint64_t end_run = campaign_end_run(campaign);
    uint64_t shard_runs = campaign->writer.target->gate_runs / SHARDS_A_SLOT + 1;
    bool ran = shards > 0;
    while (ran && campaign_next_run(campaign) < end_run && !campaign_should_stop(campaign)) {
        round_t round = {campaign, .began = clock_milliseconds()};
        round.first_run = round.next_shard = campaign_next_run(campaign);
        round.shard_runs = MIN(shard_runs, (end_run - round.first_run - 1) / shards + 1);
        round.end_run = MIN(round.first_run + shards * round.shard_runs, end_run);
        ran = run_round(&round, problem);
        const uint64_t took = clock_milliseconds() - round.began;
        shard_runs =
            shard_runs * ROUND_MILLISECONDS / MAX(took, ROUND_MILLISECONDS / MOST_GROWTH) + 1;
    }
    return ran;
}
