# The two layers and the program. Dependencies point one way: harness to models.
find_package(PkgConfig REQUIRED)
pkg_check_modules(TWINBEAM_DEPS REQUIRED IMPORTED_TARGET jansson libpng libzip cgif libxxhash zlib
                  libdw libelf libmd)

file(GLOB_RECURSE model_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/models/*.c")
add_library(twinbeam_models STATIC ${model_sources})
target_include_directories(twinbeam_models PUBLIC "${PROJECT_SOURCE_DIR}"
                           "${PROJECT_SOURCE_DIR}/include")
target_compile_options(twinbeam_models PRIVATE ${TWINBEAM_WARNINGS})

file(GLOB_RECURSE harness_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/harness/*.c")
list(FILTER harness_sources EXCLUDE REGEX "/(cli/main|emulators/still_clock)\\.c$")
add_library(twinbeam_harness STATIC ${harness_sources})
target_link_libraries(twinbeam_harness PUBLIC twinbeam_models PkgConfig::TWINBEAM_DEPS
                      ${CMAKE_DL_LIBS} m)
target_compile_definitions(twinbeam_harness PUBLIC TWINBEAM_VERSION="${PROJECT_VERSION}")
target_compile_options(twinbeam_harness PRIVATE ${TWINBEAM_WARNINGS})

add_executable(twinbeam "${PROJECT_SOURCE_DIR}/harness/cli/main.c")
target_link_libraries(twinbeam PRIVATE twinbeam_harness)
target_compile_options(twinbeam PRIVATE ${TWINBEAM_WARNINGS})

# Compiles bytes, given in hexadecimal, into the harness as `name`, with a zero after them, and their
# count as `name`_size.
function(embed_bytes name digits)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
  file(CONFIGURE OUTPUT ${name}.c @ONLY CONTENT "const unsigned char @name@[] = {@bytes@0};
const unsigned long @name@_size = sizeof @name@ - 1;\n")
  target_sources(twinbeam_harness PRIVATE "${PROJECT_BINARY_DIR}/${name}.c")
endfunction()
