#include "backends/terraform/module/mentions.h"

#include <algorithm>

#include "backends/provider/cloud.h"
#include "backends/provider/links.h"

namespace graft::terraform {

bool mentions(const Value& holder, const std::string& type, const Value& attributes) {
  const provider::Names texts = provider::strings_in(holder);
  return std::ranges::any_of(attributes.members(), [&](const Member& attribute) {
    const std::string& name = attribute.value.str();
    const bool is_document = name.starts_with('{');  // such as the `policy` of a policy
    if (name.empty() || is_document || !provider::is_own_name(type, attribute.key)) return false;
    return std::ranges::any_of(texts, [&](const std::string& text) {
      return text == name || (name.starts_with("arn:") && text.find(name) != std::string::npos);
    });
  });
}

}  // namespace graft::terraform
