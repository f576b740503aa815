set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Most of the code runs once, at load, where -O3 only costs build time.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With a base folder, clones in different places share their cached objects.
  set(CMAKE_CXX_COMPILER_LAUNCHER
      ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE_PROGRAM})
endif()

# The same bits everywhere: no fused multiply-add, and no reordering of arithmetic.
function(feelbench_set_options target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /fp:precise /utf-8 /W3)
  else()
    target_compile_options(${target} PRIVATE
      -ffp-contract=off -fno-fast-math -fno-math-errno -Wall -Wextra -Wshadow)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # GCC raises these for ordinary designated initialisers, and for private types in unity builds.
    target_compile_options(${target} PRIVATE
      -Wno-missing-field-initializers -Wno-maybe-uninitialized -Wno-subobject-linkage)
  endif()
  target_compile_definitions(${target} PRIVATE EIGEN_DONT_VECTORIZE EIGEN_FAST_MATH=0)
endfunction()
