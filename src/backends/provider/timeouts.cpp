#include "backends/provider/timeouts.h"

#include "backends/provider/meaning.h"
#include "backends/provider/states.h"
#include "backends/provider/ways/guess.h"

namespace graft::provider {

std::string private_data_with_timeouts(const Reader& reader, const plugin::Instance& prior) {
  constexpr std::string_view timeouts_key = "e2bfb730-ecaa-11e6-8f88-34363bc7c4c0";
  const ResourceType& type = reader.type();
  if (is_blank(prior.state["timeouts"])) return prior.private_data;
  Value config = mirror_of(type.root(), prior.state);
  for (const Field& field : type.root().parts) {
    if (field.computed) config.erase(field.name);
  }
  std::string planned;
  is_understood([&] {
    planned = reader.cloud()
                  .client()
                  .plan(type.name(), {}, proposed_state(type.root(), {}, config), config)
                  .planned.private_data;
  });
  return planned.find(timeouts_key) == std::string::npos ? prior.private_data : planned;
}

plugin::Patience patience_for(const Value& options, std::string_view operation) {
  constexpr Duration grace{15'000};  // for the provider's own error, which names the cause
  const std::optional<Duration> declared = parse_duration(options["timeouts"][operation].str());
  return declared ? plugin::Patience(*declared + grace) : std::nullopt;
}

}  // namespace graft::provider
