# AREA/NAME_test.c is a cmocka program and AREA/NAME_test.sh a script; both become test AREA.NAME.
# AREA/tests.cmake adds whatever else that area's tests need. Exit status 77 means skipped.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

function(register_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 ENVIRONMENT
    "TWINBEAM=$<TARGET_FILE:twinbeam>;SOURCE_DIR=${PROJECT_SOURCE_DIR};BUILD_DIR=${PROJECT_BINARY_DIR}")
endfunction()

file(GLOB_RECURSE test_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.c *_test.sh)
foreach(file IN LISTS test_files)
  string(REGEX REPLACE "_test\\.(c|sh)$" "" name "${file}")
  string(REPLACE "/" "." name "${name}")
  if(file MATCHES "\\.c$")
    string(REPLACE "." "_" program "${name}_test")
    add_executable(${program} "${file}")
    target_link_libraries(${program} PRIVATE twinbeam_harness PkgConfig::CMOCKA)
    register_test(${name} ${program})
  else()
    register_test(${name} bash "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
    set_tests_properties(${name} PROPERTIES COST 1) # the short C tests then fill the end of a run
  endif()
endforeach()

file(GLOB_RECURSE area_rules CONFIGURE_DEPENDS tests.cmake)
foreach(rules IN LISTS area_rules)
  include("${rules}")
endforeach()

# These take longest, or mostly wait, and a run that ends with one of them leaves a core idle.
set_tests_properties(atari.emulators.verdicts sega.emulators.builds sega.emulators.core
                     sega.rom.diagnosis window.play PROPERTIES COST 2)

# Test programs look for bundled files beside themselves, as twinbeam does.
file(CREATE_LINK ../share "${CMAKE_CURRENT_BINARY_DIR}/share" SYMBOLIC)
