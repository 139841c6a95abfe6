#include "backends/provider/codecs/codec.h"
#include "core/path.h"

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

  Joined join(const Value& live, const std::vector<EntryEdit>& edits, const Value& /*declared*/) const override {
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
    for (const Member& member : map.members()) entries.set(child_path(root(), member.key), member.value);
  }
};

}  // namespace

std::unique_ptr<EntryCodec> map_codec(std::string field, std::string root) {
  return std::make_unique<MapCodec>(std::move(field), std::move(root));
}

}  // namespace graft::provider
