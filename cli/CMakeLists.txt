file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(feelbench_cli ${sources})
feelbench_set_options(feelbench_cli)
set_target_properties(feelbench_cli PROPERTIES
  OUTPUT_NAME feelbench RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(feelbench_cli PRIVATE feelbench CLI11::CLI11)
feelbench_use_unity(feelbench_cli)
# CLI11 is slow to compile, so its one user is left out of the batches.
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
