# graft_library(NAME USES ...) makes the library graft_NAME from the current folder's sources.
# Its tests, in the same folder under tests/unit, become the program test_NAME.
function(graft_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;PRIVATE;TESTS_USE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(graft_${name} STATIC ${sources})
  target_include_directories(graft_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(graft_${name} PRIVATE ${GRAFT_WARNINGS})
  target_link_libraries(graft_${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})

  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
  file(GLOB_RECURSE tests CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/unit/${folder}/*.cpp)
  if(GRAFT_TESTS AND tests)
    add_executable(test_${name} EXCLUDE_FROM_ALL ${tests})
    target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests/unit)
    # Tests spend their time in the compiler, not in running.
    target_compile_options(test_${name} PRIVATE ${GRAFT_WARNINGS} -O0)
    target_link_libraries(test_${name} PRIVATE graft_${name} ${arg_TESTS_USE} GTest::gmock GTest::gtest_main)
    add_dependencies(unit_tests test_${name})
    add_test(NAME ${name} COMMAND test_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
endfunction()

# absl_archives(OUTPUT MODULE) names the static libraries of a part of Abseil. Loading them would slow every run.
function(absl_archives output module)
  pkg_check_modules(${module} REQUIRED ${module})
  list(FILTER ${module}_STATIC_LIBRARIES INCLUDE REGEX "^absl")
  list(TRANSFORM ${module}_STATIC_LIBRARIES REPLACE ".+" "-l:lib\\0.a" OUTPUT_VARIABLE archives)
  set(${output} ${archives} PARENT_SCOPE)
endfunction()
