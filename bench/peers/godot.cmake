# The benchmark looks for Godot as it runs, in $GODOT.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_sources(bench_frame PRIVATE ${CMAKE_CURRENT_LIST_DIR}/godot.cpp)
endif()
