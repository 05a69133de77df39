# The libFuzzer program for the project's own parsers. It needs the whole harness instrumented, so
# scripts/fuzz-parsers gives it a build folder of its own. Other builds know it only for the linter.
option(TWINBEAM_FUZZ_PARSERS "Instrument the harness for fuzz-parsers; needs clang" OFF)

add_executable(fuzz-parsers EXCLUDE_FROM_ALL fuzz/parsers/atari.c fuzz/parsers/emulators.c
               fuzz/parsers/files.c fuzz/parsers/helpers.c fuzz/parsers/inputs.c
               fuzz/parsers/json_mutator.c fuzz/parsers/main.c fuzz/parsers/settings.c)
target_link_libraries(fuzz-parsers PRIVATE twinbeam_harness)
target_compile_options(fuzz-parsers PRIVATE ${TWINBEAM_WARNINGS})
if(TWINBEAM_FUZZ_PARSERS)
  target_compile_options(twinbeam_harness PRIVATE -O1 -fsanitize=fuzzer-no-link)
  # The stand-in for TOS reads programs and their calls.
  file(GLOB tos_sources "${PROJECT_SOURCE_DIR}/models/atari/tos/*.c")
  set_source_files_properties(${tos_sources} PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
  target_link_options(fuzz-parsers PRIVATE -fsanitize=fuzzer)
endif()
