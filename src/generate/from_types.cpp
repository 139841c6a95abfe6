#include <algorithm>
#include <optional>

#include "core/text.h"
#include "core/workers.h"
#include "generate/assembly.h"
#include "generate/drafting.h"
#include "generate/generate.h"
#include "generate/listing.h"

namespace graft::generate {
namespace {

void add_drafts(Clouds& clouds, const std::string& type, const provider::Objects& objects, Drafts& drafts,
                Names& warnings) {
  const provider::Reader reader = clouds.reader(type);
  provider::ListCaches caches;
  std::vector<std::optional<Draft>> made(objects.size());
  Names notes(objects.size());
  parallel_for(objects.size(), objects_at_once, [&](std::size_t index) {
    const provider::Object& object = objects[index];
    const std::string label = type + " " + object.id;
    Names secrets;
    try {
      made[index] = draft_of(reader, object, declarable_state(reader.type(), object), caches, secrets);
      if (!secrets.empty()) notes[index] = secrets_warning(label, secrets);
    } catch (const Failure& failure) {
      if (failure.error().kind != ErrorKind::terminal) throw;
      notes[index] = fmt::format("{} is left out: {}", label, failure.error().message);
    }
  });
  std::copy_if(notes.begin(), notes.end(), std::back_inserter(warnings),
               [](const auto& note) { return !note.empty(); });
  for (std::optional<Draft>& draft : made) {
    if (draft) drafts.push_back(std::move(*draft));
  }
}

}  // namespace

Generated from_types(provider::Providers& providers, const std::vector<std::string>& types, const Value& tags) {
  Clouds clouds(providers);
  Listing listing(clouds, tags);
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
    add_drafts(clouds, type, objects, drafts, generated.warnings);
  }
  if (drafts.empty()) {
    fail(ErrorKind::terminal,
         fmt::format("nothing to declare in {}: {}", clouds.reader(types.at(0)).cloud().place().label,
                     join_some(generated.warnings, 5)));
  }
  name_after_keys(drafts);
  const auto rank = [&](const Draft& draft) {
    return std::pair(std::find(distinct.begin(), distinct.end(), draft.type), std::string_view(draft.name));
  };
  std::stable_sort(drafts.begin(), drafts.end(),
                   [&](const Draft& left, const Draft& right) { return rank(left) < rank(right); });
  generated.spec = assemble(clouds, std::move(drafts), {});
  return generated;
}

}  // namespace graft::generate
