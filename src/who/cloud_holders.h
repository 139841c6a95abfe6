#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "generate/clouds.h"
#include "who/who.h"

namespace graft::who {

// Finds the holders of a cloud object by each of its aliases. So a rule has the same holders as an entry of its group
// and as an object, whichever way it is declared.
class CloudHolders {
 public:
  explicit CloudHolders(const std::vector<StackRecord>& records);

  // Throws if the instance cannot be understood.
  void add_instance(generate::Clouds& clouds, const std::string& state, const terraform::Instance& instance);
  HeldObject holders_of(const provider::Reader& reader, const provider::Object& object) const;  // threads may share it

 private:
  struct StateObject {
    Holder holder;
    std::string arn;
    std::string region;  // empty if it is the one that is listed
    std::set<std::string> entries;
  };
  template <typename Item>
  using ByAlias = std::multimap<std::string, Item>;

  std::vector<const StackRecord*> records_under(const ByAlias<const StackRecord*>& index, const std::string& alias,
                                                const provider::Reader& reader) const;
  void add_holders_of_alias(const std::string& alias, const provider::Reader& reader, Holders& holders) const;
  void add_mirror(const Holder& mirror, const std::string& alias, Holders& holders) const;

  ByAlias<const StackRecord*> recorded_;
  ByAlias<const StackRecord*> claimed_;  // as an entry of another object
  ByAlias<StateObject> in_states_;
  ByAlias<Holder> inline_in_states_;
};

}  // namespace graft::who
