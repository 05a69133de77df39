cmake_minimum_required(VERSION 3.25)
if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  include(cmake/Subproject.cmake)
  return()
endif()

project(twinbeam VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Differential fuzzer for retro video hardware")

option(TWINBEAM_TESTS "Build the tests" ON)
option(TWINBEAM_WERROR "Treat compiler warnings as errors" OFF)
option(TWINBEAM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(cmake/Compiler.cmake)
include(cmake/Libraries.cmake)
include(cmake/ReportPage.cmake)
include(cmake/Cartridges.cmake)
include(cmake/Hatari.cmake)
include(cmake/Scroller.cmake)
include(cmake/Install.cmake)
if(TWINBEAM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
