# Compiles each folder of a target's sources as one batch. Headers are then parsed far less often,
# and calls within a folder can be inlined. A batch depends on no other file's name or on a count, so
# adding a file never brings two untouched ones together.
function(feelbench_use_unity target)
  if(NOT FEELBENCH_UNITY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source OUTPUT_VARIABLE path)
    cmake_path(GET path PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE batch)
    string(REGEX REPLACE "^(lib/feelbench|tests|python)/" "" batch ${batch})
    string(MAKE_C_IDENTIFIER ${batch} batch)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${batch})
  endforeach()
endfunction()
