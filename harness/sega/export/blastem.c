#include "harness/sega/export/blastem.h"

#include <string.h>

#include "harness/base/memory.h"
#include "harness/sega/export/emulator.h"
#include "models/sega/console.h"

enum { PATIENCE_SECONDS = 60, FRAMES_A_SECOND = 50 };

static bool put_commands(const emulator_t *blastem, const blastem_run_t *run, problem_t *problem)
{
    char *text = NULL;
    size_t size = 0;
    FILE *commands = allocated(open_memstream(&text, &size));
    fprintf(commands, "b %X\n", run->stop_address);
    for (int i = 0; i < run->stop_count; i++)
        fputs("c\n", commands);
    for (size_t i = 0; i < run->cell_count; i++)
        fprintf(commands, "p/x 0x%X\n", CONSOLE_RAM_ADDRESS + run->cells[i]);
    fputs("q\n", commands);
    fclose(commands);
    bool put = emulator_put(blastem, "commands", text, size, problem);
    free(text);
    return put;
}

/* Each answer is "0xC000: a5". */
bool blastem_parse(const char *output, const blastem_run_t *run, uint8_t *values,
                   problem_t *problem)
{
    for (size_t i = 0; i < run->cell_count; i++) {
        char label[16];
        text_format(label, sizeof label, "0x%X: ", CONSOLE_RAM_ADDRESS + run->cells[i]);
        output = strstr(output, label);
        if (!output)
            return problem_set(problem, "the program did not get as far as on our consoles");
        output += strlen(label);
        values[i] = (uint8_t)strtoul(output, NULL, 16);
    }
    return true;
}

static bool read_values(const emulator_t *blastem, const blastem_run_t *run, uint8_t *values,
                        problem_t *problem)
{
    size_t size;
    char *output = (char *)emulator_get(blastem, "output", &size);
    bool whole = output ? blastem_parse(output, run, values, problem)
                        : problem_set(problem, "it left no output that we can read");
    free(output);
    return whole;
}

bool blastem_run(const blastem_run_t *run, uint8_t *values, problem_t *problem)
{
    if (run->pal)
        return problem_set(problem, "it runs Master System cartridges only at 60 Hz");
    char frames[16];
    text_format(frames, sizeof frames, "%d", run->most_frames);
    const char *arguments[] = {"", "-t", "-b", frames, "-m", "sms", "-d", "cartridge.sms", NULL};
    emulator_t blastem = {0};
    bool ran = emulator_open(&blastem, "blastem", problem) &&
               emulator_put(&blastem, "cartridge.sms", run->rom, run->rom_size, problem) &&
               put_commands(&blastem, run, problem) &&
               emulator_run(&blastem, arguments, "commands",
                            PATIENCE_SECONDS + run->most_frames / FRAMES_A_SECOND, problem) &&
               read_values(&blastem, run, values, problem);
    emulator_close(&blastem);
    return ran;
}
