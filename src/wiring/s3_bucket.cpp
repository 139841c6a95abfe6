#include "wiring/s3_bucket.h"

#include <algorithm>
#include <atomic>
#include <cctype>
#include <ctime>

#include "clients/aws/credentials.h"
#include "core/mutex.h"
#include "core/text.h"

namespace graft::wiring {
namespace {

struct S3Address {
  std::string bucket;
  std::string prefix;  // empty, or with a slash at its end
  Value config;        // as the aws provider's
};

S3Address parse_s3_url(const std::string& url) {
  const auto refuse = [&](std::string_view problem) {
    fail(ErrorKind::input, fmt::format("{} {}", url, problem),
         "write s3://BUCKET/PREFIX, which ?profile=NAME&region=NAME may follow");
  };
  const std::string rest = url.substr(url.find("://") + 3);
  const std::size_t question = std::min(rest.find('?'), rest.size());
  const std::vector<std::string> steps = split(rest.substr(0, question), '/');
  const auto fits_a_bucket = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '.' || letter == '_';
  };
  if (steps.empty() || steps[0].size() < 3 || !std::ranges::all_of(steps[0], fits_a_bucket)) refuse("names no bucket");
  S3Address address{steps[0], "", Value::map()};
  for (std::size_t index = 1; index < steps.size(); ++index) {
    if (steps[index] == "." || steps[index] == "..") refuse("has . or .. in its path");
    if (!steps[index].empty()) address.prefix += steps[index] + "/";
  }
  for (const std::string& setting : split(rest.substr(std::min(question + 1, rest.size())), '&')) {
    const std::vector<std::string> sides = split(setting, '=');
    if (sides.size() != 2 || (sides[0] != "profile" && sides[0] != "region")) refuse("has an unknown setting");
    address.config.set(sides[0], sides[1]);
  }
  return address;
}

std::optional<std::time_t> parse_http_date(std::string_view text) {
  std::tm parts{};
  if (::strptime(std::string(text).c_str(), "%a, %d %b %Y %H:%M:%S GMT", &parts) == nullptr) return std::nullopt;
  return ::timegm(&parts);
}

Duration age_in(const http::Response& reply) {
  const std::optional<std::time_t> now = parse_http_date(reply.header("date"));
  const std::optional<std::time_t> written = parse_http_date(reply.header("last-modified"));
  return std::chrono::seconds(now && written ? *now - *written : 0);
}

std::string code_in(const http::Response& reply) { return reply.ok() ? "" : aws::element_text(reply.body, "Code"); }

// A 409 is a conditional write that met another request. AWS asks for a retry, which then wins or is refused.
bool may_pass(const http::Response& reply) {
  return reply.status == 409 || reply.status == 429 || (reply.status >= 500 && reply.status != 501) ||
         code_in(reply) == "RequestTimeout";
}

// The last step of each key or folder in a listing.
void add_listed_names(std::string_view xml, std::vector<std::string>& names) {
  for (const auto& [entry, field] : {std::pair("<Contents>", "Key"), std::pair("<CommonPrefixes>", "Prefix")}) {
    for (std::size_t at = xml.find(entry); at != std::string_view::npos; at = xml.find(entry, at + 1)) {
      const std::string key = aws::element_text(xml.substr(at), field);
      names.push_back(key.substr(key.rfind('/', key.size() - 2) + 1));
    }
  }
}

class S3Bucket final : public ledger::Bucket {
 public:
  S3Bucket(S3Address address, std::string what)
      : address_(std::move(address)),
        what_(std::move(what)),
        settings_(address_.config, process::current_environment()),
        calls_(settings_),
        region_(settings_.region()) {}

  std::string location(const std::string& key) const override {
    return fmt::format("s3://{}/{}{}", address_.bucket, address_.prefix, key);
  }

  std::optional<Object> get(const std::string& key) override {
    http::Response reply = send({.key = address_.prefix + key}, key);
    if (code_in(reply) == "NoSuchKey") return std::nullopt;
    if (!reply.ok()) fail_on("s3:GetObject", key, reply);
    std::string etag = etag_in(reply, key);
    const Duration age = age_in(reply);
    return Object{std::move(reply.body), std::move(etag), age};
  }

