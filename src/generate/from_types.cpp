#include <algorithm>
#include <optional>

#include "backends/provider/natural_key.h"
#include "backends/provider/pattern.h"
#include "core/text.h"
#include "core/workers.h"
#include "generate/assembly.h"
#include "generate/drafting.h"
#include "generate/generate.h"
#include "generate/listing.h"

namespace graft::generate {
namespace {

// What people know it by: its Name tag, its name, or its key without the ids of other objects.
std::string known_name(const provider::ResourceType& type, const Draft& draft) {
  std::string name = provider::fill_text("{tags.Name|name|identifier}", draft.fields);
  const std::optional<provider::NaturalKey> key = provider::NaturalKey::of(type, draft.fields);
  if (!name.empty() || !key) return name;
  Names parts;
  for (const Member& part : key->fields().members()) {
    if (!part.value.is_scalar() || part.key.ends_with("_id")) continue;
    parts.push_back(part.value.str().starts_with("arn:") ? provider::last_part_of(part.value.str())
                                                         : part.value.as_text());
  }
  return join(parts, " ");
}

void add_drafts(Estate& estate, const std::string& type, const provider::Objects& objects, Drafts& drafts,
                Names& warnings) {
  const provider::Reader reader = estate.reader(type);
  provider::Stocks stocks;
  std::vector<std::optional<Draft>> made(objects.size());
  Names notes(objects.size());
  parallel_for(objects.size(), objects_at_once, [&](std::size_t index) {
    const provider::Object& object = objects[index];
    const std::string label = type + " " + object.id;
    Names secrets;
    try {
      made[index] = draft_of(reader, object, declarable_state(reader.type(), object), stocks, secrets);
      if (!secrets.empty()) notes[index] = secrets_warning(label, secrets);
    } catch (const Failure& failure) {
      if (failure.error().kind != ErrorKind::terminal) throw;
      notes[index] = fmt::format("{} is left out: {}", label, failure.error().message);
    }
  });
  std::copy_if(notes.begin(), notes.end(), std::back_inserter(warnings),
               [](const auto& note) { return !note.empty(); });
  const auto first = static_cast<std::ptrdiff_t>(drafts.size());
  for (std::optional<Draft>& draft : made) {
    if (!draft) continue;
    draft->name = known_name(reader.type(), *draft);
    drafts.push_back(std::move(*draft));
  }
  std::stable_sort(drafts.begin() + first, drafts.end(),
                   [](const Draft& left, const Draft& right) { return left.name < right.name; });
}

}  // namespace

Generated from_types(provider::Providers& providers, const std::vector<std::string>& types, const Value& tags) {
  Estate estate(providers);
  Listing listing(estate, tags);
  Names distinct;
  for (const std::string& type : types) {
    listing.check(type);
    if (!provider::is_among(type, distinct)) distinct.push_back(type);
  }
  const std::string_view chosen = tags.size() == 0 ? "" : " with those tags";
  Generated generated;
  Drafts drafts;
  for (const std::string& type : distinct) {
    const provider::Objects& objects = listing.objects_of(type);
    if (objects.empty()) generated.warnings.push_back(fmt::format("there is no {}{}", type, chosen));
    add_drafts(estate, type, objects, drafts, generated.warnings);
  }
  if (drafts.empty()) {
    fail(ErrorKind::terminal,
         fmt::format("nothing to declare in {}: {}", estate.reader(types.at(0)).cloud().place().label,
                     join_some(generated.warnings, 5)));
  }
  generated.spec = assemble(estate, std::move(drafts), {});
  return generated;
}

}  // namespace graft::generate
