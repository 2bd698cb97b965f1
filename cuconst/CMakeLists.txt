# The kit: the headers, and cuconst_target().
add_library(cuconst INTERFACE)
add_library(cuconst::cuconst ALIAS cuconst)
target_sources(cuconst INTERFACE FILE_SET HEADERS BASE_DIRS include)
target_compile_features(cuconst INTERFACE cxx_std_20)

include(../cmake/CuconstTarget.cmake)
