graft_library(documents USES graft_model PRIVATE graft_catalog graft_input TESTS_USE graft_input)
