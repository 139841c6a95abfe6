#include "backends/provider/backend_state.h"

#include "backends/provider/meaning.h"
#include "backends/provider/states.h"
#include "core/encoding.h"

namespace graft::provider {
namespace {

constexpr int memo_format = 1;

}  // namespace

BackendState BackendState::read(const Value& stored) {
  if (stored["format"].int_or(memo_format) > memo_format) {
    fail(ErrorKind::terminal, "its record in the ledger was written by a newer version of graft", "upgrade graft");
  }
  return {.id = stored["id"].str(),
          .region = stored["region"].str(),
          .key = stored["key"],
          .marked = stored["marked"].is_true(),
          .own_entry = stored["ownEntry"],
          .state = stored["state"],
          .schema_version = stored["schemaVersion"].int_or(0),
          .private_data = base64_decode(stored["private"].str()).value_or(""),
          .uid = stored["uid"].str(),
          .options = stored["options"],
          .sent = stored["sent"],
          .unheeded = stored["unheeded"],
          .twin = stored["twin"].str(),
          .declared = read_names(stored["declared"]),
          .items = read_names(stored["items"]),
          .turned = stored["turned"],
          .shared = stored["shared"],
          .ending = stored["ending"] == Value("complete") ? Ending::complete
                    : stored["ending"] == Value("failed") ? Ending::failed
                                                          : Ending::unknown,
          .made_anew = stored["madeAnew"].is_true()};
}

Value BackendState::stored() const {
  Value all = Value::map({{"format", memo_format},
                          {"id", id},
                          {"region", region},
                          {"key", key},
                          {"marked", marked},
                          {"ownEntry", own_entry},
                          {"state", state},
                          {"schemaVersion", schema_version},
                          {"private", base64_encode(private_data)},
                          {"uid", uid},
                          {"options", options},
                          {"sent", sent},
                          {"unheeded", unheeded},
                          {"twin", twin},
                          {"declared", Value::strings(declared)},
                          {"items", Value::strings(items)},
                          {"turned", turned},
                          {"shared", shared},
                          {"ending", ending == Ending::complete ? "complete"
                                     : ending == Ending::failed ? "failed"
                                                                : ""},
                          {"madeAnew", made_anew}});
  std::erase_if(all.edit_members(), [](const Member& member) { return is_blank(member.value); });
  return all;
}

void BackendState::remember(const Reader& reader, const Object& object) {
  const ResourceType& type = reader.type();
  region = reader.region();
  if (!type.provider().ledger_only) id = object.id;
  if (type.catalogued() && !id.empty()) return;
  uid = object.uid;
  state = without_given_secrets(type.root(), object.state());
  schema_version = type.schema_version();
  private_data = object.instance.private_data;
}

std::optional<Object> BackendState::recall(const Reader& reader) const {
  if (state.is_null()) return id.empty() ? std::nullopt : reader.by_id(id);
  // Also at the same version, since fields come and go without a new one.
  const Value current = reader.cloud().client().upgrade(reader.type().name(), schema_version, state);
  std::optional<Object> object = reader.by_state({current, private_data});
  if (object) {
    object->id = id;
    object->uid = uid;
  }
  return object;
}

}  // namespace graft::provider
