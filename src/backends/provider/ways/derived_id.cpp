#include <algorithm>

#include "backends/provider/derived.h"
#include "backends/provider/pattern.h"
#include "backends/provider/ways/guess.h"
#include "backends/provider/ways/way.h"
#include "core/text.h"

namespace graft::provider {
namespace {

// The declared values that a pattern names, the object's own name last.
NameParts parts_named_in(const ResourceType& type, const std::string& pattern, const Value& fields) {
  const Names named = fields_named_in(pattern);
  NameParts parts = name_parts(type, fields);
  std::erase_if(parts, [&](const NamePart& part) { return !is_among(part.path.str(), named); });
  return parts;
}

// A provider may report a name in another case or in a longer form than it was asked for.
bool answers_to(const Object& object, const NameParts& parts) {
  return std::ranges::all_of(differing_parts(parts, object, Unread::agrees), [&](const NamePart& part) {
    const auto plain = [](const std::string& text) { return lower(text.substr(0, text.find_last_not_of('/') + 1)); };
    return same_name(plain(part.path.find_in(object.state())->as_text()), plain(part.text()));
  });
}

Answer by_pattern(const Inquiry& inquiry, const std::string& pattern, const Value& fields) {
  const Reader& reader = inquiry.reader;
  const NameParts parts = parts_named_in(inquiry.type(), pattern, fields);
  const auto id_of = [&](const NameParts& values) {
    Value given = fields;
    for (const NamePart& part : values) part.path.edit_in(given) = part.value;
    return fill_text(pattern, reader.scope(given));
  };
  const auto make_stub = [&](const NameParts& values) {
    return with_unspelt_scopes(inquiry.type(), reader.stub_of(id_of(values)), inquiry.likely.parts());
  };
  const std::string means = parts.empty() ? "its type" : names_of(parts);
  Guess guess = inquiry.import_once(parts, make_stub, id_of(parts));
  if (guess.reply == Guess::Reply::refused) {
    return guess.refusal.empty() ? Answer()
                                 : Answer::cannot_tell(fmt::format("a read by {} failed: {}", means, guess.refusal));
  }
  if (guess.object) {
    // A namesake in another parent is for the composed ids to tell apart.
    NameParts key = inquiry.likely.parts();
    std::erase_if(key, [&](const NamePart& part) {
      return has_part(parts, part.path) || !tells_objects_apart(inquiry.type(), part);
    });
    const bool is_it = answers_to(*guess.object, parts) && answers_to(*guess.object, key);
    return is_it ? Answer::found(std::move(*guess.object), means) : Answer();
  }
  if (shows_assigned_ids(inquiry.type()) || !holds_whole_name(inquiry, fields_named_in(pattern))) return {};
  // An importer that splits the id into the very fields that it was made of shows that the pattern is right.
  const bool is_confirmed = !parts.empty() && differing_parts(parts, {{guess.stub}}, Unread::differs).empty();
  return {is_confirmed ? Answer::Kind::absent : Answer::Kind::probably_absent, means};
}

}  // namespace

bool fits_derived_id(const ResourceType& type, const Names& declared) {
  const std::string own_name = own_name_field(type);
  const auto may_have_value = [&](const std::string& name) {
    const Field* field = type.root().part(name);
    return is_among(name, declared) || (field != nullptr && field->optional && name != own_name);
  };
  return std::ranges::any_of(type.id_patterns(), [&](const std::string& pattern) {
    return !holds_assigned_part(pattern) && std::ranges::all_of(fields_named_in(pattern), may_have_value);
  });
}

// By the patterns of catalog/derived/. One that finds nothing may be wrong, so it seldom shows an absence.
Answer by_derived_id(const Inquiry& inquiry) {
  const Reader& reader = inquiry.reader;
  Answer best;
  if (!inquiry.is_guessed) return best;
  std::size_t most_fields = 0;
  for (const std::string& pattern : inquiry.type().id_patterns()) {
    if (holds_assigned_part(pattern)) continue;
    Value fields = inquiry.query.fields;
    const auto is_declared = [&](const std::string& name) { return !fields[name].is_null(); };
    if (!std::ranges::all_of(fields_named_in(pattern), is_declared)) fields = with_planned_defaults(reader, fields);
    if (fill_text(pattern, reader.scope(fields)).empty()) continue;
    // A shorter form is for a declaration that leaves a part out. For any other it names a namesake.
    const std::size_t field_count = fields_named_in(pattern).size();
    if (field_count < most_fields) continue;
    most_fields = field_count;
    Answer answer = by_pattern(inquiry, pattern, fields);
    if (answer.kind > best.kind || (answer.kind == best.kind && best.text.empty())) best = std::move(answer);
    if (best.kind >= Answer::Kind::absent) break;
  }
  return best;
}

}  // namespace graft::provider
