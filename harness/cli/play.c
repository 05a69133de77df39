/* twinbeam play. Its work is done by a program of its own, which alone needs a display library. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/cli/command.h"

static status_t run_play(invocation_t *invocation)
{
    char *program = path_beside_program("twinbeam-play");
    execv(program, invocation->words);
    problem_set(invocation->problem,
                "%s: %s; install the package twinbeam-play, or build again with libsdl2-dev",
                program, strerror(errno));
    free(program);
    return STATUS_TROUBLE;
}

const command_t play_command = {
    .name = "play",
    .operands = "GAME",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Play a game in a window, and save the play for --from",
    .example = "twinbeam play game.sms -o plays/level-2.json",
    .options =
        (const option_t[]){
            {"output", OPTION_OUTPUT, "FILE",
             "where the play is saved (default twinbeam-plays/GAME/play-N.json)"},
            {"after", OPTION_FILE, "FILE", "go on from the end of this case or recording"},
            {"json", OPTION_FLAG, NULL, "print the result as JSON"},
            {0},
        },
    .takes_settings = true,
    .run = run_play,
};
