# find_package(twinbeam). This file is installed in PREFIX/share/cmake/twinbeam.
include("${CMAKE_CURRENT_LIST_DIR}/Interface.cmake")
twinbeam_import("${CMAKE_CURRENT_LIST_DIR}/../../../lib/twinbeam/twinbeam"
                "${CMAKE_CURRENT_LIST_DIR}/../../../include")
