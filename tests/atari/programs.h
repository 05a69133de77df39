/* Assembles a test's few lines of 68000 code and runs them on our ST. See prelude.s. */
#ifndef TESTS_ATARI_PROGRAMS_H
#define TESTS_ATARI_PROGRAMS_H

#include <string.h>
#include <unistd.h>

#include "harness/atari/computer/describe.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "tests/unit.h"

enum { STF, STE };

static computer_t st;
static st_frame_t frame;
static atari_software_t software;
static char *scratch;

/* Moves to a fresh folder. */
static inline bool can_assemble(void)
{
    if (system("command -v m68k-linux-gnu-as >/dev/null") != 0) {
        puts("skipped: binutils-m68k-linux-gnu is not installed");
        return false;
    }
    scratch = folder_make_temporary(&(problem_t){0});
    return chdir(scratch) == 0;
}

static inline int clean_up(void **state)
{
    (void)state;
    atari_software_free(&software);
    folder_remove(scratch);
    free(scratch);
    return 0;
}

static inline void write_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    fclose(file);
}

static inline void assemble_as_is(const char *output, const char *source)
{
    write_file("code.s", source, strlen(source));
    char *command =
        text_new("m68k-linux-gnu-as -m68000 --register-prefix-optional -o code.o "
                 "-I \"$SOURCE_DIR/tests/atari\" -I \"$SOURCE_DIR/tests/atari/vectors\" "
                 "code.s && m68k-linux-gnu-objcopy -O binary code.o %s",
                 output);
    assert_int_equal(system(command), 0);
    free(command);
}

static inline void assemble(const char *output, const char *code)
{
    char *source = text_new(".include \"prelude.s\"\nprogram\n%s\nbra .\n.even\nend:\n", code);
    assemble_as_is(output, source);
    free(source);
}

static inline void switch_on(const char *path, int machine)
{
    problem_t problem = {0};
    atari_software_free(&software);
    if (!atari_software_load(&software, path, &problem))
        fail_msg("%s", problem.message);
    computer_power_on(&st, &(st_setup_t){machine == STE, 1, true}, &software.drive);
}

static inline void hold(st_input_t input, int frames)
{
    while (frames--)
        computer_run_frame(&st, &input, &frame);
}

static inline void run(int machine, int frames, const char *code)
{
    assemble("test.prg", code);
    switch_on("test.prg", machine);
    hold((st_input_t){0}, frames);
}

static inline int32_t d(int number)
{
    return (int32_t)st.cpu.reg.r[number];
}

static inline void expect_outcome(const char *words)
{
    char text[ST_OUTCOME_SIZE];
    st_describe_outcome(&software, &st, text);
    if (!strstr(text, words))
        fail_msg("'%s' lacks '%s'", text, words);
}

#endif
