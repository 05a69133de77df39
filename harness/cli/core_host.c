/* The hidden command under which a libretro core runs. */
#include "harness/sega/emulators/core_host.h"
#include "harness/cli/command.h"

static status_t run(invocation_t *invocation)
{
    return core_host_serve(invocation->operands[0], invocation->operands + 1,
                           invocation->operand_count - 1, invocation->problem)
               ? STATUS_CLEAN
               : STATUS_TROUBLE;
}

const command_t core_host_command = {
    .name = CORE_HOST_COMMAND,
    .operands = "CORE [KEY=VALUE]...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .example = "twinbeam " CORE_HOST_COMMAND " my_libretro.so",
    .run = run,
};
