file(GLOB_RECURSE sources CONFIGURE_DEPENDS feelbench/*.cpp)
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
feelbench_embed(presets scenario/presets.hpp feelbench/scenario/presets/*.json)
feelbench_embed(preset_scenarios scenario/presets.hpp ${PROJECT_SOURCE_DIR}/scenarios/presets/*.json)
feelbench_embed(godot::driver_files game/godot/driver_files.hpp
                ${PROJECT_SOURCE_DIR}/engines/godot/driver/*.gd)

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
                      TinyGLTF::TinyGLTF tinyobjloader::tinyobjloader ${FEELBENCH_ZSTD})
target_link_libraries(feelbench PUBLIC "$<BUILD_INTERFACE:fmt::fmt;Threads::Threads>"
                                PRIVATE "$<BUILD_INTERFACE:${private_libraries}>")
set_property(SOURCE feelbench/api/version.cpp feelbench/sweep/fingerprint.cpp
             PROPERTY COMPILE_DEFINITIONS FEELBENCH_VERSION="${PROJECT_VERSION}")
feelbench_use_unity(feelbench)
# The system's headers define macros, such as `near`, that must not reach other files.
set_property(SOURCE feelbench/base/platform.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
