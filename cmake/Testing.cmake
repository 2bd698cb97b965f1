# cuconst_test(<target>): makes an executable a Catch2 test program, and lists its tests in CTest.
include_guard(GLOBAL)

cuconst_require(Catch2 3.4 catch2
  URL https://github.com/catchorg/Catch2/archive/v3.6.0.tar.gz
  URL_HASH SHA256=485932259a75c7c6b72d4b874242c489ea5155d17efa345eb8cc72159f49f356)
FetchContent_GetProperties(Catch2)
if(catch2_POPULATED)
  include("${catch2_SOURCE_DIR}/extras/Catch.cmake")
else()
  include("${Catch2_DIR}/Catch.cmake")
endif()

add_library(test_main OBJECT "${CMAKE_CURRENT_LIST_DIR}/testing/main.cpp")
target_include_directories(test_main PUBLIC "${CMAKE_CURRENT_LIST_DIR}/testing")
target_link_libraries(test_main PUBLIC Catch2::Catch2 warnings)
cuconst_target(test_main)

function(cuconst_test target)
  target_link_libraries(${target} PRIVATE test_main)
  cuconst_target(${target})
  catch_discover_tests(${target} PROPERTIES SKIP_RETURN_CODE 4 TIMEOUT 300 ${ARGN})

  # CTest does not print why a test was skipped, so the first test program says it at the end.
  get_property(done GLOBAL PROPERTY CUCONST_SKIP_REASON)
  if(NOT done)
    set_property(GLOBAL PROPERTY CUCONST_SKIP_REASON TRUE)
    file(GENERATE OUTPUT "${CMAKE_BINARY_DIR}/CTestCustom.cmake" CONTENT
         "set(CTEST_CUSTOM_POST_TEST [[\"$<TARGET_FILE:${target}>\" --why-skipped]])\n")
  endif()
endfunction()
