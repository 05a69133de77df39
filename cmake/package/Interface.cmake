# What another CMake project gets, from find_package and from FetchContent alike.

# Defines twinbeam::twinbeam, the program, and twinbeam::scroller, the plug-in header.
function(twinbeam_import program include_folder)
  if(TARGET twinbeam::twinbeam)
    return()
  endif()
  get_filename_component(program "${program}" ABSOLUTE)
  get_filename_component(include_folder "${include_folder}" ABSOLUTE)
  add_executable(twinbeam::twinbeam IMPORTED GLOBAL)
  set_target_properties(twinbeam::twinbeam PROPERTIES IMPORTED_LOCATION "${program}")
  add_library(twinbeam::scroller INTERFACE IMPORTED GLOBAL)
  set_target_properties(twinbeam::scroller PROPERTIES
                        INTERFACE_INCLUDE_DIRECTORIES "${include_folder}")
endfunction()

# twinbeam_add_gate(NAME TARGET file... [KNOWN folder] [OPTIONS option...])
#
# Adds the test NAME, which runs `twinbeam gate`. Each file is a shared library defined above, a file in
# the current source folder, or else passed as it is: a file in the current build folder, or a
# bundled target. KNOWN starts from the source folder, and is twinbeam-known/NAME by default.
function(twinbeam_add_gate name)
  cmake_parse_arguments(PARSE_ARGV 1 gate "" KNOWN "TARGET;OPTIONS")
  if(NOT DEFINED gate_TARGET OR DEFINED gate_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR
            "Usage: twinbeam_add_gate(NAME TARGET file... [KNOWN folder] [OPTIONS option...])")
  endif()
  if(NOT DEFINED gate_KNOWN)
    set(gate_KNOWN "twinbeam-known/${name}")
  endif()
  get_filename_component(known "${gate_KNOWN}" ABSOLUTE)

  set(operands "")
  foreach(file IN LISTS gate_TARGET)
    set(source "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
    set(type "")
    if(TARGET "${file}")
      get_target_property(type "${file}" TYPE)
    endif()
    if(type MATCHES "^(MODULE|SHARED)_LIBRARY$")
      list(APPEND operands "$<TARGET_FILE:${file}>")
    elseif(EXISTS "${source}" AND NOT IS_DIRECTORY "${source}")
      list(APPEND operands "${source}")
    elseif(type MATCHES "_LIBRARY$")
      message(FATAL_ERROR "twinbeam_add_gate: ${file} is neither SHARED nor a MODULE. "
                          "Make it one, or give its source files.")
    else()
      list(APPEND operands "${file}")
    endif()
  endforeach()
  add_test(NAME "${name}"
           COMMAND "$<TARGET_FILE:twinbeam::twinbeam>" gate ${operands} --known "${known}"
                   --out "${CMAKE_CURRENT_BINARY_DIR}/twinbeam-out/${name}.gate" ${gate_OPTIONS})
endfunction()
