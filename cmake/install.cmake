include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/feelbench)
install(TARGETS feelbench_cli)
if(FEELBENCH_C)
  install(TARGETS feelbench_c DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
install(TARGETS feelbench EXPORT feelbenchTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES lib/feelbench/api/feelbench.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/feelbench)
install(EXPORT feelbenchTargets NAMESPACE feelbench:: DESTINATION ${package_folder})
# Programs that follow the manual keep working, so any later release serves.
write_basic_package_version_file(feelbenchConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/feelbenchConfig.cmake ${PROJECT_BINARY_DIR}/feelbenchConfigVersion.cmake
        DESTINATION ${package_folder})
