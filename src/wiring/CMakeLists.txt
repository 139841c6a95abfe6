graft_library(wiring USES graft_model graft_ledger graft_provider graft_kube)
