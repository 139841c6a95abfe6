graft_library(aws USES graft_core graft_http graft_process PRIVATE graft_input)
