#pragma once

#include <memory>
#include <string>

#include "ledger/bucket.h"
#include "ledger/store.h"

namespace graft::ledger {

// Keeps a ledger in the objects STACK/head and STACK/NAME.segment, and its lock in STACK/lock.
std::shared_ptr<Store> bucket_store(std::shared_ptr<Bucket> bucket, const std::string& stack,
                                    Time& time = system_time());

}  // namespace graft::ledger
