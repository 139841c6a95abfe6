find_package(ZLIB REQUIRED)
graft_library(ledger USES graft_model PRIVATE graft_input ZLIB::ZLIB)
