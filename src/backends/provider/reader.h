#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backends/provider/cloud.h"

namespace graft::provider {

// A live object.
struct Object {
  plugin::Instance instance;
  std::string id;   // imports it
  std::string uid;  // tells it from an earlier object with the same id, where the cloud allows that
  Value tags;
  Value meaning;               // its state in canonical form
  std::string arn;             // or its self link; empty if it has none of its own
  plugin::Instance read_from;  // the stub or the state that the read was given; null if a list or a write gave it

  const Value& state() const { return instance.state; }
};
using Objects = std::vector<Object>;

// Reads the objects of one type in one region. Nothing is cached. What cannot be seen is thrown, never absent.
class Reader {
 public:
  // `region` is what a resource declares for itself; empty for the provider's.
  Reader(Cloud& cloud, ResourceType type, const std::string& region = {});

  Cloud& cloud() const { return *cloud_; }
  const ResourceType& type() const { return type_; }
  const std::string& region() const { return region_; }  // empty if it is the provider's
  Value scope(const Value& fields) const;                // what patterns see: the fields and the cloud's facts

  std::optional<Object> by_id(const std::string& id) const;
  std::optional<Object> by_identity(const Value& identity) const;
  std::optional<Object> by_state(const plugin::Instance& known) const;
  // A stub is what a read starts from: an import's, or one that graft makes up of fields.
  plugin::Instance stub_of(const std::string& id) const;
  plugin::Instance stub_with(Value fields, const std::string& id) const;
  std::optional<Object> by_stub(const plugin::Instance& stub, const std::string& id) const;
  Objects by_ids(const Value::Items& ids) const;
  Objects by_search(const Search& steps, const Value& scope) const;
  // All that carry these tags. Throws an input error unless the type can_be_found_by_tags.
  Objects by_tags(const Value& tags) const;
  // Those that the tagging API knows under a service or a type, of which `tags` may choose some.
  Objects in_tagging_api(const std::string& arn_type, const Value& tags) const;
  // Through the provider's list call, which may leave some out.
  Objects listed(const Value& config) const;

  Object object_of(plugin::Instance instance, const std::string& imported_as = {}) const;

 private:
  bool answers_to(const Object& object, const std::string& id) const;
  std::optional<Object> by_arn(const std::string& arn, bool is_of_this_type) const;
  Value scope_of_tags(const Value& tags, const std::string& arn_type) const;
  std::string tagging_region() const;
  Objects by_tagging_api(const Value& scope, bool is_of_this_type) const;

  Cloud* cloud_;
  ResourceType type_;
  Value facts_;
  std::string region_;
};

bool has_tags(const Object& object, const Value& tags);
Names ids_from_arn(const std::string& arn);  // the ways to write it as an import id, the likeliest first

}  // namespace graft::provider
