find_package(simdjson REQUIRED)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)

graft_library(input USES graft_core PRIVATE simdjson::simdjson PkgConfig::yaml)
