# What `cmake --install` and `cpack` lay out. The result may be moved as a whole.
include(CMakePackageConfigHelpers)

install(TARGETS inquit)
install(TARGETS libinquit EXPORT inquit INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(TARGET inquit_libtorch)
  install(TARGETS inquit_libtorch DESTINATION ${CMAKE_INSTALL_LIBDIR}/inquit)
endif()
install(FILES include/inquit.h TYPE INCLUDE)
install(DIRECTORY pretrained configs examples DESTINATION share/inquit)
install(PROGRAMS scripts/parse DESTINATION share/inquit/scripts)
install(FILES scripts/parse.py scripts/common.sh DESTINATION share/inquit/scripts)
install(FILES docs/inquit.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN inquit.1 EXCLUDE)

install(EXPORT inquit NAMESPACE inquit:: FILE inquitConfig.cmake
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/inquit)
write_basic_package_version_file(inquitConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/inquitConfigVersion.cmake
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/inquit)

file(RELATIVE_PATH headers_from_library ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/inquit.pc.in inquit.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/inquit.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
include(CPack)
