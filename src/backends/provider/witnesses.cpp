#include "backends/provider/witnesses.h"

#include <algorithm>

#include "core/digests.h"
#include "core/encoding.h"
#include "core/files.h"

namespace graft::provider {
namespace {

// What `whole` has in the places that `part` declares.
Value cut_like(const Value& part, const Value& whole) {
  if (part.is_scalar() && whole.is_scalar() && part.as_text() == whole.as_text()) return part;
  Value cut = part;
  if (part.is_map() && (whole.is_map() || whole.is_null())) {
    for (Member& member : cut.edit_members()) member.value = cut_like(member.value, whole[member.key]);
  } else if (part.is_list() && part.size() == whole.size() && !whole.is_map()) {
    for (std::size_t index = 0; index < part.size(); ++index) {
      cut.edit_items()[index] = cut_like(part.items()[index], whole.items()[index]);
    }
  } else if (!part.is_null()) {
    cut = whole;
  }
  return cut;
}

// Nothing if it cannot be told, as of a file that the run has yet to write.
std::optional<bool> witness_agrees(Witness::Form form, const Value& declared, const Value& shown) {
  using Form = Witness::Form;
  if (form == Form::same) return declared == shown;
  const bool is_file = form == Form::file_md5 || form == Form::file_sha256;
  std::optional<std::string> bytes = declared.str();
  if (is_file) bytes = read_file_if_present(declared.str());
  if (form == Form::decoded_md5) bytes = base64_decode(declared.str());
  if (!bytes) return std::nullopt;
  return shown.str() == (form == Form::file_sha256 ? base64_encode(sha256_of(*bytes)) : hex_encode(md5_of(*bytes)));
}

}  // namespace

void heed_witnesses(const ResourceType& type, const Value& fields, Object& object) {
  Value& state = object.instance.state;
  for (const Witness& rule : type.entry().witnesses) {
    const Value& declared = fields[rule.field];
    if (declared.is_null() || declared.contains_unknown()) continue;
    const Value shown = state[rule.witness];
    if (rule.form == Witness::Form::part && !shown.is_null()) {
      state.set(rule.field, cut_like(declared, shown));
      continue;
    }
    const bool is_mute = shown.is_null() || shown == Value("") ||
                         std::ranges::any_of(rule.unless.members(), [&](const Member& condition) {
                           return is_like_any(state[condition.key].str(), {condition.value.str()});
                         });
    // Then it is like a password: the object is taken to have it at first contact.
    if (is_mute && state[rule.field].is_null()) state.set(rule.field, declared);
    const std::optional<bool> agrees = is_mute ? std::nullopt : witness_agrees(rule.form, declared, shown);
    if (agrees && (*agrees || state[rule.field] == declared)) state.set(rule.field, *agrees ? declared : Value());
  }
}

}  // namespace graft::provider
