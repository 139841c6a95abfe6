#include <algorithm>
#include <thread>

#include "clients/kube/client.h"
#include "input/json.h"

namespace graft::kube {
namespace {

constexpr const char* metadata_list =
    "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";

// Each page costs a round trip, and the server a pass over all that follows it. So pages of small objects grow, and
// the more so the longer the list turns out to be.
std::size_t later_page_size(const Listing& listing, std::size_t first_page_bytes, std::size_t bytes_read) {
  constexpr std::size_t usual_bytes = 2 << 20;
  constexpr std::size_t usual_growth = 4;
  constexpr std::size_t largest_scale = 4;
  const std::size_t scale = std::clamp<std::size_t>(bytes_read / (2 * usual_bytes), 1, largest_scale);
  const std::size_t fitting = scale * usual_bytes / (first_page_bytes + 1);
  return listing.page_size * std::clamp<std::size_t>(fitting, 1, scale * usual_growth);
}

std::string fetch_page(const Client& client, const Listing& listing, const std::string& token,
                       const std::stop_token& stop) {
  Call call{.path = fmt::format("{}?limit={}", listing.path, listing.page_size), .stop = stop};
  if (!listing.query.empty()) call.path += "&" + listing.query;
  if (!token.empty()) call.path += "&continue=" + http::escape(token);
  if (listing.metadata_only) call.accept = metadata_list;
  http::Response reply = client.send(call);
  if (!reply.ok()) client.fail_with(call, reply);
  return std::move(reply.body);
}

// The token of the next page, without parsing this one. An object could hold the same text, so it is only a guess.
std::string guess_token(std::string_view page) {
  constexpr std::string_view key = R"("continue":")";
  constexpr std::size_t margin = 2048;  // the list's own metadata stands first or last
  std::size_t at = page.substr(0, margin).find(key);
  if (at == std::string_view::npos) at = page.find(key, page.size() - std::min(page.size(), margin));
  if (at == std::string_view::npos) return {};
  page.remove_prefix(at + key.size());
  return std::string(page.substr(0, page.find('"')));
}

// A page that is fetched in the background.
class Prefetch {
 public:
  Prefetch(const Client& client, const Listing& listing, std::string token) : token_(std::move(token)) {
    if (token_.empty()) return;
    thread_ = std::jthread([&](const std::stop_token& stop) {
      try {
        text_ = fetch_page(client, listing, token_, stop);
      } catch (...) {
        thrown_ = std::current_exception();
      }
    });
  }

  const std::string& token() const { return token_; }
  std::string take() {
    thread_.join();
    if (thrown_) std::rethrow_exception(thrown_);
    return std::move(text_);
  }

 private:
  std::string token_;
  std::string text_;
  std::exception_ptr thrown_;
  std::jthread thread_;
};

}  // namespace

bool Client::list(const Listing& listing, const std::function<void(Page&)>& take) const {
  std::string text = fetch_page(*this, listing, {}, listing.stop);
  const std::size_t first_page_bytes = text.size();
  std::size_t bytes_read = 0;
  for (bool asks = static_cast<bool>(listing.goes_on);; asks = false) {
    bytes_read += text.size();
    Listing later = listing;
    later.page_size = later_page_size(listing, first_page_bytes, bytes_read);
    Prefetch next(*this, later, asks ? "" : guess_token(text));
    Value list = input::parse_json(std::move(text), "the API server's reply");
    if (!list.contains("items")) {
      fail(ErrorKind::terminal, fmt::format("the reply for {} is not a list", listing.path));
    }
    const Value metadata = list["metadata"];
    Page page{std::move(list.edit("items").edit_items()), metadata["resourceVersion"].str()};
    take(page);

    const std::string& token = metadata["continue"].str();
    if (token.empty()) return true;
    const Value& remaining = metadata["remainingItemCount"];
    if (asks && !listing.goes_on(remaining.is_int() ? std::optional(remaining.as_int()) : std::nullopt)) return false;
    text = next.token() == token ? next.take() : fetch_page(*this, later, token, listing.stop);
  }
}

Value::Items Client::list_all(const Listing& listing) const {
  Value::Items all;
  list(listing, [&](Page& page) { std::move(page.items.begin(), page.items.end(), std::back_inserter(all)); });
  return all;
}

}  // namespace graft::kube
