include(libraries.cmake)

add_library(host STATIC
  canvas.cpp
  cpu_simulation.cpp
  cpu_step.cpp
  gpu_simulation.cpp
  memory.cpp
  mesh.cpp
  output_file.cpp
  picture.cpp
  run.cpp
  scene.cpp
  stability.cpp
  upload.cu)
target_link_libraries(host
  PUBLIC kernels
  PRIVATE fmt::fmt-header-only tomlplusplus::tomlplusplus PNG::PNG OpenMP::OpenMP_CXX)
cuconst_target(host)

# Lets the CPU step vectorise. Nothing in that file looks for NaN.
set_property(SOURCE cpu_step.cpp PROPERTY COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU,Clang>:-ffast-math>")

add_executable(cloth main.cpp)
target_link_libraries(cloth PRIVATE host CLI11::CLI11 fmt::fmt-header-only)
target_compile_definitions(cloth PRIVATE
  CLOTH_VERSION="${PROJECT_VERSION}" CLOTH_LINK_MODE="${CUCONST_MODE}")
set_property(TARGET cloth PROPERTY RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
cuconst_target(cloth)
