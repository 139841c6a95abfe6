#include "backends/provider/type_catalog.h"

#include <algorithm>

#include "catalog/catalog.h"
#include "core/keys.h"

namespace graft::provider {
namespace {

void expect_keys(const Value& map, std::string_view what, const Names& known) {
  Diagnostics diagnostics;
  check_keys(map, what, known, diagnostics);
  diagnostics.throw_if_any();
}

Step read_step(const Value& step) {
  if (step.is_string()) return {.take = step};
  expect_keys(step, "a step",
              {"data", "list", "identity", "read", "with", "each", "where", "take", "contains", "missing"});
  return {.data = step["data"].str(),
          .list = step["list"].str(),
          .identity = step["identity"].str(),
          .read = step["read"].str(),
          .with = step["with"],
          .each = step["each"].str(),
          .where = step["where"],
          .take = step["take"],
          .contains = step["contains"].str(),
          .missing = read_names(step["missing"])};
}

std::map<std::string, Search> read_searches(const Value& map) {
  std::map<std::string, Search> searches;
  for (const Member& member : map.members()) searches[member.key] = read_search(member.value);
  return searches;
}

Key read_key(const Value& key) {
  if (key.is_list()) return {.fields = read_names(key)};
  expect_keys(key, "a key", {"fields", "optional", "given", "import", "search", "weak", "falls_back"});
  return {.fields = read_names(key["fields"]),
          .optional = read_names(key["optional"]),
          .given = read_names(key["given"]),
          .import = key["import"].str(),
          .search = read_search(key["search"]),
          .weak = key["weak"].is_true(),
          .falls_back = key["falls_back"].is_true()};
}

Collection read_collection(const Member& member) {
  const Value& rules = member.value;
  expect_keys(rules, "a collection", {"key", "split", "loose", "empty"});
  return {member.key, read_names(rules["key"]), read_names(rules["split"]), read_names(rules["loose"]), rules["empty"]};
}

Meanings read_meanings(const Value& map) {
  static const Meanings by_name{{"cidr", Meaning::cidr},           {"protocol", Meaning::protocol},
                                {"port", Meaning::port},           {"version", Meaning::version},
                                {"any_case", Meaning::any_case},   {"dns_name", Meaning::dns_name},
                                {"last_part", Meaning::last_part}, {"url", Meaning::url}};
  Meanings meanings;
  for (const Member& member : map.members()) {
    const auto found = by_name.find(member.value.str());
    if (found == by_name.end()) fail_at(member.value.position(), "unknown way to compare: " + member.value.str());
    meanings[member.key] = found->second;
  }
  return meanings;
}

template <typename Entry>
std::map<std::string, Entry> load_entries(std::string_view prefix, Entry (*read)(const Value&)) {
  std::map<std::string, Entry> entries;
  const Value all = catalog::load(prefix);
  for (const Member& member : all.members()) entries[member.key] = read(member.value);
  return entries;
}

}  // namespace

Names read_names(const Value& list) {
  Names names;
  for (const Value& item : list.items()) names.push_back(item.as_string());
  return names;
}

Search read_search(const Value& steps) {
  if (!steps.is_list() && !steps.is_null()) return {read_step(steps)};
  Search search;
  for (const Value& step : steps.items()) search.push_back(read_step(step));
  return search;
}

bool is_among(std::string_view name, const Names& names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

TypeEntry read_type_entry(const Value& entry) {
  expect_keys(entry, "a type", {"id",        "uid",     "keys",           "renamable",  "defaults",    "tagged",
                                "arn_type",  "bulk",    "confirm_absent", "missing",    "check_id",    "holds_data",
                                "tags",      "entries", "compare",        "unreadable", "create_only", "options",
                                "on_delete", "pending", "ready",          "one_of",     "claims",      "primed"});
  const bool in_tagging_api = entry["tagged"] != Value(false);
  TypeEntry type{.uid = entry["uid"].str(),
                 .renamable = read_names(entry["renamable"]),
                 .defaults = read_searches(entry["defaults"]),
                 .tagged = in_tagging_api ? read_search(entry["tagged"]) : Search(),
                 .in_tagging_api = in_tagging_api,
                 .arn_type = entry["arn_type"].str(),
                 .confirm_absent = read_search(entry["confirm_absent"]),
                 .missing = read_names(entry["missing"]),
                 .check_id = entry["check_id"].is_true(),
                 .holds_data = entry["holds_data"].is_true(),
                 .tags = entry["tags"].str(),
                 .meanings = read_meanings(entry["compare"]),
                 .primed = read_names(entry["primed"]),
                 .unreadable = read_names(entry["unreadable"]),
                 .create_only = read_names(entry["create_only"]),
                 .options = read_names(entry["options"]),
                 .on_delete = entry["on_delete"],
                 .pending = entry["pending"].str(),
                 .ready = entry["ready"]};
  if (entry.contains("id")) type.id = entry["id"].as_string();
  for (const Value& key : entry["keys"].items()) type.keys.push_back(read_key(key));
  for (const Value& claim : entry["claims"].items()) type.claims.push_back(read_search(claim));
  for (const Value& group : entry["one_of"].items()) type.one_of.push_back(read_names(group));
  for (const Member& member : entry["entries"].members()) type.collections.push_back(read_collection(member));
  if (const Value* bulk = entry.find("bulk")) {
    expect_keys(*bulk, "bulk", {"with", "ids"});
    type.bulk = {(*bulk)["with"], read_search((*bulk)["ids"])};
  }
  return type;
}

ProviderEntry read_provider_entry(const Value& entry) {
  expect_keys(entry, "a provider",
              {"ledger_only", "config", "facts", "known_facts", "place", "tags", "all_tags", "plain_tags",
               "default_tags", "arns_by_tags", "region_field", "data_endings", "missing", "compare", "create_only",
               "options", "several", "on_delete"});
  return {.ledger_only = entry["ledger_only"].is_true(),
          .config = entry["config"],
          .facts = read_searches(entry["facts"]),
          .known_facts = read_searches(entry["known_facts"]),
          .place = read_names(entry["place"]),
          .tags = entry["tags"].str(),
          .all_tags = read_names(entry["all_tags"]),
          .plain_tags = entry["plain_tags"].is_true(),
          .default_tags = entry["default_tags"].str(),
          .arns_by_tags = read_search(entry["arns_by_tags"]),
          .region_field = entry["region_field"].str(),
          .data_endings = read_names(entry["data_endings"]),
          .missing = read_names(entry["missing"]),
          .several = read_names(entry["several"]),
          .meanings = read_meanings(entry["compare"]),
          .create_only = read_names(entry["create_only"]),
          .options = read_names(entry["options"]),
          .on_delete = entry["on_delete"]};
}

const std::map<std::string, TypeEntry>& type_entries() {
  static const auto entries = load_entries("types/", read_type_entry);
  return entries;
}

bool is_catalogued(const std::string& type) { return type_entries().contains(type); }

const ProviderEntry& provider_entry(const std::string& provider) {
  static const auto entries = load_entries("providers.yaml", read_provider_entry);
  static const ProviderEntry blank;
  const auto found = entries.find(provider);
  return found == entries.end() ? blank : found->second;
}

}  // namespace graft::provider
