# Adds to `sources` a file that defines the function `table`, which `header` declares. It returns
# the name, without its ending, and the text of each file that matches one of the patterns.
function(feelbench_embed table header)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(entries "")
  foreach(file ${files})
    get_filename_component(name ${file} NAME_WE)
    file(READ ${file} text)
    string(APPEND entries "    {\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  string(MAKE_C_IDENTIFIER ${table} stem)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${stem}.cpp)
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [=[
#include <type_traits>

#include "feelbench/@header@"

auto feelbench::@table@() -> decltype(@table@()) {
  static const std::remove_reference_t<decltype(@table@())> files{
@entries@  };
  return files;
}
]=])
  set(sources ${sources} ${output} PARENT_SCOPE)
endfunction()
