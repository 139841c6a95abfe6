#pragma once

// Reads that graft makes up, and how much to believe of the replies.

#include <functional>
#include <optional>
#include <string>

#include "backends/provider/ways/likely_key.h"

namespace graft::provider {

struct Guess {
  enum class Reply { refused, nothing, object };

  Reply reply = Reply::refused;
  std::optional<Object> object;
  Value stub;           // what the provider made of it before any read
  std::string refusal;  // the provider's error, if it gave one
};

// Gives the state to read, or null if the provider knows at once that there is nothing. It may throw.
using StubMaker = std::function<plugin::Instance(const NameParts&)>;

// Reads what the parts lead to. A plain error is a refusal of the guess; a denial or a passing fault is thrown.
// An object counts only if a name that cannot exist does not give the same.
Guess try_guess(const Reader& reader, const NameParts& parts, const StubMaker& make_stub, const std::string& id);

// Runs a call that the provider may have no use for. Returns whether it had.
bool is_understood(const std::function<void()>& call);

// By an id that a list gave, which an import may want joined with declared fields.
std::optional<Object> read_assigned_id(const Reader& reader, const Value& fields, const std::string& id);
Objects read_assigned_ids(const Reader& reader, const Value& fields, const Names& ids);  // throws if one is not read

// The object that the data source of the type's name gives, if any, read as the resource. Nothing if that cannot be
// told.
std::optional<Objects> read_through_data_source(const Reader& reader, const Value& fields, const Value& arguments);

// An import knows nothing of a scope that no id holds, so the read has to be told.
plugin::Instance with_unspelt_scopes(const ResourceType& type, plugin::Instance stub, const NameParts& parts);

// It lacks a field that it cannot be without, and holds nothing but its name.
bool is_hollow(const ResourceType& type, const Object& object);
std::string unheard_of_ending();
bool answers_anything(const std::function<std::optional<Object>()>& read_unheard_of);

}  // namespace graft::provider
