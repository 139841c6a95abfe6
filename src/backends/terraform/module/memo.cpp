#include "backends/terraform/module/memo.h"

#include "core/encoding.h"
#include "core/json_writer.h"
#include "core/utf8.h"
#include "input/json.h"

namespace graft::terraform {
namespace {

constexpr int memo_format = 2;

Value without_empty_members(Value map) {
  std::erase_if(map.edit_members(), [](const Member& member) {
    const Value& value = member.value;
    return value.is_null() || value == Value("") || value == Value(false) || value == Value::list();
  });
  return map;
}

Value stored_set(const std::set<std::string>& texts) { return Value::strings({texts.begin(), texts.end()}); }

std::set<std::string> read_set(const Value& list) {
  std::set<std::string> texts;
  for (const Value& item : list.items()) texts.insert(item.str());
  return texts;
}

Value stored_source(const Source& source) {
  Value stored = Value::map({{"root", source.root}, {"executables", stored_set(source.executables)}});
  for (const auto& [name, bytes] : source.files) {
    const bool is_text = is_utf8(bytes);
    stored.edit(is_text ? "text" : "base64").set(name, sensitive(is_text ? bytes : base64_encode(bytes)));
  }
  return without_empty_members(stored);
}

Source read_source(const Value& stored) {
  Source source{.root = stored["root"].str(), .executables = read_set(stored["executables"])};
  for (const Member& file : stored["text"].members()) source.files[file.key] = file.value.str();
  for (const Member& file : stored["base64"].members()) {
    source.files[file.key] = base64_decode(file.value.str()).value_or("");
  }
  return source;
}

Value stored_part(const PartMemo& part) {
  Value stored = Value::map({{"type", part.type},
                             {"provider", part.provider},
                             {"id", part.id},
                             {"uid", part.uid},
                             {"importId", part.import_id},
                             {"firstUid", part.first_uid == part.uid ? "" : part.first_uid},
                             {"made", part.is_made},
                             {"assigned", part.evidence == Evidence::assigned_id},
                             {"lookMisses", part.evidence == Evidence::look_misses},
                             {"created", part.owns_its_items},
                             {"inherited", part.inherited},
                             {"items", stored_set(part.items)},
                             {"turned", part.turned},
                             {"withheld", part.withheld},
                             {"drawn", stored_set(part.drawn)},
                             {"tagsBeneath", part.tags_beneath},
                             {"defaults", part.defaults},
                             {"ignored", stored_set(part.ignored)}});
  if (const auto& pending = part.pending) {
    stored.set("pending", Value::map({{"token", pending->token}, {"wasFree", pending->was_free}, {"id", pending->id}}));
  }
  return without_empty_members(stored);
}

PartMemo read_part(const Value& stored) {
  PartMemo part{.type = stored["type"].str(),
                .provider = stored["provider"].str(),
                .id = stored["id"].str(),
                .uid = stored["uid"].str(),
                .import_id = stored["importId"].str(),
                .first_uid = stored[stored.contains("firstUid") ? "firstUid" : "uid"].str(),
                .inherited = stored["inherited"].is_true(),
                .is_made = stored["made"].is_true(),
                .evidence = stored["assigned"].is_true() ? Evidence::assigned_id : Evidence::none,
                .owns_its_items = stored["created"].is_true(),
                .items = read_set(stored["items"]),
                .turned = stored["turned"],
                .withheld = stored["withheld"],
                .drawn = read_set(stored["drawn"]),
                .tags_beneath = stored["tagsBeneath"],
                .defaults = stored["defaults"],
                .ignored = read_set(stored["ignored"])};
  if (const Value* pending = stored.find("pending")) {
    part.pending = {(*pending)["token"].str(), (*pending)["wasFree"].is_true(), (*pending)["id"].str()};
  }
  if (stored["lookMisses"].is_true()) part.evidence = Evidence::look_misses;
  return part;
}

}  // namespace

Value to_value(const ModuleMemo& memo) {
  Value stored = Value::map({{"version", memo_format},
                             {"salt", memo.salt},
                             {"source", stored_source(memo.source)},
                             {"inputs", memo.inputs},
                             {"state", sensitive(memo.state)},
                             {"providerVersions", memo.provider_versions},
                             {"providers", sensitive(to_json(memo.providers))},
                             {"secretOutputs", stored_set(memo.secret_outputs)}});
  for (const auto& [address, part] : memo.parts) stored.edit("parts").set(address, stored_part(part));
  for (const LockAttempt& attempt : memo.lock_attempts) {
    stored.edit("lockAttempts")
        .push_back(Value::map({{"who", attempt.who}, {"from", attempt.from_ms}, {"until", attempt.until_ms}}));
  }
  return without_empty_members(stored);
}

ModuleMemo read_memo(const Value& stored) {
  if (stored.is_null()) return {.salt = random_hex(16)};
  if (stored["version"].int_or(0) > memo_format) {
    fail(ErrorKind::terminal,
         fmt::format("the ledger has format {} for this module, and this graft reads {}", stored["version"].int_or(0),
                     memo_format),
         "a newer graft wrote it: use that release or a later one");
  }
  ModuleMemo memo{.salt = stored["salt"].str(),
                  .source = read_source(stored["source"]),
                  .inputs = stored["inputs"],
                  .state = stored["state"].str(),
                  .provider_versions = stored["providerVersions"].str(),
                  .providers = input::parse_json(stored["providers"].str(), "the ledger's record of a module"),
                  .secret_outputs = read_set(stored["secretOutputs"])};
  memo.wrote_documents_whole = stored["version"].int_or(0) < 2;
  for (const Member& part : stored["parts"].members()) memo.parts.emplace(part.key, read_part(part.value));
  for (const Value& attempt : stored["lockAttempts"].items()) {
    memo.lock_attempts.push_back({attempt["who"].str(), attempt["from"].int_or(0), attempt["until"].int_or(0)});
  }
  return memo;
}

}  // namespace graft::terraform
