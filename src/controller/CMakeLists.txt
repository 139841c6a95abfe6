pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
find_library(PROMETHEUS_CORE prometheus-cpp-core REQUIRED)

graft_library(controller USES graft_wiring graft_engine graft_dialects graft_catalog graft_input
              PRIVATE PkgConfig::httplib ${PROMETHEUS_CORE})
