graft_library(model USES graft_core graft_cel TESTS_USE graft_input)
