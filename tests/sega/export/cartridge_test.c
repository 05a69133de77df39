/* Exporting proves on both consoles that a cartridge reads and draws what its scene did, so every
   export that succeeds is a comparison of the Z80 player with the scene player, line by line. */
#include <stdlib.h>
#include <string.h>

#include "harness/base/files.h"
#include "harness/core/exporter.h"
#include "tests/unit.h"

enum { SCENES = 100 };

static int count_exports(const char *settings_text)
{
    problem_t problem = {0};
    json_t *settings = json_loads(settings_text, 0, NULL);
    json_t *spec = target_spec_from_names((char *[]){(char[]){"sms"}}, 1, settings, &problem);
    target_t *target = target_open(spec, NULL, &problem);
    assert_non_null(target);
    char *folder = folder_make_temporary(&problem), *path = path_join(folder, "scene.sms");
    void *scene = input_new(target);
    int exported = 0;
    for (int i = 0; i < SCENES; i++) {
        problem_t refusal = {0};
        input_generate(target, 1, i, scene);
        if (exporter_of(target->kind)->write(target, scene, NULL, path, &refusal))
            exported++;
        else
            print_message("scene %d: %s\n", i, refusal.message);
    }
    free(scene);
    folder_remove(folder);
    free(path);
    free(folder);
    target_close(target);
    json_decref(spec);
    json_decref(settings);
    return exported;
}

/* A few are too dense for a Z80. */
static void generated_scenes_play_as_they_did(void **state)
{
    (void)state;
    assert_in_range(count_exports("{}"), SCENES - 3, SCENES);
}

static void so_do_those_that_depend_on_the_cycle_at_50_hz(void **state)
{
    (void)state;
    assert_in_range(count_exports("{\"pair\": \"sms1,pbc\", \"pal\": true}"), SCENES - 3, SCENES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_scenes_play_as_they_did),
        cmocka_unit_test(so_do_those_that_depend_on_the_cycle_at_50_hz),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
