# The benchmark of finding power: a twinbeam with planted faults, and the program that drives it.
# Only the target `power` builds them, and nothing installs them.
set(folder "${PROJECT_BINARY_DIR}/faults")
twinbeam_add_variant(faulty "${folder}" bench/faults/faults.c bench/faults/targets.c
                     bench/faults/vdp.c)

add_executable(power bench/power/hunt.c bench/power/main.c bench/power/subject.c
               bench/power/tables.c bench/power/truth.c)
target_link_libraries(power PRIVATE faulty_targets)
target_compile_definitions(power PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(power PRIVATE ${TWINBEAM_WARNINGS})
set_target_properties(power PROPERTIES OUTPUT_NAME bench-power RUNTIME_OUTPUT_DIRECTORY "${folder}")
add_dependencies(power faulty)
set_target_properties(power faulty faulty_targets faulty-libfuzzer faulty-afl faulty-afl-mutator
                      PROPERTIES EXCLUDE_FROM_ALL ON)
