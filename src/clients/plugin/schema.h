#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clients/plugin/field.h"
#include "clients/plugin/installed.h"
#include "core/mutex.h"

namespace graft::plugin {

// All that a provider binary says about itself. It is asked once and the answer cached on disk; each type is decoded
// when it is first needed. Threads may share it.
class ProviderSchema {
 public:
  enum class Section { resource, data_source, list, identity };

  ProviderSchema(Installed provider, const process::Environment& environment);

  const Installed& installed() const { return installed_; }
  const Field& config() const { return config_; }
  bool plans_destroy() const { return plans_destroy_; }
  bool must_be_asked_for_schema() const { return must_be_asked_; }  // by each process, before any other call

  const TypeSchema* find(Section section, const std::string& type) const;  // nullptr if there is none
  const TypeSchema& get(Section section, const std::string& type) const;   // throws an input error if there is none
  std::vector<std::string> names(Section section) const;

 private:
  struct Slot {
    std::string encoded;
    std::optional<TypeSchema> decoded;
  };
  using Slots = std::map<std::string, Slot>;

  Slots& slots(Section section) const { return sections_[static_cast<std::size_t>(section)]; }

  Installed installed_;
  int protocol_ = 0;
  Field config_;
  bool plans_destroy_ = false;
  bool must_be_asked_ = true;
  mutable Mutex mutex_;  // held while a slot is decoded; a decoded one is read without it
  mutable std::array<Slots, 4> sections_;
};

}  // namespace graft::plugin
