# Tests that compile, configure or link something, with this build's tools.
add_executable(build_tests
  audit_test.cpp
  docs_test.cpp
  harness_test.cpp
  link_test.cpp
  misuse_test.cpp
  package_test.cpp
  plain_test.cpp
  program_test.cpp
  starter_test.cpp)
target_link_libraries(build_tests PRIVATE test_support)
target_compile_definitions(build_tests PRIVATE
  CMAKE="${CMAKE_COMMAND}" NVCC="${CMAKE_CUDA_COMPILER}" CXX="${CMAKE_CXX_COMPILER}"
  CUDA_INCLUDE="$<JOIN:${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES},:>"
  AUDIT="$<TARGET_FILE:cuconst-audit>" CUOBJDUMP="${CUCONST_CUOBJDUMP}"
  CATCH2_DIR="${Catch2_DIR}"
  HARNESS="$<TARGET_FILE:harness>")
cuconst_test(build_tests)

add_executable(harness harness.cpp)
target_link_libraries(harness PRIVATE test_main)
cuconst_target(harness)
add_dependencies(build_tests harness cloth cuconst-audit)
