#include <algorithm>
#include <atomic>
#include <optional>
#include <set>

#include "clients/kube/discovery.h"
#include "core/text.h"
#include "core/workers.h"
#include "who/cluster_holders.h"

namespace graft::who {
namespace {

constexpr std::size_t kinds_at_once = 8;

// One group whose server is down must not hide the others.
std::vector<kube::ApiResource> namespaced_kinds(const kube::Client& client, std::vector<Gap>& gaps) {
  std::vector<std::string> versions{"v1"};
  const Value index = client.call({.path = "/apis"});
  for (const Value& group : index["groups"].items()) {
    for (const Value& version : group["versions"].items()) versions.push_back(version["groupVersion"].str());
  }
  std::vector<std::vector<kube::ApiResource>> served(versions.size());
  std::vector<Diagnostics> faults(versions.size());
  parallel_for(versions.size(), kinds_at_once, [&](std::size_t at) {
    faults[at].attempt({}, [&] { served[at] = client.discovery().kinds_of(versions[at]); });
  });
  std::vector<kube::ApiResource> kinds;
  std::set<std::pair<std::string, std::string>> seen;
  for (std::size_t at = 0; at < versions.size(); ++at) {
    if (!faults[at].errors().empty()) gaps.push_back({"the kinds of " + versions[at], faults[at].errors().front()});
    for (const kube::ApiResource& kind : served[at]) {
      const std::string_view group = kube::group_of(kind.api_version);
      const bool is_event = kind.kind == "Event" && (group.empty() || group == "events.k8s.io");
      if (kind.namespaced && kind.listable && kind.deletable && !is_event && seen.emplace(group, kind.plural).second)
        kinds.push_back(kind);
    }
  }
  std::ranges::stable_sort(kinds, {}, &kube::ApiResource::kind);
  return kinds;
}

bool is_named(const kube::ApiResource& kind, const std::string& word) {
  const std::string group = "." + std::string(kube::group_of(kind.api_version));
  const std::string wanted = lower(word);
  return wanted == lower(kind.kind) || wanted == kind.plural || wanted == lower(kind.kind) + group ||
         wanted == kind.plural + group;
}

void keep_named(const std::vector<std::string>& words, std::vector<kube::ApiResource>& kinds) {
  std::vector<std::string> known;
  known.reserve(kinds.size());
  for (const kube::ApiResource& kind : kinds) known.push_back(kind.kind);
  for (const std::string& word : words) {
    if (std::ranges::any_of(kinds, [&](const auto& kind) { return is_named(kind, word); })) continue;
    fail(ErrorKind::input, fmt::format("the cluster has no kind \"{}\" in namespaces", word),
         word.find('_') == std::string::npos ? suggest(word, known) : "to list a cloud's type, leave -n out");
  }
  std::erase_if(kinds, [&](const auto& kind) {
    return std::ranges::none_of(words, [&](const std::string& word) { return is_named(kind, word); });
  });
}

// Null if it may not be read, which is usual for those who may only use it.
Value read_namespace(const kube::Client& client, const std::string& space, std::vector<Gap>& gaps) {
  std::optional<Value> found;
  try {
    found = client.get("/api/v1/namespaces/" + http::escape(space));
  } catch (const Failure& failure) {
    if (failure.error().kind != ErrorKind::denied) throw;
    gaps.push_back({"Namespace", failure.error()});
    return {};
  }
  if (!found) fail(ErrorKind::terminal, fmt::format("cluster {} has no namespace \"{}\"", client.config().name, space));
  return *found;
}

}  // namespace

Census in_namespace(const kube::Client& client, const std::string& space, const std::vector<std::string>& kinds,
                    const Sources& sources, const OnProgress& on_progress) {
  const ClusterHolders holders(sources);
  Census census{.places = {fmt::format("cluster {}, namespace {}", client.config().name, space)}};
  on_progress("asking for the cluster's kinds");
  const Value itself = read_namespace(client, space, census.gaps);
  if (!kinds.empty()) census.gaps.clear();
  if (kinds.empty() && !itself.is_null())
    census.objects.push_back(holders.holders_of({"", "Namespace", "", space}, itself["metadata"]));
  std::vector<kube::ApiResource> resources = namespaced_kinds(client, census.gaps);
  if (!kinds.empty()) keep_named(kinds, resources);

  std::vector<std::vector<HeldObject>> listed(resources.size());
  std::vector<Diagnostics> faults(resources.size());
  std::atomic<std::size_t> kinds_done = 0;
  std::atomic<std::size_t> objects = 0;
  parallel_for(resources.size(), kinds_at_once, [&](std::size_t at) {
    const kube::ApiResource& kind = resources[at];
    const std::string group(kube::group_of(kind.api_version));
    faults[at].attempt({}, [&] {
      client.list({.path = kind.collection(space), .metadata_only = true}, [&](const kube::Page& page) {
        for (const Value& object : page.items) {
          const Value& metadata = object["metadata"];
          listed[at].push_back(holders.holders_of({group, kind.kind, space, metadata["name"].str()}, metadata));
        }
        on_progress(fmt::format("listing: {} of {} kinds done, {} objects so far", kinds_done.load(), resources.size(),
                                objects += page.items.size()));
      });
    });
    ++kinds_done;
  });
  for (std::size_t at = 0; at < resources.size(); ++at) {
    std::ranges::move(listed[at], std::back_inserter(census.objects));
    if (!faults[at].errors().empty()) census.gaps.push_back({resources[at].kind, faults[at].errors().front()});
  }
  return census;
}

}  // namespace graft::who
