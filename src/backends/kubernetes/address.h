#pragma once

#include <string>
#include <string_view>

namespace graft::kubernetes {

// Which object is meant, whatever the API version. As text it is GROUP/KIND/NAMESPACE/NAME.
struct Address {
  std::string group;
  std::string kind;
  std::string space;  // empty for an object outside namespaces
  std::string name;

  static Address parse(std::string_view text);
  std::string str() const;
  std::string label() const;  // "ConfigMap default/net"

  bool is(std::string_view of_group, std::string_view of_kind) const { return kind == of_kind && group == of_group; }
  bool is_secret() const { return is("", "Secret"); }
  bool is_namespace() const { return is("", "Namespace"); }
  bool is_crd() const { return is("apiextensions.k8s.io", "CustomResourceDefinition"); }
  bool holds_data() const;
};

}  // namespace graft::kubernetes
