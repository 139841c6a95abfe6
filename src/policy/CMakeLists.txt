find_package(rapidcheck QUIET)
graft_library(policy USES graft_model TESTS_USE graft_input rapidcheck)
