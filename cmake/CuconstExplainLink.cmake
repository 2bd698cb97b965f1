# cmake -P CuconstExplainLink.cmake -- <link command>
# Runs a link against a shared library of kernels, and gives the reason that nvlink leaves out.
set(command "")
math(EXPR last "${CMAKE_ARGC} - 1")
foreach(n RANGE 4 ${last})
  list(APPEND command "${CMAKE_ARGV${n}}")
endforeach()
execute_process(COMMAND ${command} RESULT_VARIABLE failed ERROR_VARIABLE errors ECHO_ERROR_VARIABLE)
if(failed AND errors MATCHES "nvlink[^\n]*Undefined reference")
  message(FATAL_ERROR
    "nvlink does not look inside shared libraries. Each shared library has a device link of its "
    "own, so keep a constant or device function and all its readers in one, or make that library STATIC.")
elseif(failed)
  message(FATAL_ERROR "The link failed.")
endif()