  std::optional<std::string> put(const std::string& key, std::string_view bytes, const std::string& etag) override {
    const http::Response reply =
        send({.method = "PUT",
              .key = address_.prefix + key,
              .headers = {{"Content-Type", "application/octet-stream"},
                          {etag.empty() ? "If-None-Match" : "If-Match", etag.empty() ? "*" : etag}},
              .body = std::string(bytes)},
             key);
    // If-Match of an object that has been deleted gives 404.
    if (reply.status == 412 || code_in(reply) == "NoSuchKey") return std::nullopt;
    if (!reply.ok()) fail_on("s3:PutObject", key, reply);
    return etag_in(reply, key);
  }

  void remove(const std::string& key, const std::string& etag) override {
    aws::S3Request request{.method = "DELETE", .key = address_.prefix + key};
    if (!etag.empty()) request.headers.emplace_back("If-Match", etag);
    const http::Response reply = send(std::move(request), key);
    if (!reply.ok() && reply.status != 412 && code_in(reply) != "NoSuchKey") fail_on("s3:DeleteObject", key, reply);
  }

  std::vector<std::string> list(const std::string& folder) override {
    const std::string query = "delimiter=%2F&list-type=2&prefix=" + http::escape(address_.prefix + folder);
    std::vector<std::string> names;
    std::string token;
    do {
      const std::string page = token.empty() ? "" : fmt::format("continuation-token={}&", http::escape(token));
      const http::Response reply = send({.query = page + query}, folder);
      if (!reply.ok() || reply.body.find("</ListBucketResult>") == std::string::npos) {
        fail_on("s3:ListBucket", folder, reply);
      }
      add_listed_names(reply.body, names);
      token = aws::element_text(reply.body, "NextContinuationToken");
    } while (!token.empty());
    return names;
  }

 private:
  [[noreturn]] void fail_with(const std::string& key, Error error) const {
    error.message = fmt::format("cannot use {} at {}: {}", what_, location(key), error.message);
    throw Failure(std::move(error));
  }

  [[noreturn]] void fail_on(std::string_view call, const std::string& key, const http::Response& reply) const {
    Error error = aws::error_of_reply(call, reply);
    if (code_in(reply) == "AccessDenied") {
      error.hint = "reading takes s3:GetObject and s3:ListBucket; writing also s3:PutObject and s3:DeleteObject";
    } else if (reply.status == 501) {
      error = {ErrorKind::terminal, error.message, "use a store that honours the preconditions of conditional writes"};
    }
    fail_with(key, std::move(error));
  }

  std::string etag_in(const http::Response& reply, const std::string& key) const {
    if (reply.header("etag").empty()) fail_with(key, {.message = "the store gave no ETag, which a precondition needs"});
    return std::string(reply.header("etag"));
  }

  // Credentials of a role last an hour, and a run may take longer, so they are found anew when they have expired.
  http::Response send_once(const aws::S3Request& request) {
    aws::Credentials credentials;
    std::string region;
    {
      const Lock lock(mutex_);
      if (!credentials_) credentials_ = aws::find_credentials(settings_, calls_);
      credentials = *credentials_;
      region = region_;
    }
    http::Response reply = calls_.call_s3(credentials, region, request);
    const Lock lock(mutex_);
    region_ = region;
    if (code_in(reply) == "ExpiredToken") credentials_.reset();
    return reply;
  }

  // Every write is conditional or a delete, so sending one again is safe.
  http::Response send(aws::S3Request request, const std::string& key) {
    request.bucket = address_.bucket;
    // An address that has never answered is more likely wrong than busy.
    const int last_attempt = has_answered_ ? 7 : 3;
    bool has_renewed = false;
    for (int attempt = 0;; ++attempt) {
      try {
        http::Response reply = send_once(request);
        has_answered_ = true;
        const bool has_expired = code_in(reply) == "ExpiredToken" && !std::exchange(has_renewed, true);
        if (attempt == last_attempt || !(may_pass(reply) || has_expired)) return reply;
      } catch (const Failure& failure) {
        if (attempt == last_attempt || failure.error().kind != ErrorKind::transient) fail_with(key, failure.error());
      }
      system_time().sleep_for(backoff(attempt, Duration(200), Duration(3000)));
    }
  }

  const S3Address address_;
  const std::string what_;
  const aws::Settings settings_;
  aws::Calls calls_;
  std::atomic<bool> has_answered_ = false;
  Mutex mutex_;
  std::optional<aws::Credentials> credentials_ ABSL_GUARDED_BY(mutex_);
  std::string region_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

std::shared_ptr<ledger::Bucket> s3_bucket(const std::string& url, std::string what) {
  return std::make_shared<S3Bucket>(parse_s3_url(url), std::move(what));
}

}  // namespace graft::wiring
