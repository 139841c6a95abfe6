#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "ledger/store.h"

namespace graft::ledger {

// Keeps a stack's ledger in FOLDER/STACK, in files that only their owner can read.
std::shared_ptr<Store> file_store(const std::filesystem::path& folder, const std::string& stack,
                                  Time& time = system_time());

}  // namespace graft::ledger
