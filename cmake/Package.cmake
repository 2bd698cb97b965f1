# `cmake --install` and CPack: the kit, for find_package(cuconst), and the two programs.
include(CMakePackageConfigHelpers)
set(destination share/cuconst/cmake)

install(TARGETS cloth)
install(TARGETS cuconst EXPORT cuconst INCLUDES DESTINATION include)
if(TARGET cuconst-audit)
  install(TARGETS cuconst-audit EXPORT cuconst)
endif()
install(DIRECTORY cuconst/include/ DESTINATION include)
install(EXPORT cuconst NAMESPACE cuconst:: FILE cuconstExports.cmake DESTINATION ${destination})

write_basic_package_version_file(cuconstConfigVersion.cmake COMPATIBILITY SameMajorVersion)
file(GLOB kit CONFIGURE_DEPENDS cmake/Cuconst*.cmake)
install(FILES ${kit} cmake/Provision.cmake cmake/cuconstConfig.cmake
              "${PROJECT_BINARY_DIR}/cuconstConfigVersion.cmake" DESTINATION ${destination})
install(FILES environment.yml LICENSE DESTINATION share/cuconst)

set(CPACK_GENERATOR TGZ)
include(CPack)
