graft_library(ownership USES graft_model TESTS_USE graft_input)
