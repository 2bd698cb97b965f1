# The kit: the headers, cuconst-audit and cuconst_target().
add_library(cuconst INTERFACE)
add_library(cuconst::cuconst ALIAS cuconst)
target_include_directories(cuconst INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_compile_features(cuconst INTERFACE cxx_std_20)

include(../cmake/CuconstTarget.cmake)

if(CUCONST_AUDIT)
  _cuconst_find_cuobjdump()
  add_executable(cuconst-audit
    audit/cuobjdump.cpp
    audit/elf.cpp
    audit/host_file.cpp
    audit/main.cpp
    audit/names.cpp
    audit/report.cpp
    audit/survey.cpp)
  add_executable(cuconst::audit ALIAS cuconst-audit)
  target_compile_features(cuconst-audit PRIVATE cxx_std_20)
  target_link_libraries(cuconst-audit PRIVATE $<TARGET_NAME_IF_EXISTS:cuconst::warnings>)
  target_compile_definitions(cuconst-audit PRIVATE CUCONST_CUOBJDUMP="${CUCONST_CUOBJDUMP}")
  set_target_properties(cuconst-audit PROPERTIES
    EXPORT_NAME audit RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()
