# One program for each file: frame_bench.cpp gives bench_frame. They run in the repository's root.
file(GLOB sources CONFIGURE_DEPENDS *_bench.cpp)
add_custom_target(benchmarks)
foreach(source ${sources})
  get_filename_component(stem ${source} NAME_WE)
  string(REGEX REPLACE "(.*)_bench" "bench_\\1" target ${stem})
  add_executable(${target} ${source})
  add_dependencies(benchmarks ${target})
  feelbench_set_options(${target})
  target_link_libraries(${target} PRIVATE feelbench benchmark::benchmark benchmark::benchmark_main)
endforeach()

# Each of these adds a peer to a benchmark, if that peer is installed.
file(GLOB peers CONFIGURE_DEPENDS peers/*.cmake)
foreach(peer ${peers})
  include(${peer})
endforeach()
