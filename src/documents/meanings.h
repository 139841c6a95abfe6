#pragma once

// One spelling for all items that mean the same. Each is a spelling that the service accepts.

#include "documents/rule.h"

namespace graft::documents {

Value meaning_of(const Rule& rule, const Value& item);

// A block without the fields that are false, 0, empty or as in `unset`, at any depth.
Value without_unset(const Value& block, const Value& unset);

}  // namespace graft::documents
