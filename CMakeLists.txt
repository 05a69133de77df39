cmake_minimum_required(VERSION 3.25)
project(twinbeam VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Differential fuzzer for retro video hardware")

option(TWINBEAM_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TWINBEAM_WERROR "Treat compiler warnings as errors" OFF)
option(TWINBEAM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(cmake/Compiler.cmake)
include(cmake/Libraries.cmake)
include(cmake/Cartridges.cmake)
if(TWINBEAM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
