graft_library(process USES graft_core)
