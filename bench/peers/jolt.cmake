find_package(Jolt CONFIG QUIET)
if(Jolt_FOUND)
  # A library of its own keeps Jolt's compiler flags away from our code.
  add_library(jolt_peer OBJECT ${CMAKE_CURRENT_LIST_DIR}/jolt.cpp)
  target_link_libraries(jolt_peer PRIVATE feelbench benchmark::benchmark Jolt::Jolt)
  target_link_libraries(bench_frame PRIVATE jolt_peer)
endif()
