# What find_package(feelbench) reads. The library is static, so its dependencies are linked too.
include(CMakeFindDependencyMacro)
foreach(dependency fmt pugixml TinyGLTF tinyobjloader ZLIB zstd Threads)
  find_dependency(${dependency})
endforeach()

if(NOT TARGET feelbench::feelbench)
  include(${CMAKE_CURRENT_LIST_DIR}/feelbenchTargets.cmake)
  target_link_libraries(feelbench::feelbench INTERFACE
    fmt::fmt pugixml::pugixml TinyGLTF::TinyGLTF tinyobjloader::tinyobjloader
    ZLIB::ZLIB Threads::Threads
    $<IF:$<TARGET_EXISTS:zstd::libzstd_shared>,zstd::libzstd_shared,zstd::libzstd_static>)
endif()
