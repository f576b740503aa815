# Writes the Godot driver's scripts into a source file, as the table that `driver_files` returns.
function(feelbench_embed_driver folder output)
  file(GLOB scripts CONFIGURE_DEPENDS ${folder}/*.gd)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
  set(entries "")
  foreach(script ${scripts})
    get_filename_component(name ${script} NAME)
    file(READ ${script} text)
    string(APPEND entries "    {\"${name}\", R\"script(${text})script\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [=[
#include "feelbench/game/godot/driver_files.hpp"

const std::vector<feelbench::godot::DriverFile>& feelbench::godot::driver_files() {
  static const std::vector<DriverFile> table{
@entries@  };
  return table;
}
]=])
endfunction()
