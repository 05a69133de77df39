#include "bench/power/subject.h"

#include <fcntl.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/base/process.h"

int command_run(json_t *words, const char *output_path, problem_t *problem)
{
    const char **argv = allocate(json_array_size(words) + 1, sizeof *argv);
    for (size_t i = 0; i < json_array_size(words); i++)
        argv[i] = json_string_value(json_array_get(words, i));
    int output = output_path ? creat(output_path, 0666) : dup(STDERR_FILENO);
    const process_t process = {.argv = argv, .streams = {0, output, output_path ? 0 : output}};
    pid_t child = process_start(&process, problem);
    int status = child > 0 ? process_wait(child, 0) : -1;
    close(output);
    free((void *)argv);
    json_decref(words);
    return status;
}

static bool is_swapped;

void subject_swap_directions(void)
{
    is_swapped = true;
}

static bool assemble_game(const char *path, json_t *names, problem_t *problem)
{
    json_t *words = json_pack("[s, s, s]", SOURCE_DIR "/scripts/assemble-cartridge",
                              SOURCE_DIR "/bench/faults/game.asm", path);
    for (size_t i = 0; i < json_array_size(names); i++) {
        json_array_append_new(words, json_string("--equ"));
        json_array_append(words, json_array_get(names, i));
    }
    for (int i = 0; i < 2 && is_swapped; i++)
        json_array_append_new(words, json_string(i ? "SWAPPED" : "--equ"));
    return command_run(words, NULL, problem) == 0 ||
           problem_set(problem, "bench/faults/game.asm: does not assemble");
}

bool subject_make(subject_t *subject, family_t family, fault_set_t planted, const char *folder,
                  problem_t *problem)
{
    json_t *names = planted ? json_array() : NULL;
    for (int row = 0; row < FAULT_COUNT; row++)
        if (planted & fault_bit(row))
            json_array_append_new(names, json_string(faults[row].name));
    if (family != FAMILY_GAME) {
        const char *name = family == FAMILY_VDP ? FAULTY_VDP : SOURCE_DIR "/bench/faults/engine.c";
        *subject = (subject_t){text_new("%s", name), names};
        return true;
    }
    *subject = (subject_t){text_new("%s/games/%08x.sms", folder, planted), NULL};
    bool made = file_exists(subject->name) || assemble_game(subject->name, names, problem);
    json_decref(names);
    return made;
}

void subject_free(subject_t *subject)
{
    free(subject->name);
    json_decref(subject->defines);
}

target_t *subject_open(family_t family, fault_set_t planted, const char *folder, problem_t *problem)
{
    subject_t subject;
    target_t *target = NULL;
    if (subject_make(&subject, family, planted, folder, problem)) {
        json_t *settings = json_pack("{s:O*}", "define", subject.defines);
        json_t *spec = target_spec_from_names(&subject.name, 1, settings, problem);
        target = spec ? target_open(spec, NULL, problem) : NULL;
        json_decref(spec);
        json_decref(settings);
    }
    subject_free(&subject);
    return target;
}
