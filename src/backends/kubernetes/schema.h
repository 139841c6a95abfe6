#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/value.h"

namespace graft::kubernetes {

// What graft needs to know of one node of an OpenAPI schema.
struct Type {
  enum class Kind { any, string, integer, number, boolean, int_or_string, quantity, map, list };

  Kind kind = Kind::any;
  bool atomic = false;            // a map or a list that is one value to the API server
  std::vector<std::string> keys;  // what tells a list's items apart; a list that has none and is not atomic is a set
  std::map<std::string, const Type*, std::less<>> fields;
  const Type* element = nullptr;  // of a list, or of a map that takes any key
  Value fallback;                 // the server's default

  static const Type& any();
  const Type* member(std::string_view key) const;  // nullptr if there is no such field
  const Type& member_or_any(std::string_view key) const;
  const Type& item() const { return element != nullptr ? *element : any(); }
  bool merges(const Value& value) const;  // whether the value's parts have owners of their own
};

// The types of one API version.
class Schema {
 public:
  // An OpenAPI v3 document, cut down to what `Schema` reads.
  static Value essence_of(const Value& document);
  explicit Schema(const Value& essence);
  // From a version of a CRD. With null, the little that is true of every object.
  static std::shared_ptr<const Type> custom(const Value& open_api);

  const Type* find(const std::string& api_version, const std::string& kind) const;

 private:
  const Type* named(const std::string& name, const Value& definitions);
  const Type* compile(const Value& node, const Value& definitions);
  void fill(Type& type, const Value& node, const Value& definitions);
  void fill_map(Type& type, const Value& node, const Value& definitions);

  std::deque<Type> types_;
  std::map<std::string, const Type*> named_;
  std::map<std::pair<std::string, std::string>, const Type*> kinds_;
};

}  // namespace graft::kubernetes
