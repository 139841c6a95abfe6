#include "backends/provider/aliases.h"

#include "core/path.h"

namespace graft::provider {
namespace {

// "sg-0a1 ingress tcp 22 22 10.0.0.0/8"
void add_entry_alias(const ResourceType& type, const Object& object, const Member& entry, Value& aliases) {
  const std::string field = entry.key.substr(0, entry.key.find_first_of(".["));
  if (type.collection(field) == nullptr) return;
  const std::string& holder = object.state()["id"].str();
  std::string member = std::get<std::string>(Path::parse(entry.key).steps().back());
  if (entry.value["self"].is_true()) member.replace(member.rfind(' ') + 1, member.size(), holder);
  aliases.set(entry.key, fmt::format("{} {} {}", holder, field, member));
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
  }
}

}  // namespace graft::provider
