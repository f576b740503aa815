# Test code is left unoptimised, which compiles three times as fast.
if(NOT MSVC)
  add_compile_options(-O0)
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
feelbench_set_options(test_support)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC feelbench GTest::gtest GTest::gtest_main)

# One program for each folder of tests, so that an edit rebuilds little: test_core, test_motion...
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
foreach(source ${test_sources})
  get_filename_component(folder ${source} DIRECTORY)
  if(NOT TARGET test_${folder})
    add_executable(test_${folder})
    feelbench_set_options(test_${folder})
    target_link_libraries(test_${folder} PRIVATE test_support)
    add_test(NAME ${folder} COMMAND test_${folder} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
  target_sources(test_${folder} PRIVATE ${source})
endforeach()
