find_package(absl REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

graft_library(cel USES graft_core PRIVATE graft_input absl::time PkgConfig::re2 OpenSSL::Crypto TESTS_USE graft_input)
