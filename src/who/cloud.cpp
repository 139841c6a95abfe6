#include <algorithm>
#include <set>

#include "core/workers.h"
#include "generate/drafting.h"
#include "generate/listing.h"
#include "model/backend.h"
#include "who/cloud_holders.h"

namespace graft::who {
namespace {

// Any type of a listed provider may hold a listed object, or one of its entries.
void add_states(generate::Clouds& clouds, const std::set<std::string>& providers, const Sources& sources,
                CloudHolders& holders, Census& census) {
  for (const StateFile& file : sources.states) {
    std::set<std::string> unknown;
    for (const terraform::Instance& instance : file.state.instances) {
      if (!instance.managed || !providers.contains(provider_of(instance.type))) continue;
      if (Diagnostics().attempt({}, [&] { clouds.type(instance.type); })) {
        holders.add_instance(clouds, file.name, instance);
      } else if (unknown.insert(instance.type).second) {
        census.warnings.push_back(
            fmt::format("{} has {}, which the installed provider lacks", file.name, instance.type));
      }
    }
  }
}

}  // namespace

Census in_cloud(provider::Providers& providers, const std::vector<std::string>& types, const Value& tags,
                const Sources& sources, const OnProgress& on_progress) {
  generate::Clouds clouds(providers);
  generate::Listing listing(clouds, tags);
  Census census;
  std::vector<std::string> distinct;
  std::set<std::string> listed_providers;
  for (const std::string& type : types) {
    on_progress("connecting to " + provider_of(type));
    listing.check(type);
    if (!provider::is_among(type, distinct)) distinct.push_back(type);
    const std::string place = clouds.reader(type).cloud().place().label;
    if (listed_providers.insert(provider_of(type)).second && !place.empty()) census.places.push_back(place);
  }
  CloudHolders holders(sources.records);
  add_states(clouds, listed_providers, sources, holders, census);

  for (std::size_t at = 0; at < distinct.size(); ++at) {
    const std::string& type = distinct[at];
    on_progress(fmt::format("listing {}, type {} of {}; {} objects so far", type, at + 1, distinct.size(),
                            census.objects.size()));
    try {
      const provider::Objects& objects = listing.objects_of(type);
      const provider::Reader reader = clouds.reader(type);
      std::vector<HeldObject> held(objects.size());
      parallel_for(objects.size(), generate::objects_at_once,
                   [&](std::size_t index) { held[index] = holders.holders_of(reader, objects[index]); });
      std::ranges::move(held, std::back_inserter(census.objects));
    } catch (const Failure& failure) {
      census.gaps.push_back({type, failure.error()});
    }
  }
  return census;
}

}  // namespace graft::who
