#include "clients/kube/watch.h"

#include <algorithm>

#include "clients/kube/rest.h"
#include "input/json.h"

namespace graft::kube {
namespace {

using namespace std::chrono_literals;

constexpr const char* metadata_events = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json";
constexpr std::size_t longest_event = std::size_t{64} << 20U;
constexpr Duration steady_stream = 5s;  // one that has lasted so long was no failed attempt

}  // namespace

Watch::Watch(Client client, Listing listing, Listener listener, Duration term)
    : client_(std::move(client)),
      listing_(std::move(listing)),
      listener_(std::move(listener)),
      term_(term),
      thread_([this](const std::stop_token& stop) { follow(stop); }) {}

void Watch::follow(const std::stop_token& stop) {
  // A server that is starting refuses for a moment, so refusals are counted apart from the outage before them.
  for (int setbacks = 0, refusals = 0; !stop.stop_requested();) {
    bool was_refused = false;
    Clock::time_point streaming_since = Clock::time_point::max();
    try {
      if (version_.empty()) list(stop);
      streaming_since = client_.time().now();
      stream(stop);
    } catch (const Failure& failure) {
      if (stop.stop_requested()) return;
      was_refused = failure.error().kind != ErrorKind::transient;
      listener_.on_failure(failure);
    }
    if (client_.time().now() - std::min(steady_stream, term_ / 2) >= streaming_since) {
      setbacks = refusals = 0;
    } else {
      rest(was_refused ? backoff(refusals++, 200ms, 2min) : backoff(setbacks++, 100ms, 4s), stop);
    }
  }
}

void Watch::list(const std::stop_token& stop) {
  listener_.on_list_begins();
  listing_.stop = stop;
  std::string version;
  client_.list(listing_, [&](const Page& page) {
    for (const Value& object : page.items) listener_.on_object(Change::listed, object);
    version = page.resource_version;
  });
  if (version.empty()) fail(ErrorKind::terminal, listing_.path + " cannot be watched: its list has no version");
  listener_.on_list_ends(version);
  version_ = std::move(version);
}

void Watch::stream(const std::stop_token& stop) {
  const auto seconds = std::chrono::ceil<std::chrono::seconds>(backoff(0, term_, term_));
  std::string unread;
  const auto on_body = [&](std::string_view bytes) {
    for (std::size_t end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
      unread.append(bytes.substr(0, end));
      bytes.remove_prefix(end + 1);
      if (!unread.empty() && !take(input::parse_json(std::exchange(unread, {}), "a watch event"))) return false;
    }
    if (unread.append(bytes).size() > longest_event) fail(ErrorKind::terminal, "a watch event is larger than 64 MiB");
    return true;
  };
  Call call{.path = fmt::format("{}?watch=true&allowWatchBookmarks=true&timeoutSeconds={}&resourceVersion={}{}{}",
                                listing_.path, seconds.count(), http::escape(version_),
                                listing_.query.empty() ? "" : "&", listing_.query),
            .silence = seconds + term_ / 4,
            .stop = stop,
            .on_body = on_body};
  if (listing_.metadata_only) call.accept = metadata_events;
  const http::Response reply = client_.send(call);
  if (reply.ok()) return;
  if (reply.status == 404 || reply.status == 410 || reply.status == 504) version_.clear();
  if (reply.status != 410) client_.fail_with(call, reply);
}

// Returns whether the stream goes on.
bool Watch::take(const Value& event) {
  const std::string& type = event["type"].str();
  if (type == "ERROR") {  // the version is too old, or after a restore, too new
    version_.clear();
    return false;
  }
  if (type != "BOOKMARK") listener_.on_object(type == "DELETED" ? Change::deleted : Change::changed, event["object"]);
  version_ = event["object"]["metadata"]["resourceVersion"].str();
  return true;
}

}  // namespace graft::kube
