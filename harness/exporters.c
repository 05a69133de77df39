/* Every exporter. They know their targets, and no target knows its exporter. */
#include <string.h>

#include "harness/core/exporter.h"

extern const exporter_t scene_exporter, scene_core_exporter, scene_builds_exporter, scroll_exporter,
    rom_exporter, rom_core_exporter, rom_builds_exporter, st_exporter;

const exporter_t *exporter_of(const target_kind_t *kind)
{
    static const exporter_t *const exporters[] = {
        &scene_exporter,      &scene_core_exporter, &scene_builds_exporter,
        &scroll_exporter,     &rom_exporter,        &rom_core_exporter,
        &rom_builds_exporter, &st_exporter,         NULL};
    const exporter_t *const *exporter = exporters;
    while (*exporter && strcmp((*exporter)->kind, kind->name) != 0)
        exporter++;
    return *exporter;
}
