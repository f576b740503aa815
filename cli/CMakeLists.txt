file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(feelbench_cli ${sources})
feelbench_set_options(feelbench_cli)
set_target_properties(feelbench_cli PROPERTIES
  OUTPUT_NAME feelbench RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(feelbench_cli PRIVATE feelbench CLI11::CLI11)
feelbench_use_unity(feelbench_cli)

# --help lists the Python commands without starting Python. Each is a module, and its summary is
# the first line of its docstring.
file(GLOB modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/feelbench/commands/[a-z]*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${modules})
set(entries "")
foreach(module ${modules})
  cmake_path(GET module STEM name)
  file(READ ${module} text)
  if(NOT text MATCHES "^\"\"\"([^\r\n\"]+)")
    message(FATAL_ERROR "${module} must begin with a docstring that sums up the command")
  endif()
  string(APPEND entries "PythonCommand{\"${name}\", R\"(${CMAKE_MATCH_1})\"},\n")
endforeach()
file(CONFIGURE OUTPUT python_commands.inc CONTENT "@entries@" @ONLY)
target_include_directories(feelbench_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
