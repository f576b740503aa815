include(${PROJECT_SOURCE_DIR}/cmake/embed_presets.cmake)
feelbench_embed_presets(presets ${CMAKE_CURRENT_SOURCE_DIR}/feelbench/scenario/presets
                        ${CMAKE_CURRENT_BINARY_DIR}/preset_table.cpp)
feelbench_embed_presets(preset_scenarios ${PROJECT_SOURCE_DIR}/scenarios/presets
                        ${CMAKE_CURRENT_BINARY_DIR}/preset_scenario_table.cpp)
include(${PROJECT_SOURCE_DIR}/cmake/embed_driver.cmake)
feelbench_embed_driver(${PROJECT_SOURCE_DIR}/engines/godot/driver
                       ${CMAKE_CURRENT_BINARY_DIR}/driver_table.cpp)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS feelbench/*.cpp)
add_library(feelbench STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/preset_table.cpp
                             ${CMAKE_CURRENT_BINARY_DIR}/preset_scenario_table.cpp
                             ${CMAKE_CURRENT_BINARY_DIR}/driver_table.cpp)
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
