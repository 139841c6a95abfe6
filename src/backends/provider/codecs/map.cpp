#include "backends/provider/codecs/codec.h"
#include "backends/provider/collections.h"
#include "backends/provider/meaning.h"
#include "core/path.h"
#include "core/text.h"

namespace graft::provider {
namespace {

class MapCodec : public EntryCodec {
 public:
  using EntryCodec::EntryCodec;

  bool split_declared(const Value& declared, Value& entries) const override {
    if (declared.is_map()) split(declared, entries);
    return !declared.is_unknown();
  }

  void split_live(const Value& live, const Subject& /*subject*/, Value& entries) const override {
    split(live, entries);
  }

  Joined join(const Value& live, const std::vector<EntryEdit>& edits, const Spellings& /*spellings*/) const override {
    Joined joined{live, live};
    for (const EntryEdit& edit : edits) {
      const std::string key = std::get<std::string>(Path::parse(edit.path).steps().back());
      joined.after.erase(key);
      if (edit.after) joined.after.set(key, *edit.after);
    }
    return joined;
  }

 private:
  void split(const Value& map, Value& entries) const {
    for (const Member& member : map.members()) {
      if (!member.value.is_null()) entries.set(child_path(root(), member.key), member.value);
    }
  }
};

// A value that means the same as the declared one, such as JSON in another layout, counts as that.
class TypedMapCodec : public MapCodec {
 public:
  TypedMapCodec(const ResourceType& type, const Collection& collection)
      : MapCodec(collection.name, collection.name), type_(type), element_(field_of(type, collection)->element()) {}

  void split_live(const Value& live, const Subject& subject, Value& entries) const override {
    const std::string name = replace_all(root(), "[0]", "");
    for (const auto& [key, value] : live.members()) {
      if (value.is_null()) continue;
      const std::string path = child_path(root(), key);
      const Value& declared = subject.entries[path];
      const bool is_same = canonical(type_, element_, name, declared) == canonical(type_, element_, name, value);
      entries.set(path, is_same ? declared : value);
    }
  }

 private:
  const ResourceType& type_;
  const Field& element_;
};

}  // namespace

std::unique_ptr<EntryCodec> map_codec(const ResourceType& type, const Collection& collection) {
  return std::make_unique<TypedMapCodec>(type, collection);
}

std::unique_ptr<EntryCodec> tags_codec(std::string field, std::string root) {
  return std::make_unique<MapCodec>(std::move(field), std::move(root));
}

}  // namespace graft::provider
