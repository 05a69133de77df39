# A user's project. It takes twinbeam from the git URL in REPOSITORY, or else as installed.
cmake_minimum_required(VERSION 3.25)
project(my_scroller C)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(twinbeam GIT_REPOSITORY "${REPOSITORY}" GIT_TAG "${COMMIT}")
  FetchContent_MakeAvailable(twinbeam)
else()
  find_package(twinbeam 0.1 REQUIRED)
endif()

add_library(engine OBJECT engine.c)
target_link_libraries(engine PRIVATE twinbeam::scroller)

enable_testing()
twinbeam_add_gate(scroller TARGET engine.c OPTIONS --runs 100)
twinbeam_add_gate(other-seed TARGET engine.c OPTIONS --runs 10 --seed 2)
