twinbeam_add_variant(twinbeam_toy "${PROJECT_BINARY_DIR}/tests/toy" "${CMAKE_CURRENT_LIST_DIR}/toy.c")
