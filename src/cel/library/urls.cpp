#include <re2/re2.h>

#include <cctype>
#include <charconv>
#include <map>

#include "cel/library/library.h"
#include "core/text.h"

namespace graft::cel {
namespace {

struct UrlParts {
  std::string scheme;
  std::string hostname;  // an IPv6 address with its brackets
  std::string port;
  std::string path;
  std::string query;
};

// Kubernetes takes an absolute URL or an absolute path.
UrlParts parse_url(const Datum& url) {
  static const RE2 grammar(R"((?:([a-zA-Z][a-zA-Z0-9+.-]*):(?://(?:[^/?#]*@)?)"
                           R"((\[[0-9a-fA-F:.]+\]|[^/?#:\[\]\s]*)(?::(\d*))?|[^/?#]*))?)"
                           R"((/(?:[^?#%\x00-\x1f]|%[0-9a-fA-F]{2})*)?(?:\?([^#]*))?(?:#.*)?)");
  UrlParts parts;
  if (!RE2::FullMatch(url.text(), grammar, &parts.scheme, &parts.hostname, &parts.port, &parts.path, &parts.query) ||
      (parts.scheme.empty() && parts.path.empty())) {
    fault("the string is not an absolute URL or path");
  }
  return parts;
}

Datum make_url(Call call) {
  parse_url(call[0]);
  return Datum(call[0].text(), Type::url);
}

Datum host_with_port(Call call) {
  const UrlParts parts = parse_url(call[0]);
  return Datum(parts.port.empty() ? parts.hostname : fmt::format("{}:{}", parts.hostname, parts.port));
}

Datum bare_hostname(Call call) {
  const std::string name = parse_url(call[0]).hostname;
  return Datum(name.starts_with('[') ? name.substr(1, name.size() - 2) : name);
}

Datum escaped_path(Call call) {
  constexpr std::string_view allowed = "-_.~$&+,/:;=@!'()*[]%";
  std::string path;
  for (const char letter : parse_url(call[0]).path) {
    const auto code = static_cast<unsigned char>(letter);
    const bool plain = std::isalnum(code) != 0 || allowed.find(letter) != std::string_view::npos;
    path += plain ? std::string(1, letter) : fmt::format("%{:02X}", code);
  }
  return Datum(std::move(path));
}

std::string unescape_query(std::string_view text) {
  std::string plain;
  for (; !text.empty(); text.remove_prefix(1)) {
    unsigned char code = 0;
    if (text[0] == '%' && text.size() > 2 && std::from_chars(&text[1], &text[1] + 2, code, 16).ptr == &text[1] + 2) {
      plain += static_cast<char>(code);
      text.remove_prefix(2);
    } else {
      plain += text[0] == '+' ? ' ' : text[0];
    }
  }
  return plain;
}

Datum query_of_url(Call call) {
  call.budget.spend(call[0].text().size());
  std::map<std::string, Datum::Items> values;
  for (const std::string& pair : split(parse_url(call[0]).query, '&')) {
    if (pair.empty()) continue;
    const std::size_t equals = pair.find('=');
    values[unescape_query(pair.substr(0, equals))].emplace_back(
        equals == std::string::npos ? "" : unescape_query(pair.substr(equals + 1)));
  }
  Datum::Entries entries;
  for (auto& [key, items] : values) entries.emplace_back(Datum(key), Datum::list(std::move(items)));
  return Datum::map(std::move(entries));
}

}  // namespace

Library urls() {
  return {
      {"url(string)", make_url},
      {"isURL(string)", succeeds<make_url>},
      {"<url>.getScheme()", [](Call call) { return Datum(lower(parse_url(call[0]).scheme)); }},
      {"<url>.getHost()", host_with_port},
      {"<url>.getHostname()", bare_hostname},
      {"<url>.getPort()", [](Call call) { return Datum(parse_url(call[0]).port); }},
      {"<url>.getEscapedPath()", escaped_path},
      {"<url>.getQuery()", query_of_url},
  };
}

}  // namespace graft::cel
