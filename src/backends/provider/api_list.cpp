#include "backends/provider/api_list.h"

#include <algorithm>
#include <set>

#include "backends/provider/derived.h"
#include "backends/provider/pattern.h"
#include "catalog/catalog.h"
#include "clients/aws/api.h"
#include "clients/plugin/classify_error.h"
#include "core/text.h"

namespace graft::provider {
namespace {

constexpr std::string_view api_lists_file = "derived/aws_lists.yaml";

aws::Service service_named(const std::string& name) {
  const Value line = catalog::load_line(api_lists_file, name);
  return {line["id"].str(),   line["protocol"].str(), line["signs_as"].str(), line["host"].str(),
          line["home"].str(), line["target"].str(),   line["version"].str(),  read_names(line["settings"])};
}

const Value& member_at(const Value& whole, const std::string& path) {
  const Value* part = &whole;
  for (const std::string& name : split(path, '.')) part = &(*part)[name];
  return *part;
}

std::string text_at(const Value& whole, const std::string& path) {
  const Value& part = member_at(whole, path);
  return part.is_scalar() ? part.as_text() : "";
}

aws::ApiRequest first_request(const Value& line, const Value& fields) {
  aws::ApiRequest request{.action = line["call"].str()};
  const std::optional<Value> query = fill(line["query"], fields);
  const std::optional<Value> body = fill(line["body"], fields);
  if (line.contains("path")) {
    request.method = line["method"].str();
    request.path = fill_text(line["path"].str(), fields);
  }
  // curl signs a path as S3 wants it, which for any other service is right only if nothing is escaped.
  const auto is_plain = [&](const std::string& field) {
    return http::escape(fields[field].str()) == fields[field].str();
  };
  if (!query || !body || request.path.empty() || !std::ranges::all_of(fields_named_in(line["path"].str()), is_plain)) {
    fail(ErrorKind::terminal, "the declared fields do not give its arguments");
  }
  request.query = *query;
  request.body = *body;
  return request;
}

// In the words of AWS's SDK, so that it is classed as the provider's errors are.
Error error_of(const aws::Service& service, const std::string& action, const aws::ApiReply& reply) {
  Error error = plugin::classify_error(
      fmt::format("operation error {}: {}, https response error StatusCode: {}, api error {}: {}", service.id, action,
                  reply.status, reply.code.empty() ? "UnknownError" : reply.code, reply.message));
  if (reply.status == 501) error.kind = ErrorKind::terminal;  // an emulator that lacks the call
  return error;
}

Value page_of(Cloud& cloud, const aws::Service& service, const std::string& region, const aws::ApiRequest& request) {
  constexpr int last_attempt = 3;
  for (int attempt = 0;; ++attempt) {
    aws::ApiReply reply = cloud.aws_api().call(service, region, request);
    if (reply.status < 300) return std::move(reply.content);
    Error error = error_of(service, request.action, reply);
    const bool has_expired = attempt == 0 && reply.code.find("Expired") != std::string::npos;
    if (attempt == last_attempt || (error.kind != ErrorKind::transient && !has_expired))
      throw Failure(std::move(error));
    cloud.time().sleep_for(backoff(attempt, Duration(200), Duration(3000)));
  }
}

}  // namespace

std::optional<ApiList> ApiList::of(const std::string& type) {
  std::optional<ApiList> list = for_names(type);
  return list && list->line_.contains("each") ? list : std::nullopt;
}

std::optional<ApiList> ApiList::for_names(const std::string& type) {
  Value line = type.starts_with("aws_") ? catalog::load_line(api_lists_file, type) : Value();
  return line.is_null() ? std::nullopt : std::optional(ApiList(std::move(line)));
}

std::string ApiList::name() const { return service_named(line_["service"].str()).signs_as + ":" + line_["call"].str(); }

Names ApiList::arguments() const {
  return fields_named_in(join(strings_in(Value::list({line_["path"], line_["query"], line_["body"]})), ""));
}

Names ApiList::key() const { return read_names(line_["key"]); }

void ApiList::add_items(const Value& page, std::vector<Item>& items) const {
  const Value& listed = member_at(page, line_["each"].str());
  if (listed.is_null()) return;
  // XML does not tell a list of one from its item.
  for (const Value& each : listed.is_list() ? listed.items() : Value::Items{listed}) {
    const auto holds = [&](const Member& wanted) {
      return is_like_any(text_at(each, wanted.key), {wanted.value.str()});
    };
    if (!std::ranges::all_of(line_["where"].members(), holds)) continue;
    Item& item = items.emplace_back();
    if (each.is_string()) item.ids.push_back(each.str());
    for (const Value& member : line_["ids"].items()) item.ids.push_back(text_at(each, member.str()));
    std::erase(item.ids, "");
    for (const Member& shown : line_["shows"].members()) item.fields.set(shown.key, text_at(each, shown.value.str()));
    item.is_deleted =
        is_like_any(lower(text_at(each, line_["state"].str())),
                    {"*delet*", "terminat*", "cancel*", "closed", "expired", "rejected", "released", "*failed"});
  }
}

std::vector<ApiList::Item> ApiList::fetch(const Reader& reader, const Value& fields) const {
  std::vector<Item> items;
  for (const Value& page : pages(reader, fields)) add_items(page, items);
  return items;
}

std::string ApiList::text(const Reader& reader, const Value& fields) const {
  try {
    return join(strings_in(Value::list(pages(reader, fields))), "\n");
  } catch (const Failure& failure) {
    // A parent that is missing, or that has no such document, has no names.
    const Error& error = failure.error();
    const bool is_missing = says_any(error.message, {"NotFound", "NoSuchEntity"}, fields);
    if (error.kind != ErrorKind::terminal || arguments().empty() || !is_missing) throw;
    return {};
  }
}

Value::Items ApiList::pages(const Reader& reader, const Value& fields) const {
  const aws::Service service = service_named(line_["service"].str());
  const std::string& home = reader.type().entry().home_region;
  const std::string region = home.empty() ? reader.scope(Value::map())["@region"].str() : home;
  aws::ApiRequest request = first_request(line_, fields);
  const Value& next = line_["next"];
  Value::Items all;
  for (std::set<std::string> tokens;;) {
    const Value& page = all.emplace_back(page_of(reader.cloud(), service, region, request));
    const std::string token = next.is_null() ? "" : text_at(page, next["from"].str());
    if (token.empty() || !tokens.insert(token).second) return all;
    if (next.contains("query")) request.query.set(next["query"].str(), token);
    if (next.contains("body")) request.body.set(next["body"].str(), token);
  }
}

}  // namespace graft::provider
