# The library that stops Hatari's clock. It is loaded into Hatari, so it takes no sanitizer.
add_library(still_clock MODULE "${PROJECT_SOURCE_DIR}/harness/atari/emulators/still_clock.c")
set_target_properties(still_clock PROPERTIES PREFIX "" OUTPUT_NAME still-clock
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/share/twinbeam"
                      COMPILE_OPTIONS "${TWINBEAM_WARNINGS}" LINK_OPTIONS "")
add_dependencies(twinbeam still_clock)
