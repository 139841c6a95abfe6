#include "backends/provider/aliases.h"

#include "backends/provider/collections.h"
#include "core/path.h"

namespace graft::provider {
namespace {

// "sg-0a1 ingress tcp 22 22 10.0.0.0/8"
void add_entry_alias(const ResourceType& type, const Object& object, const Member& entry, Value& aliases) {
  const std::string field = entry.key.substr(0, entry.key.find_first_of(".["));
  if (type.collection(field) == nullptr || type.collection(field)->document) return;
  const std::string& holder = object.state()["id"].str();
  std::string member = std::get<std::string>(Path::parse(entry.key).steps().back());
  if (entry.value["self"].is_true()) member.replace(member.rfind(' ') + 1, member.size(), holder);
  aliases.set(entry.key, fmt::format("{} {} {}", holder, field, member));
}

// A statement is the same inside its queue, and in the resource that is the queue's policy.
void add_document_aliases(const ResourceType& type, const Object& object, const Value& entries, Value& aliases) {
  for (const Collection& each : collections_of(type)) {
    if (!each.document || (!each.document->is_whole_object && each.document->own_type.empty())) continue;
    const std::string& own_type = each.document->is_whole_object ? type.name() : each.document->own_type;
    for (const Member& entry : entries.members()) {
      if (path_within(entry.key, each.name)) aliases.set(entry.key, alias_of(own_type, object.id + " " + entry.key));
    }
  }
}

}  // namespace

void name_aliases(const Reader& reader, const Object& object, const Value& declared_entries, Observation& observed) {
  const ResourceType& type = reader.type();
  for (const Search& search : type.entry().claims) {
    for (const Value& alias : reader.cloud().search(search, object.meaning, reader.region())) {
      observed.aliases.push_back(alias.str());
    }
  }
  // Outside the catalog a uid is spelt as the object was reached.
  if (const std::string& arn = object.state()["arn"].str(); !type.catalogued() && !arn.empty()) {
    observed.aliases.push_back(alias_of(type.name(), arn + " " + object.state()["name"].str()));
  }
  for (const Value& entries : {observed.entries, declared_entries}) {
    for (const Member& entry : entries.members()) add_entry_alias(type, object, entry, observed.entry_aliases);
    if (!object.id.empty()) add_document_aliases(type, object, entries, observed.entry_aliases);
  }
}

}  // namespace graft::provider
