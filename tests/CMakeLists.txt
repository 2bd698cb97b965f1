include(../cmake/Testing.cmake)

add_library(test_support STATIC support/shell.cpp)
target_include_directories(test_support PUBLIC . ..)
target_link_libraries(test_support PUBLIC Catch2::Catch2 warnings)
target_compile_features(test_support PUBLIC cxx_std_20)
target_compile_definitions(test_support PUBLIC
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BINARY_DIR="${PROJECT_BINARY_DIR}" LINK_MODE="${CUCONST_MODE}")

add_subdirectory(constant)
add_subdirectory(recipes)
add_subdirectory(cloth)
add_subdirectory(build)

# [unsanitized] tests are long, depend on timing, or run another program or library.
cmake_path(GET CMAKE_CUDA_COMPILER PARENT_PATH toolkit_bin)
find_program(COMPUTE_SANITIZER compute-sanitizer HINTS "${toolkit_bin}")
if(COMPUTE_SANITIZER)
  set(commands "")
  foreach(tool memcheck racecheck initcheck)
    foreach(program constant_tests recipe_tests cloth_tests)
      list(APPEND commands COMMAND "${COMPUTE_SANITIZER}" --tool ${tool} --error-exitcode 1
           --report-api-errors no $<TARGET_FILE:${program}> "[gpu]~[unsanitized]")
    endforeach()
  endforeach()
else()
  set(commands COMMAND "${CMAKE_COMMAND}" -E echo "compute-sanitizer is not on the PATH."
               COMMAND "${CMAKE_COMMAND}" -E false)
endif()
add_custom_target(sanitize ${commands} VERBATIM USES_TERMINAL)
