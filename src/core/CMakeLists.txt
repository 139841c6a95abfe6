find_package(ZLIB REQUIRED)
graft_library(core USES fmt::fmt Threads::Threads PRIVATE OpenSSL::Crypto ZLIB::ZLIB)
