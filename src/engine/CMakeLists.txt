graft_library(engine USES graft_model graft_policy TESTS_USE graft_input graft_ledger)
