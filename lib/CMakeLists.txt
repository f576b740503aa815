file(GLOB_RECURSE sources CONFIGURE_DEPENDS feelbench/*.cpp)
list(FILTER sources EXCLUDE REGEX "/api/c/")
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
feelbench_embed(presets scenario/presets.hpp feelbench/scenario/presets/*.json)
feelbench_embed(preset_scenarios scenario/presets.hpp ${PROJECT_SOURCE_DIR}/scenarios/presets/*.json)
feelbench_embed(godot::driver_files game/godot/driver_files.hpp
                ${PROJECT_SOURCE_DIR}/engines/godot/driver/*.gd)
set(unity ${PROJECT_SOURCE_DIR}/engines/unity)
feelbench_embed(unity::host_files game/unity/host_files.hpp ${unity}/host/*/*.cs)
feelbench_embed(unity::compiler_files game/unity/host_files.hpp ${unity}/compiler/*.cs)
feelbench_embed(unity::common_files game/unity/host_files.hpp ${unity}/common/*.cs)

add_library(feelbench STATIC ${sources})
add_library(feelbench::feelbench ALIAS feelbench)
feelbench_set_options(feelbench)
target_compile_features(feelbench PUBLIC cxx_std_20)
# The public header has the same name in a build as it has once installed.
configure_file(feelbench/api/feelbench.hpp include/feelbench/feelbench.hpp COPYONLY)
target_include_directories(feelbench PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
                                            $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>)
# An installed copy gets its dependencies from feelbenchConfig.cmake.
set(private_libraries Eigen3::Eigen nlohmann_json::nlohmann_json pugixml::pugixml ZLIB::ZLIB
                      TinyGLTF::TinyGLTF tinyobjloader::tinyobjloader ${FEELBENCH_ZSTD} ${CMAKE_DL_LIBS})
target_link_libraries(feelbench PUBLIC "$<BUILD_INTERFACE:fmt::fmt;Threads::Threads>"
                                PRIVATE "$<BUILD_INTERFACE:${private_libraries}>")
set_property(SOURCE feelbench/api/version.cpp feelbench/game/twins.cpp feelbench/sweep/fingerprint.cpp
             PROPERTY COMPILE_DEFINITIONS FEELBENCH_VERSION="${PROJECT_VERSION}")
feelbench_use_unity(feelbench)
# The system's headers define macros, such as `near`, that must not reach other files.
set_property(SOURCE feelbench/base/platform.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

# The C functions, as the library that .NET loads. The program looks for it beside itself.
include(GNUInstallDirs)
set(c_name ${CMAKE_SHARED_MODULE_PREFIX}feelbench_c${CMAKE_SHARED_MODULE_SUFFIX})
set_source_files_properties(feelbench/game/unity/dotnet.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS
    "FEELBENCH_C_NAME=\"${c_name}\";FEELBENCH_C_FOLDER=\"${CMAKE_INSTALL_FULL_LIBDIR}\"")
if(FEELBENCH_C)
  file(GLOB c_sources CONFIGURE_DEPENDS feelbench/api/c/*.cpp)
  add_library(feelbench_c MODULE ${c_sources})
  feelbench_set_options(feelbench_c)
  set_target_properties(feelbench_c PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_include_directories(feelbench_c SYSTEM PRIVATE ${XXHASH_FOLDER})
  target_link_libraries(feelbench_c PRIVATE feelbench yaml)
  feelbench_use_unity(feelbench_c)
endif()
