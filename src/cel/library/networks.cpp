#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "cel/library/library.h"

namespace graft::cel {
namespace {

// An address, or a network. A Datum holds it as its canonical text.
struct Prefix {
  std::array<unsigned char, 16> bytes{};
  int family = AF_INET;
  int length = 0;

  int width() const { return family == AF_INET ? 32 : 128; }

  std::string address() const {
    std::array<char, INET6_ADDRSTRLEN> text{};
    return inet_ntop(family, bytes.data(), text.data(), text.size());
  }

  Prefix masked_to(int bits) const {
    Prefix masked = *this;
    for (int bit = bits; bit < width(); ++bit) masked.bytes.at(bit / 8) &= ~(0x80 >> bit % 8);
    return masked;
  }

  bool contains(const Prefix& other) const {
    return family == other.family && length <= other.length && masked_to(length).bytes == other.masked_to(length).bytes;
  }

  Datum as_network() const { return Datum(fmt::format("{}/{}", address(), length), Type::cidr); }
};

Prefix parse_address(const std::string& text) {
  Prefix prefix;
  prefix.family = text.find(':') == std::string::npos ? AF_INET : AF_INET6;
  prefix.length = prefix.width();
  // As in Kubernetes, IPv4 inside IPv6 is refused: programs disagree about what it means.
  if (text.find('\0') != std::string::npos || inet_pton(prefix.family, text.c_str(), prefix.bytes.data()) != 1 ||
      (prefix.address().starts_with("::ffff:") && prefix.address().find('.') != std::string::npos)) {
    fault("the string is not an IP address");
  }
  return prefix;
}

Prefix parse_network(const std::string& text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos) fault("the string is not a CIDR", "write it as 10.0.0.0/16");
  Prefix prefix = parse_address(text.substr(0, slash));
  const std::string digits = text.substr(slash + 1);
  std::from_chars(digits.data(), digits.data() + digits.size(), prefix.length);
  if (digits != std::to_string(prefix.length) || prefix.length < 0 || prefix.length > prefix.width()) {
    fault("the CIDR's prefix length is not valid");
  }
  return prefix;
}

Datum make_address(Call call) { return Datum(parse_address(call[0].text()).address(), Type::ip); }
Datum make_network(Call call) { return parse_network(call[0].text()).as_network(); }

bool lies_in(Call call, std::initializer_list<const char*> networks) {
  const Prefix address = parse_address(call[0].text());
  return std::any_of(networks.begin(), networks.end(),
                     [&](const char* network) { return parse_network(network).contains(address); });
}

Datum is_global_unicast(Call call) {
  return Datum(!lies_in(call, {"0.0.0.0/32", "255.255.255.255/32", "127.0.0.0/8", "224.0.0.0/4", "169.254.0.0/16",
                               "::/127", "ff00::/8", "fe80::/10"}));
}

Datum is_link_local_multicast(Call call) {
  const bool has_link_scope = (parse_address(call[0].text()).bytes[1] & 0x0f) == 2;
  return Datum(lies_in(call, {"224.0.0.0/24"}) || (lies_in(call, {"ff00::/8"}) && has_link_scope));
}

template <Prefix (*Parse)(const std::string&)>
Datum network_contains(Call call) {
  return Datum(parse_network(call[0].text()).contains(Parse(call[1].text())));
}

Datum masked_network(Call call) {
  const Prefix network = parse_network(call[0].text());
  return network.masked_to(network.length).as_network();
}

}  // namespace

Library networks() {
  return {
      {"ip(string)", make_address},
      {"isIP(string)", succeeds<make_address>},
      {"ip.isCanonical(string)", [](Call call) { return Datum(make_address(call).text() == call[0].text()); }},
      {"<ip>.family()",
       [](Call call) { return Datum::whole(parse_address(call[0].text()).family == AF_INET ? 4 : 6); }},
      {"<ip>.isUnspecified()",
       [](Call call) {
         return Datum(lies_in(call, {"0.0.0.0/32", "::/128"}));
       }},
      {"<ip>.isLoopback()",
       [](Call call) {
         return Datum(lies_in(call, {"127.0.0.0/8", "::1/128"}));
       }},
      {"<ip>.isLinkLocalUnicast()",
       [](Call call) {
         return Datum(lies_in(call, {"169.254.0.0/16", "fe80::/10"}));
       }},
      {"<ip>.isLinkLocalMulticast()", is_link_local_multicast},
      {"<ip>.isGlobalUnicast()", is_global_unicast},
      {"cidr(string)", make_network},
      {"isCIDR(string)", succeeds<make_network>},
      {"<cidr>.containsIP(ip)", network_contains<parse_address>},
      {"<cidr>.containsIP(string)", network_contains<parse_address>},
      {"<cidr>.containsCIDR(cidr)", network_contains<parse_network>},
      {"<cidr>.containsCIDR(string)", network_contains<parse_network>},
      {"<cidr>.ip()", [](Call call) { return Datum(parse_network(call[0].text()).address(), Type::ip); }},
      {"<cidr>.masked()", masked_network},
      {"<cidr>.prefixLength()", [](Call call) { return Datum::whole(parse_network(call[0].text()).length); }},
  };
}

}  // namespace graft::cel
