#include <algorithm>

#include "backends/provider/meaning.h"
#include "backends/provider/states.h"
#include "backends/provider/ways/way.h"
#include "core/text.h"

namespace graft::provider {

// A type that is only a set of members, such as a policy's attachments, exists when the set has any.
Answer by_members(const Inquiry& inquiry) {
  const ResourceType& type = inquiry.type();
  if (type.entry().members.empty()) return {};
  const Value& fields = inquiry.query.fields;
  const Value planned = inquiry.reader.cloud()
                            .client()
                            .plan(type.name(), {}, proposed_state(type.root(), {}, fields), fields)
                            .planned.state;
  Value known = without_unknowns(planned);
  for (const Field& field : type.root().parts) {
    if (type.holds_members(field) && !is_among(field.name, type.entry().primed)) known.erase(field.name);
  }
  const std::string id = join(strings_in(identifying_fields(type, fields)), "/");
  std::optional<Object> object = inquiry.reader.by_stub(inquiry.reader.stub_with(known, id), id);
  const auto has_any = [&](const Field& field) {
    return type.holds_members(field) && !is_blank(object->state()[field.name]);
  };
  if (!object || std::ranges::none_of(type.root().parts, has_any)) return Answer::absent("its members");
  return Answer::found(std::move(*object), "its members");
}

}  // namespace graft::provider
