#include "backends/provider/ways/guess.h"
#include "backends/provider/ways/way.h"
#include "core/text.h"

namespace graft::provider {

// Many types read an object by the fields of its state, and some of those have no import at all.
Answer by_declared_state(const Inquiry& inquiry) {
  const NameParts& key = inquiry.likely.parts();
  if (key.empty() || shows_assigned_ids(inquiry.type())) return {};
  const auto make_stub = [&](const NameParts& parts) {
    const NameParts own = with_role(parts, NamePart::Role::own_name);
    Names words;
    for (const NamePart& part : own.empty() ? parts : NameParts{own.back()}) words.push_back(part.text());
    return inquiry.reader.stub_with(fields_of(parts), join(words, "/"));
  };
  Guess guess = try_guess(inquiry.reader, key, make_stub, make_stub(key).state["id"].str());
  if (guess.object && differing_parts(key, *guess.object, Unread::differs).empty()) {
    return Answer::found(std::move(*guess.object), names_of(key));
  }
  const bool is_absent = guess.reply == Guess::Reply::nothing && inquiry.type().provider().reads_by_fields;
  return is_absent ? Answer::absent(names_of(key)) : Answer();
}

}  // namespace graft::provider
