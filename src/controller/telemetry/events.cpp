#include "controller/telemetry/events.h"

#include "controller/conditions.h"
#include "core/encoding.h"

namespace graft::controller {
namespace {

constexpr std::size_t most_unsent_events = 5000;
constexpr std::size_t longest_event_message = 1024;

Value reference_to(const Value& object) {
  Value reference = Value::map({{"apiVersion", object["apiVersion"]}, {"kind", object["kind"]}});
  for (const char* key : {"name", "namespace", "uid"}) reference.set(key, object["metadata"][key].str());
  return reference;
}

}  // namespace

Events::~Events() {
  const auto deadline = client_.time().now() + std::chrono::seconds(1);
  while (unsent_ != 0 && client_.time().now() < deadline) client_.time().sleep_for(Duration(10));
  stop_.request_stop();
}

void Events::record(const Value& object, Type type, const std::string& reason, const std::string& message) {
  if (unsent_ >= most_unsent_events) return;
  ++unsent_;
  senders_.submit([this, about = reference_to(object), type, reason, text = shortened(message, longest_event_message),
                   time = timestamp_now()] {
    const std::string& space = about["namespace"].str();
    const Value event = Value::map({{"apiVersion", "v1"},
                                    {"count", 1},
                                    {"firstTimestamp", time},
                                    {"involvedObject", about},
                                    {"kind", "Event"},
                                    {"lastTimestamp", time},
                                    {"message", text},
                                    {"metadata", Value::map({{"name", "graft." + random_hex(20)}})},
                                    {"reason", reason},
                                    {"source", Value::map({{"component", "graft"}})},
                                    {"type", type == Type::normal ? "Normal" : "Warning"}});
    Diagnostics().attempt({}, [&] {
      client_.call({.method = "POST",
                    .path = fmt::format("/api/v1/namespaces/{}/events", space.empty() ? "default" : space),
                    .body = event,
                    .silence = std::chrono::seconds(10),
                    .stop = stop_.get_token()});
    });
    --unsent_;
  });
}

}  // namespace graft::controller
