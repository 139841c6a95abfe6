if(GRAFT_TESTS)
  find_package(rapidcheck REQUIRED)
endif()
graft_library(policy USES graft_model TESTS_USE graft_input rapidcheck)
