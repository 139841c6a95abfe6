graft_library(ledger USES graft_model graft_kube PRIVATE graft_input TESTS_USE graft_input)
