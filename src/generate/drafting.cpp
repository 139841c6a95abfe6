#include "generate/drafting.h"

#include <algorithm>

#include "backends/provider/differences.h"
#include "backends/provider/lookup.h"
#include "backends/provider/observer.h"
#include "backends/provider/states.h"
#include "backends/provider/typing.h"
#include "core/text.h"
#include "generate/fields.h"

namespace graft::generate {
namespace {

using provider::Reader;
using provider::ResourceType;

// As the backend will read them.
Value as_typed(const ResourceType& type, const Value& fields) {
  Diagnostics ignored;
  return provider::with_types(fields, type.root(), type.name(), provider::Secrets::anywhere, ignored);
}

// A provider may refuse to plan so bare an object. The stack is then only longer.
Value planned_defaults(const Reader& reader, const Value& state) {
  const ResourceType& type = reader.type();
  const Value config = bare_fields(type, state);
  try {
    const Value proposed = provider::proposed_state(type.root(), {}, config);
    return reader.cloud().client().plan(type.name(), {}, proposed, config).planned.state;
  } catch (const Failure&) {
    return {};
  }
}

// A block of one is written as a map, where the provider's paths have an index.
Path as_written(const Path& path, const Value& fields) {
  Path written;
  for (const Path::Step& step : path.steps()) {
    const Value* reached = written.find_in(fields);
    if (std::holds_alternative<std::size_t>(step) && reached != nullptr && reached->is_map()) continue;
    written = std::visit([&](const auto& next) { return written / next; }, step);
  }
  return written;
}

// A read fills fields that exclude one another, such as a zone's name and its id, and values that cannot be sent.
bool drop_one_objection(const Reader& reader, Draft& draft) {
  const ResourceType& type = reader.type();
  std::optional<Path> last;
  for (const plugin::Objection& objection :
       reader.cloud().client().validate(draft.type, as_typed(type, draft.fields))) {
    const Path path = as_written(objection.path, draft.fields);
    const Value* value = path.steps().empty() ? nullptr : path.find_in(draft.fields);
    if (value == nullptr || objection.message.starts_with("Missing")) continue;
    const provider::Field* field = type.root().part(path.str());
    if (provider::is_among(path.str(), draft.key) || (field != nullptr && field->required)) continue;
    // A path ends at a set, so an objection to one part of a block would cost all its blocks.
    const std::string message = lower(objection.message);
    const bool is_conflict =
        message.find("conflict") != std::string::npos || message.find("combination") != std::string::npos;
    if ((value->is_scalar() || is_conflict) && (!last || last->str() < path.str())) last = path;
  }
  if (!last || !last->erase_in(draft.fields)) return false;
  const auto& block = std::get<std::string>(last->steps().front());
  if (draft.fields[block] == Value::map()) draft.fields.erase(block);
  return true;
}

void drop_differences(const ResourceType& type, const provider::Object& object, Value& fields) {
  for (const provider::Difference& difference : find_differences(type, as_typed(type, fields), object.state())) {
    if (!difference.unreadable) fields.erase(std::get<std::string>(difference.path.steps().front()));
  }
}

bool finds(const Reader& reader, const provider::Object& object, const Draft& draft, provider::ListCaches& caches) {
  const Value fields = as_typed(reader.type(), draft.fields);
  try {
    const auto found = look_for(reader, {.fields = fields, .find = draft.find, .cache = caches.find(reader, fields)});
    return found.object && found.object->uid == object.uid;
  } catch (const Failure& failure) {
    if (failure.error().kind != ErrorKind::terminal) throw;
    return false;
  }
}

}  // namespace

Value declarable_state(const ResourceType& type, const provider::Object& object) {
  Value state = object.state();
  std::erase_if(state.edit_members(), [&](const Member& field) { return type.is_option(field.key); });
  if (!type.tags().empty()) state.set(type.tags(), declarable_tags(object.tags));
  return state;
}

Draft draft_of(const Reader& reader, const provider::Object& object, const Value& state, provider::ListCaches& caches,
               Names& secrets) {
  const ResourceType& type = reader.type();
  Selection selection = select_fields(type, state, planned_defaults(reader, state), reader.cloud().facts());
  secrets = std::move(selection.secrets);
  Draft draft{.type = type.name(),
              .state = provider::visible_value(type, state, {}),
              .fields = std::move(selection.fields),
              .key = key_fields(type)};
  if (!reader.region().empty()) draft.fields.set(type.provider().region_field, reader.region());
  while (drop_one_objection(reader, draft)) {
  }
  drop_differences(type, object, draft.fields);
  if (finds(reader, object, draft, caches)) return draft;
  draft.find = Value::map({{"id", object.id}});
  if (!object.id.empty() && finds(reader, object, draft, caches)) return draft;
  fail(ErrorKind::terminal, "neither its fields nor its id find it again");
}

std::string secrets_warning(const std::string& label, const Names& secrets) {
  return fmt::format("{}: {} {} secret and left out; the object keeps its value", label, join(secrets, ", "),
                     secrets.size() == 1 ? "is" : "are");
}

}  // namespace graft::generate
