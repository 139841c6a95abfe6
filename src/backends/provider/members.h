#pragma once

// The delete of a type that is only a set of members, which takes every member with it, whoever added it.

#include "backends/provider/observer.h"

namespace graft::provider {

bool is_only_a_document(const ResourceType& type);  // such as a bucket's policy
std::size_t count_foreign_members(const ResourceType& type, const Subject& subject, const Value& live_entries);

// Says what becomes of the members that graft never declared.
void note_foreign_members(const Change& change, const FoundObject& found, Names& notes);

// Throws a transient error if the delete would now drop others than the plan counted.
void expect_same_members(const FoundObject& found, const Object& fresh);

// If the members are entries and some are foreign, removes graft's own in place of the delete, and returns true.
bool remove_own_members(const Change& change, const FoundObject& found);

}  // namespace graft::provider
