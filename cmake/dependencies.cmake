# Each dependency is the system's if `find_package` finds it, and else a pinned download.
include(FetchContent)

macro(feelbench_require name repository tag)
  cmake_parse_arguments(REQUIRE "" "SOURCE_SUBDIR" "" ${ARGN})
  find_package(${name} QUIET)
  if(NOT ${name}_FOUND)
    message(STATUS "${name} is not installed: fetching ${tag}")
    FetchContent_Declare(${name} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW ON
                         SOURCE_SUBDIR "${REQUIRE_SOURCE_SUBDIR}")
    FetchContent_MakeAvailable(${name})
  endif()
endmacro()

feelbench_require(fmt https://github.com/fmtlib/fmt.git 10.2.1)
feelbench_require(nlohmann_json https://github.com/nlohmann/json.git v3.11.3)
feelbench_require(CLI11 https://github.com/CLIUtils/CLI11.git v2.4.2)
feelbench_require(pugixml https://github.com/zeux/pugixml.git v1.15)

set(TINYGLTF_BUILD_LOADER_EXAMPLE OFF CACHE BOOL "")
feelbench_require(TinyGLTF https://github.com/syoyo/tinygltf.git v2.7.0)
feelbench_require(tinyobjloader https://github.com/tinyobjloader/tinyobjloader.git v2.0.0rc10)
if(NOT TARGET TinyGLTF::TinyGLTF)
  add_library(TinyGLTF::TinyGLTF ALIAS tinygltf)
endif()
if(NOT TARGET tinyobjloader::tinyobjloader)
  add_library(tinyobjloader::tinyobjloader ALIAS tinyobjloader)
endif()

# Eigen's own build configures its whole test suite, so only its headers are taken.
feelbench_require(Eigen3 https://gitlab.com/libeigen/eigen.git 3.4.0 SOURCE_SUBDIR none)
if(NOT TARGET Eigen3::Eigen)
  add_library(Eigen3::Eigen INTERFACE IMPORTED)
  target_include_directories(Eigen3::Eigen INTERFACE ${eigen3_SOURCE_DIR})
endif()

set(ZLIB_BUILD_EXAMPLES OFF CACHE BOOL "")
feelbench_require(ZLIB https://github.com/madler/zlib.git v1.3.1)
if(NOT TARGET ZLIB::ZLIB)
  add_library(ZLIB::ZLIB ALIAS zlibstatic)
endif()

set(ZSTD_BUILD_PROGRAMS OFF CACHE BOOL "")
set(ZSTD_BUILD_SHARED OFF CACHE BOOL "")
feelbench_require(zstd https://github.com/facebook/zstd.git v1.5.7 SOURCE_SUBDIR build/cmake)
foreach(candidate zstd::libzstd_shared zstd::libzstd_static libzstd_static)
  if(TARGET ${candidate} AND NOT FEELBENCH_ZSTD)
    set(FEELBENCH_ZSTD ${candidate})
  endif()
endforeach()

find_package(Threads REQUIRED)

if(FEELBENCH_TESTS)
  feelbench_require(GTest https://github.com/google/googletest.git v1.15.2)
endif()
if(FEELBENCH_BENCHMARKS)
  set(BENCHMARK_ENABLE_TESTING OFF CACHE BOOL "")
  feelbench_require(benchmark https://github.com/google/benchmark.git v1.9.1)
endif()
if(FEELBENCH_PYTHON)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
  # The interpreter's own pybind11 comes first: Debian 12's predates NumPy 2.
  execute_process(COMMAND ${Python_EXECUTABLE} -m pybind11 --cmakedir
                  OUTPUT_VARIABLE pybind11_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  feelbench_require(pybind11 https://github.com/pybind/pybind11.git v2.13.6)
endif()
