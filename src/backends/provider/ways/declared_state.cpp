#include "backends/provider/pattern.h"
#include "backends/provider/states.h"
#include "backends/provider/ways/guess.h"
#include "backends/provider/ways/way.h"
#include "core/text.h"

namespace graft::provider {

// Many types read an object by the fields of its state, and some of those have no import at all.
Answer by_declared_state(const Inquiry& inquiry) {
  const NameParts& key = inquiry.likely.parts();
  const bool is_known_to = inquiry.type().entry().reads_by_fields;
  if (key.empty() || (!is_known_to && shows_assigned_ids(inquiry.type()))) return {};
  // A type that is known to may go by any of its fields, such as a grant's condition.
  const Value others = is_known_to ? without_unknowns(inquiry.query.fields) : Value::map();
  const auto make_stub = [&](const NameParts& parts) {
    const NameParts own = with_role(parts, NamePart::Role::own_name);
    Names words;
    for (const NamePart& part : own.empty() ? parts : NameParts{own.back()}) words.push_back(part.text());
    Value fields = others;
    for (const NamePart& part : parts) part.path.edit_in(fields) = part.value;
    const std::string id = fill_text(inquiry.type().entry().id, inquiry.reader.scope(fields));
    return inquiry.reader.stub_with(fields, is_known_to && !id.empty() ? id : join(words, "/"));
  };
  Guess guess = try_guess(inquiry.reader, key, make_stub, make_stub(key).state["id"].str());
  if (guess.object && differing_parts(key, *guess.object, Unread::differs).empty()) {
    return Answer::found(std::move(*guess.object), names_of(key));
  }
  const bool is_absent =
      guess.reply == Guess::Reply::nothing && (is_known_to || inquiry.type().provider().reads_by_fields);
  return is_absent ? Answer::absent(names_of(key)) : Answer();
}

}  // namespace graft::provider
