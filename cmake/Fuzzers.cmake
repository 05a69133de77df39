# The programs that `twinbeam fuzz` starts. The host compiler builds and links them from the
# ordinary libraries; clang recompiles only the few files whose edges are worth counting.
find_program(TWINBEAM_CLANG clang REQUIRED)
execute_process(COMMAND "${TWINBEAM_CLANG}" -print-resource-dir OUTPUT_VARIABLE clang_resources
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
# A runtime has the processor in its own name or in its folder's, as its clang was built.
execute_process(COMMAND "${TWINBEAM_CLANG}" -print-runtime-dir OUTPUT_VARIABLE clang_runtimes
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_library(TWINBEAM_LIBFUZZER REQUIRED
             NAMES "libclang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR}.a" libclang_rt.fuzzer_no_main.a
             HINTS "${clang_runtimes}" "${clang_resources}/lib/linux")
find_file(TWINBEAM_AFL_RUNTIME afl-compiler-rt.o REQUIRED PATH_SUFFIXES lib/afl
          PATHS ${CMAKE_SYSTEM_PREFIX_PATH})

# Never a pixel loop or a processor, for speed, nor code whose path depends on a cache, which would
# make one input's coverage vary. Targets report the rest as features.
set(TWINBEAM_EDGE_SOURCES models/sega/vdp_ports.c models/sega/vdp_sprites.c)

function(twinbeam_add_glue fuzzer coverage)
  set(objects "")
  foreach(source IN LISTS TWINBEAM_EDGE_SOURCES)
    string(MAKE_C_IDENTIFIER "${source}" name)
    set(object "${PROJECT_BINARY_DIR}/CMakeFiles/${fuzzer}_${name}.o")
    add_custom_command(OUTPUT "${object}" DEPFILE "${object}.d" VERBATIM
      DEPENDS "${PROJECT_SOURCE_DIR}/${source}"
      COMMAND "${TWINBEAM_CLANG}" -std=gnu11 -D_GNU_SOURCE -O2 -fPIC -fsanitize-coverage=${coverage}
              "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=" "-I${PROJECT_SOURCE_DIR}"
              "-I${PROJECT_SOURCE_DIR}/include" -MD -MF "${object}.d" -o "${object}"
              -c "${PROJECT_SOURCE_DIR}/${source}")
    list(APPEND objects "${object}")
  endforeach()
  # One target makes the objects, so that several programs can share them.
  add_library(twinbeam_${fuzzer}_main OBJECT "${PROJECT_SOURCE_DIR}/fuzz/${fuzzer}_main.c")
  add_custom_target(twinbeam_${fuzzer}_edges DEPENDS ${objects})
  add_dependencies(twinbeam_${fuzzer}_main twinbeam_${fuzzer}_edges)
  target_link_libraries(twinbeam_${fuzzer}_main INTERFACE ${objects} ${ARGN})
  target_link_libraries(twinbeam_${fuzzer}_main PRIVATE twinbeam_harness)
  target_compile_options(twinbeam_${fuzzer}_main PRIVATE ${TWINBEAM_WARNINGS})
endfunction()
twinbeam_add_glue(libfuzzer inline-8bit-counters,pc-table "${TWINBEAM_LIBFUZZER}" stdc++ pthread)
twinbeam_add_glue(afl trace-pc-guard "${TWINBEAM_AFL_RUNTIME}")

# Builds the fuzzers with the program `name`, in its folder. Further arguments are object libraries
# whose definitions take the place of the harness's.
function(twinbeam_add_fuzzers name folder)
  foreach(fuzzer libfuzzer afl)
    add_executable(${name}-${fuzzer})
    target_link_libraries(${name}-${fuzzer} PRIVATE twinbeam_${fuzzer}_main ${ARGN} twinbeam_harness)
    set_target_properties(${name}-${fuzzer} PROPERTIES OUTPUT_NAME twinbeam-${fuzzer}
                          RUNTIME_OUTPUT_DIRECTORY "${folder}")
  endforeach()
  # afl-fuzz loads this one, and has no sanitizer's runtime.
  add_library(${name}-afl-mutator MODULE "${twinbeam_SOURCE_DIR}/fuzz/afl_mutator.c")
  target_include_directories(${name}-afl-mutator PRIVATE "${twinbeam_SOURCE_DIR}")
  set_target_properties(${name}-afl-mutator PROPERTIES PREFIX "" OUTPUT_NAME twinbeam-afl-mutator
                        LIBRARY_OUTPUT_DIRECTORY "${folder}" LINK_OPTIONS "")
  target_compile_options(${name}-afl-mutator PRIVATE ${TWINBEAM_WARNINGS} -fno-sanitize=all)
  add_dependencies(${name} ${name}-libfuzzer ${name}-afl ${name}-afl-mutator)
endfunction()
twinbeam_add_fuzzers(twinbeam "${PROJECT_BINARY_DIR}")

# Another whole set of programs, as `folder`/twinbeam and its fuzzers, for targets that are not
# shipped. The further arguments are its sources, one of which defines target_kinds.
function(twinbeam_add_variant name folder)
  add_library(${name}_targets OBJECT ${ARGN})
  target_link_libraries(${name}_targets PUBLIC twinbeam_harness)
  target_compile_options(${name}_targets PRIVATE ${TWINBEAM_WARNINGS})
  add_executable(${name} "${twinbeam_SOURCE_DIR}/harness/cli/main.c")
  target_link_libraries(${name} PRIVATE ${name}_targets)
  set_target_properties(${name} PROPERTIES OUTPUT_NAME twinbeam RUNTIME_OUTPUT_DIRECTORY "${folder}")
  twinbeam_add_fuzzers(${name} "${folder}" ${name}_targets)
  file(MAKE_DIRECTORY "${folder}")
  file(CREATE_LINK "${twinbeam_BINARY_DIR}/share" "${folder}/share" SYMBOLIC)
endfunction()
