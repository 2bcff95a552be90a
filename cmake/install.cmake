# The headers, the files that find_package(strokecut) reads, and the packages that hold them.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/strokecut)
configure_package_config_file(cmake/install_config.cmake.in strokecutConfig.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
# Before 1.0, a minor version may change the interface.
write_basic_package_version_file(strokecutConfigVersion.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

install(TARGETS strokecut EXPORT strokecutTargets)
install(EXPORT strokecutTargets NAMESPACE strokecut:: DESTINATION ${package_dir})
# The headers can be installed without a build, so the static library may be absent.
install(TARGETS strokecut_compiled EXPORT strokecutCompiledTargets OPTIONAL)
install(EXPORT strokecutCompiledTargets NAMESPACE strokecut:: DESTINATION ${package_dir})
install(FILES cmake/io.cmake ${PROJECT_BINARY_DIR}/strokecutConfig.cmake
              ${PROJECT_BINARY_DIR}/strokecutConfigVersion.cmake
        DESTINATION ${package_dir})
install(DIRECTORY include/strokecut TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/strokecut RENAME copyright)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  find_program(STROKECUT_DPKG_SHLIBDEPS dpkg-shlibdeps)
  if(STROKECUT_DPKG_SHLIBDEPS)
    list(APPEND CPACK_GENERATOR DEB)
  endif()
  set(CPACK_SOURCE_GENERATOR "")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The strokecut authors" CACHE STRING "The maintainer of the packages")
  set(CPACK_PACKAGE_DESCRIPTION "A header-only C++20 library, and the strokecut command.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libeigen3-dev (>= 3.4)")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
      "libstb-dev, libpng-dev, libexif-dev, libjpeg-dev, libtiff-dev, libwebp-dev")
  include(CPack)
endif()
