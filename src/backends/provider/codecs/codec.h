#pragma once

#include <memory>
#include <string>
#include <vector>

#include "backends/provider/resource_type.h"
#include "documents/document.h"
#include "model/backend.h"

namespace graft::provider {

// Splits the value of one field into entries, and joins edits back into a value. An entry's path begins with `root`.
class EntryCodec {
 public:
  struct Joined {
    Value before;
    Value after;
  };

  // How the values that edits write were spelt: the declared field, and by path, the items that graft displaced.
  struct Spellings {
    Value declared;
    Value originals;
  };

  EntryCodec(std::string field, std::string root) : field_(std::move(field)), root_(std::move(root)) {}
  virtual ~EntryCodec() = default;

  const std::string& field() const { return field_; }
  const std::string& root() const { return root_; }

  // Returns whether all of them can be named yet. Throws an input error for one that never can.
  virtual bool split_declared(const Value& declared, Value& entries) const = 0;
  virtual void split_live(const Value& live, const Subject& subject, Value& entries) const = 0;
  // The edits are all within `root`. Both sides hold the foreign entries, spelt alike.
  virtual Joined join(const Value& live, const std::vector<EntryEdit>& edits, const Spellings& spellings) const = 0;

 private:
  std::string field_;
  std::string root_;
};

// The type must outlive each of these.
// An entry is a key of a map.
std::unique_ptr<EntryCodec> tags_codec(std::string field, std::string root);
std::unique_ptr<EntryCodec> map_codec(const ResourceType& type, const Collection& collection);
// An entry is a member of a set, named by the collection's key.
std::unique_ptr<EntryCodec> keyed_set_codec(const ResourceType& type, const Collection& collection);
// An entry is an item of a list, or of a JSON or YAML text, that is written whole.
std::unique_ptr<EntryCodec> document_codec(const ResourceType& type, const Collection& collection);
documents::Document document_of(const ResourceType& type, const Collection& collection);  // the collection outlives it

}  // namespace graft::provider
