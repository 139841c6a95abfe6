#pragma once

#include <memory>
#include <string>

#include "ledger/bucket.h"

namespace graft::wiring {

// The objects under s3://BUCKET[/PREFIX][?profile=NAME&region=NAME]. It contacts nothing until it is used.
// `what` is kept there, for errors: "the ledger".
std::shared_ptr<ledger::Bucket> s3_bucket(const std::string& url, std::string what);

}  // namespace graft::wiring
