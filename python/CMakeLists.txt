file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
pybind11_add_module(_core NO_EXTRAS ${sources})
feelbench_set_options(_core)
target_link_libraries(_core PRIVATE feelbench)
feelbench_use_unity(_core)

# With this folder on PYTHONPATH, the package imports from the source tree without being installed.
set(package ${CMAKE_CURRENT_BINARY_DIR}/feelbench)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/feelbench feelbench/*)
list(REMOVE_ITEM entries __pycache__)
foreach(entry ${entries})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/feelbench/${entry} ${package}/${entry}
       SYMBOLIC COPY_ON_ERROR)
endforeach()
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/web ${package}/web SYMBOLIC COPY_ON_ERROR)

if(FEELBENCH_C)
  add_dependencies(_core feelbench_c)
  set(c_name ${CMAKE_SHARED_MODULE_PREFIX}feelbench_c${CMAKE_SHARED_MODULE_SUFFIX})
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/${c_name} ${package}/${c_name} SYMBOLIC)
  if(SKBUILD)
    # The extension and the program each look beside themselves.
    install(TARGETS feelbench_c DESTINATION feelbench COMPONENT python)
    install(TARGETS feelbench_c DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
  endif()
endif()

if(SKBUILD)
  install(TARGETS _core DESTINATION feelbench COMPONENT python)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/web DESTINATION feelbench COMPONENT python)
  install(TARGETS feelbench_cli DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
elseif(UNIX)
  # pip makes feelbench-python, which the program hands its Python commands to. A build gets this
  # one instead, once there is an extension to import. Given a folder, Python runs its __main__.py.
  configure_file(feelbench/__main__.py __main__.py COPYONLY)
  configure_file(feelbench-python.in feelbench-python @ONLY USE_SOURCE_PERMISSIONS)
  add_custom_command(TARGET _core POST_BUILD VERBATIM
                     COMMAND ${CMAKE_COMMAND} -E copy feelbench-python ${PROJECT_BINARY_DIR})
endif()
