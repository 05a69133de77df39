/* Other people's programs against the pictures that Hatari drew of them under EmuTOS. The stand-in
   loads faster, so each picture may come in any frame up to a little after its own. Two are left
   out: Chroma Grid seeds its title from the date, and FASTER's picture holds EmuTOS's letters. */
#include <stdlib.h>
#include <string.h>

#include "harness/atari/computer/describe.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "models/common/util.h"
#include "tests/unit.h"

enum { LATEST = 100 };

static computer_t st;
static atari_software_t software;
static json_t *programs;

/* Sends the picture to be hashed, unless that is the last one again. */
static void hash_frame(const st_frame_t *frame, FILE *pictures)
{
    static uint8_t last[ST_RGB12_SIZE], bytes[ST_RGB12_SIZE];
    picture_t picture = picture_of_st_frame(frame);
    st_picture_to_rgb12(&picture, bytes);
    picture_free(&picture);
    if (st.video.frame == 1 || memcmp(bytes, last, sizeof bytes) != 0)
        fwrite(bytes, sizeof bytes, 1, pictures);
    memcpy(last, bytes, sizeof bytes);
}

static void switch_on(const char *name, const json_t *program)
{
    const char *file = basename(json_string_value(json_object_get(program, "path")));
    char *path = text_new("%s/%s/%s", getenv("TWINBEAM_ATARI_PROGRAMS"), name, file);
    problem_t problem = {0};
    if (!atari_software_load(&software, path, &problem))
        fail_msg("%s", problem.message);
    free(path);
    bool is_ste = strcmp(json_string_value(json_object_get(program, "machine")), "ste") == 0;
    computer_power_on(&st, &(st_setup_t){.is_ste = is_ste, .megabytes = 1}, &software.drive);
}

static char *hashes_of_run(json_int_t frames)
{
    static st_frame_t frame;
    problem_t problem = {0};
    char *folder = folder_make_temporary(&problem), *path = path_join(folder, "hashes");
    setenv("HASHES", path, true);
    FILE *pictures = popen("split -b 128000 -a 4 --filter=sha256sum >\"$HASHES\"", "w");
    while (st.video.frame < frames) {
        computer_run_frame(&st, &(st_input_t){0}, &frame);
        hash_frame(&frame, pictures);
    }
    assert_int_equal(pclose(pictures), 0);
    char *hashes = (char *)file_read(path, 1 << 20, &(size_t){0}, &problem);
    folder_remove(folder);
    free(path);
    free(folder);
    return hashes;
}

static void draws_its_pictures(void **state)
{
    const json_t *program = json_object_get(programs, *state), *picture;
    json_t *pictures = json_copy(json_object_get(program, "stills"));
    json_array_extend(pictures, json_object_get(program, "frames"));
    assert_true(json_array_size(pictures) > 0);
    picture = json_array_get(pictures, json_array_size(pictures) - 1);
    switch_on(*state, program);
    char *hashes =
        hashes_of_run(json_integer_value(json_object_get(picture, "vbl")) +
                      json_integer_value(json_object_get(picture, "first_vbl")) + LATEST);
    size_t index;
    json_array_foreach (pictures, index, picture)
        if (!strstr(hashes, json_string_value(json_object_get(picture, "sha256"))))
            fail_msg("picture %zu was not drawn", index + 1);
    free(hashes);
    json_decref(pictures);
    atari_software_free(&software);
}

static void is_seen_to_open_borders(void **state)
{
    const json_t *program = json_object_get(programs, *state);
    switch_on(*state, program);
    while (st.video.frame < 1200)
        computer_run_frame(&st, &(st_input_t){.keys = {st.video.frame % 300 > 290 ? 0x39 : 0}},
                           NULL);
    assert_int_equal(st.outcome.kind, ST_LACKING);
    assert_non_null(strstr(st.outcome.lack, "overscan"));
    atari_software_free(&software);
}

int main(void)
{
    if (!getenv("TWINBEAM_OUTSIDE") || !getenv("TWINBEAM_ATARI_PROGRAMS")) {
        puts("skipped: TWINBEAM_OUTSIDE and TWINBEAM_ATARI_PROGRAMS are not both set");
        return EXIT_SKIPPED;
    }
    char *path = path_join(getenv("TWINBEAM_OUTSIDE"), "atari-programs.json");
    json_t *document = json_load_file(path, 0, NULL);
    programs = json_object_get(document, "programs");
#define PROGRAM(name, test)                                                                        \
    {                                                                                              \
        name, test, NULL, NULL, (void *)(name)                                                     \
    }
    const struct CMUnitTest tests[] = {
        PROGRAM("zelda-play", draws_its_pictures),
        PROGRAM("zamboozal", draws_its_pictures),
        PROGRAM("phase-horizontal", draws_its_pictures),
        PROGRAM("phase-vertical", draws_its_pictures),
        PROGRAM("maze-scroll", draws_its_pictures),
        PROGRAM("spaceship", draws_its_pictures),
        PROGRAM("godlib-sprite", draws_its_pictures),
        PROGRAM("logic-square", is_seen_to_open_borders),
        PROGRAM("mega-scroller", is_seen_to_open_borders),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    json_decref(document);
    free(path);
    return failures;
}
