graft_library(kubernetes USES graft_model graft_kube PRIVATE graft_input TESTS_USE graft_input)
