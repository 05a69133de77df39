# The Sega cases ship with the program, for `twinbeam scorecard`.
file(GLOB_RECURSE sega_cases CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
     "${PROJECT_SOURCE_DIR}/corpus/sms/*.json" "${PROJECT_SOURCE_DIR}/corpus/alf/*.json")
file(REMOVE_RECURSE "${PROJECT_BINARY_DIR}/share/twinbeam/corpus")
foreach(case IN LISTS sega_cases)
  configure_file("${case}" "${PROJECT_BINARY_DIR}/share/twinbeam/${case}" COPYONLY)
endforeach()
