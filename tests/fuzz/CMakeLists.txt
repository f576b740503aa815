add_executable(fuzzer fuzzer.cpp mutator.cpp targets.cpp)
feelbench_set_options(fuzzer)
target_link_libraries(fuzzer PRIVATE feelbench)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
# Only the library's paths should guide the search.
target_compile_options(fuzzer PRIVATE -O0 -fno-sanitize=fuzzer-no-link,undefined)
set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
