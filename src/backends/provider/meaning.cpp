#include "backends/provider/meaning.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "backends/provider/pattern.h"
#include "core/error.h"
#include "core/json_writer.h"
#include "core/text.h"
#include "input/json.h"

namespace graft::provider {
namespace {

std::string canonical_cidr(const std::string& text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos) return text;
  const int family = text.find(':') == std::string::npos ? AF_INET : AF_INET6;
  const std::size_t bits = family == AF_INET ? 32 : 128;
  std::size_t prefix = 0;
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data() + slash + 1, end, prefix);
  std::array<unsigned char, 16> address{};
  if (parsed.ec != std::errc() || parsed.ptr != end || prefix > bits ||
      ::inet_pton(family, text.substr(0, slash).c_str(), address.data()) != 1) {
    return text;
  }
  for (std::size_t bit = prefix; bit < bits; ++bit)
    address[bit / 8] &= static_cast<unsigned char>(~(0x80U >> (bit % 8)));
  std::array<char, INET6_ADDRSTRLEN> written{};
  return fmt::format("{}/{}", ::inet_ntop(family, address.data(), written.data(), written.size()), prefix);
}

std::string canonical_protocol(const std::string& text) {
  static const std::map<std::string, std::string> names{{"all", "-1"}, {"1", "icmp"},    {"6", "tcp"},
                                                        {"17", "udp"}, {"58", "icmpv6"}, {"gre", "47"},
                                                        {"esp", "50"}, {"ah", "51"},     {"sctp", "132"}};
  const auto found = names.find(lower(text));
  return found == names.end() ? lower(text) : found->second;
}

std::string canonical_json(const std::string& text) {
  const std::string_view body = trim(text);
  if (!body.starts_with('{') || !body.ends_with('}')) return text;
  try {
    return to_json(input::parse_json(text, "a field"));
  } catch (const Failure&) {
    return text;
  }
}

std::string canonical_text(const std::string& text, std::optional<Meaning> meaning) {
  if (meaning == Meaning::cidr) return canonical_cidr(text);
  if (meaning == Meaning::protocol) return canonical_protocol(text);
  if (meaning == Meaning::any_case) return lower(text);
  if (meaning == Meaning::dns_name) return lower(text.ends_with('.') ? text.substr(0, text.size() - 1) : text);
  if (meaning == Meaning::last_part) return last_part_of(text);
  if (meaning == Meaning::url) return without_scheme(text);
  return canonical_json(text);
}

// Only four protocols have ports. For ICMP they are a type and a code, and none given means any.
Value port_under(const std::string& protocol, const Value& port) {
  if (protocol == "icmp" || protocol == "icmpv6") return port.is_null() ? Value(-1) : port;
  return protocol.empty() || protocol == "tcp" || protocol == "udp" ? port : Value();
}

Value canonical_object(const ResourceType& type, const Field& field, const std::string& path, const Value& value) {
  Value result = Value::map();
  std::string protocol;
  for (const Member& member : value.members()) {
    const Field* part = field.part(member.key);
    if (part == nullptr || is_blank(member.value)) continue;
    const std::string inner = field_path(path, *part);
    Value meant = canonical(type, *part, inner, member.value);
    if (type.meaning_of(inner) == Meaning::protocol) protocol = meant.str();
    if (!is_blank(meant)) result.set(member.key, std::move(meant));
  }
  if (protocol.empty()) return result;
  for (const Field& part : field.parts) {
    if (type.meaning_of(field_path(path, part)) != Meaning::port) continue;
    result.set(part.name, port_under(protocol, value[part.name]));
    if (is_blank(result[part.name])) result.erase(part.name);
  }
  return result;
}

Value sorted_set(const Value::Items& items) {
  std::map<std::string, Value> by_text;
  for (const Value& item : items) by_text.emplace(to_json(item), item);
  Value::Items sorted;
  sorted.reserve(by_text.size());
  for (const auto& entry : by_text) sorted.push_back(entry.second);
  return Value::list(std::move(sorted));
}

}  // namespace

std::string field_path(const std::string& parent, const Field& field) {
  return parent.empty() ? field.name : parent + "." + field.name;
}

Value canonical(const ResourceType& type, const Field& field, const std::string& path, const Value& value) {
  if (value.is_string()) {
    const Value text = canonical_text(value.str(), type.meaning_of(path));
    return value.sensitive() ? sensitive(text) : text;
  }
  if (value.is_map() && field.kind == Field::Kind::object) return canonical_object(type, field, path, value);
  Value result = value;
  if (value.is_map() && field.kind == Field::Kind::map) {
    for (Member& member : result.edit_members()) member.value = canonical(type, field.element(), path, member.value);
  } else if (value.is_list() && field.is_sequence()) {
    for (Value& item : result.edit_items()) item = canonical(type, field.element(), path, item);
    if (field.kind == Field::Kind::set) return sorted_set(result.items());
  }
  return result;
}

Value canonical(const ResourceType& type, const Value& fields) { return canonical(type, type.root(), "", fields); }

bool is_blank(const Value& value) {
  if (value.is_unknown()) return false;
  if (value.is_number()) return value.as_double() == 0;
  return !value.is_true() && value.str().empty() && value.size() == 0;
}

bool same_or_blank(const Value& left, const Value& right) {
  return left == right || (is_blank(left) && is_blank(right));
}

bool meets_version(std::string_view live, std::string_view declared) {
  if (!live.starts_with(declared)) return false;
  return live.size() == declared.size() || live[declared.size()] == '.' || live[declared.size()] == '-';
}

}  // namespace graft::provider
