# twinbeam inside another project, by FetchContent or add_subdirectory. That project may well be
# built for a Z80 or a 68000, and twinbeam runs here. So it is a build of its own, with this
# machine's compilers, and neither build sees the other's flags, targets, tests or install rules.
include(ExternalProject)
include("${CMAKE_CURRENT_LIST_DIR}/package/Interface.cmake")

set(build "${CMAKE_CURRENT_BINARY_DIR}/host")
set(clean_cmake "${CMAKE_COMMAND}" -E env --unset=CC --unset=CFLAGS --unset=LDFLAGS
    --unset=CMAKE_TOOLCHAIN_FILE --unset=MAKEFLAGS "${CMAKE_COMMAND}")
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
ExternalProject_Add(twinbeam_build
  SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}"
  BINARY_DIR "${build}"
  CONFIGURE_COMMAND ${clean_cmake} -S <SOURCE_DIR> -B <BINARY_DIR> -G "Unix Makefiles"
                    -DCMAKE_BUILD_TYPE=Release -DTWINBEAM_TESTS=OFF
  BUILD_COMMAND ${clean_cmake} --build <BINARY_DIR> --parallel ${cores}
  BUILD_ALWAYS ON
  BUILD_BYPRODUCTS "${build}/twinbeam"
  INSTALL_COMMAND "")

twinbeam_import("${build}/twinbeam" "${CMAKE_CURRENT_SOURCE_DIR}/include")
add_dependencies(twinbeam::twinbeam twinbeam_build)
