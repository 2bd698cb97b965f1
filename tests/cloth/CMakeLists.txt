add_executable(cloth_tests
  closed_form_test.cpp
  command_test.cpp
  constants_test.cpp
  reference.cpp
  reference_test.cpp
  scene_test.cpp)
target_link_libraries(cloth_tests PRIVATE host test_support PNG::PNG)
add_dependencies(cloth_tests cloth)
cuconst_test(cloth_tests)
