# The benchmark of speed. Only the target `bench-speed` builds it, and nothing installs it.
add_executable(bench-speed EXCLUDE_FROM_ALL bench/speed/atari.c bench/speed/bench.c bench/speed/console.c
               bench/speed/harness.c bench/speed/main.c)
target_link_libraries(bench-speed PRIVATE twinbeam_harness)
target_compile_options(bench-speed PRIVATE ${TWINBEAM_WARNINGS})
add_dependencies(bench-speed twinbeam)
