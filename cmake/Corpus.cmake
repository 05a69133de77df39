# The cases ship with the program, for `twinbeam scorecard` and for the commands in the docs.
file(GLOB cases CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
     "${PROJECT_SOURCE_DIR}/corpus/*/*.json")
file(REMOVE_RECURSE "${PROJECT_BINARY_DIR}/share/twinbeam/corpus")
foreach(case IN LISTS cases)
  configure_file("${case}" "${PROJECT_BINARY_DIR}/share/twinbeam/${case}" COPYONLY)
endforeach()
