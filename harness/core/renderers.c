#include "harness/core/renderers.h"

#include <stdlib.h>

renderer_t field_renderer(fields_t *fields, const char *key, renderer_t absent)
{
    renderer_t renderer = field_choice(fields, key, renderer_names, (int)absent);
    if (renderer_available(renderer))
        return renderer;
    field_refuse(fields, key, "this processor lacks %s; give portable", renderer_names[renderer]);
    return RENDERER_PORTABLE;
}

renderer_t chosen_renderer(problem_t *problem)
{
    static const char variable[] = "TWINBEAM_RENDERER";
    const char *name = getenv(variable);
    if (!name || !*name)
        return renderer_best();
    json_t *object = json_pack("{s:o}", variable, text_json(name));
    fields_t fields = fields_of_file(object, "the environment", problem);
    renderer_t renderer = field_renderer(&fields, variable, renderer_best());
    json_decref(object);
    return renderer;
}
