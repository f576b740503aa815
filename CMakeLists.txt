cmake_minimum_required(VERSION 3.24)
project(feelbench VERSION 0.1.0 LANGUAGES CXX)

option(FEELBENCH_TESTS "Build the C++ tests" OFF)
option(FEELBENCH_BENCHMARKS "Build the benchmarks" OFF)
option(FEELBENCH_FUZZ "Build the fuzzers, and everything with sanitizers; needs Clang" OFF)
option(FEELBENCH_PYTHON "Build the Python extension" OFF)
option(FEELBENCH_C "Build the library with which Unity projects are played" ON)
option(FEELBENCH_UNITY "Compile sources in batches, which is much faster" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/unity.cmake)

if(FEELBENCH_FUZZ)
  # The checks on pointers are left to AddressSanitizer, as they take long to compile.
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow,fuzzer-no-link
                      -fno-sanitize=null,alignment,vptr,pointer-overflow,object-size,function
                      -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

add_subdirectory(lib)
add_subdirectory(cli)
include(cmake/install.cmake)
if(FEELBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(FEELBENCH_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
if(FEELBENCH_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(FEELBENCH_PYTHON)
  add_subdirectory(python)
endif()
