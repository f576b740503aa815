# Writes a folder's JSON files into a source file, as the table of names and texts that the function
# `table` returns.
function(feelbench_embed_presets table folder output)
  file(GLOB presets CONFIGURE_DEPENDS ${folder}/*.json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${presets})
  set(entries "")
  foreach(preset ${presets})
    get_filename_component(name ${preset} NAME_WE)
    file(READ ${preset} text)
    string(APPEND entries "    {\"${name}\", R\"preset(${text})preset\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [=[
#include "feelbench/scenario/presets.hpp"

const std::vector<feelbench::Preset>& feelbench::@table@() {
  static const std::vector<Preset> table{
@entries@  };
  return table;
}
]=])
endfunction()
