graft_library(dialects USES graft_model graft_input graft_catalog)
