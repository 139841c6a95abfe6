#include "backends/provider/links.h"

#include <algorithm>

#include "core/text.h"
#include "input/json.h"

namespace graft::provider {
namespace {

const Names naming_words{"arn", "arns", "id", "identifier", "ids", "name", "names", "url"};
// They name another object, and not its type.
const Names untyped_words{"destination", "id", "ids", "members", "owner", "parent", "source", "target", "template"};

// "vpc-0a1b2c3d", "Z04123456ABC", an ARN or a path, but not "orders" or "us-east-1".
bool names_one_thing(const std::string& text) {
  constexpr std::size_t fewest_drawn = 8;
  const std::string_view tail = std::string_view(text).substr(text.rfind('-') + 1);
  const auto is_drawn = [](unsigned char letter) { return std::isxdigit(letter) != 0 || std::isupper(letter) != 0; };
  return text.starts_with("arn:") || text.find("://") != std::string::npos || std::ranges::count(text, '/') > 2 ||
         (tail.size() >= fewest_drawn && std::ranges::all_of(tail, is_drawn));
}

Names nouns_in(const std::string& name) {
  Names nouns;
  for (std::string word : split(name, '_')) {
    if (is_among(word, naming_words)) continue;
    if (word.ends_with('s')) word.pop_back();
    nouns.push_back(std::move(word));
  }
  return nouns;
}

void add_spellings(const std::string& text, const Names& nouns, Names& to) {
  if (names_one_thing(text)) to.push_back(text);
  for (const std::string& noun : nouns) to.push_back(noun + "=" + text);
}

bool has_word(const std::string& id, const std::string& word) {
  const std::size_t at = id.find(word);
  const auto is_edge = [&](std::size_t index) {
    return index >= id.size() || std::string_view(":/,|#_.").find(id[index]) != std::string_view::npos;
  };
  return at != std::string::npos && is_edge(at - 1) && is_edge(at + word.size());
}

class LinkFinder {
 public:
  LinkFinder(const ResourceType& type, const Value& state) : type_(type), state_(state) {}

  Links run() {
    for (const Field& field : type_.root().parts) {
      const bool is_label = field.name == type_.tags() || is_among(field.name, type_.provider().all_tags);
      if (field.name == "id" || is_label || !field.settable()) continue;
      if (is_parent(field)) {
        add_parent(field);
      } else if (is_own_name(type_.name(), field.name)) {
        continue;
      }
      add_mentions(state_[field.name], field.name);
    }
    for (const Field& field : type_.root().parts) {
      const Value& name = state_[field.name];
      // A bucket's policy has its bucket's id, and does not answer to it.
      if (!is_own_name(type_.name(), field.name) || name.str().empty() || name.sensitive()) continue;
      if (is_among(name.str(), parents_)) continue;
      links_.ids.push_back(name.str());
      add_spellings(name.str(), nouns_in(type_.name().substr(type_.name().find('_') + 1)), links_.names);
      links_.names.push_back(type_.name() + " " + name.str());
    }
    return std::move(links_);
  }

 private:
  void add_mentions(const Value& value, const std::string& path) {
    if (value.sensitive()) return;
    if (value.is_list()) {
      for (const Value& item : value.items()) add_mentions(item, path);
    } else if (value.is_map()) {
      for (const Member& member : value.members()) add_mentions(member.value, path + "_" + member.key);
    } else if (trim(value.str()).starts_with('{')) {
      Diagnostics().attempt({}, [&] { add_mentions(input::parse_json(value.str(), "a field"), ""); });
    } else if (!value.str().empty()) {
      if (is_among(path.substr(path.rfind('_') + 1), untyped_words)) links_.mentions.push_back(value.str());
      add_spellings(value.str(), nouns_in(path), links_.refers_to);
    }
  }

  // The object lives in what the first field of its key names, or else in what it has to name or has in its id.
  bool is_parent(const Field& field) const {
    const std::string& text = state_[field.name].str();
    if (text.empty() || field.sensitive || field.name == type_.provider().region_field) return false;
    if (field.name != "arn" && is_own_name(type_.name(), field.name)) return false;
    if (!type_.catalogued()) return field.required || has_word(state_["id"].str(), text);
    return std::ranges::any_of(type_.entry().keys, [&](const Key& key) {
      const auto first = std::ranges::find_if(
          key.fields, [&](const std::string& name) { return !type_.entry().defaults.contains(name); });
      return first != key.fields.end() && *first == field.name;
    });
  }

  // One with tags of its own is an object in its own right, unless its type or its id is named after its parent.
  void add_parent(const Field& field) {
    const std::string& text = state_[field.name].str();
    const Names nouns = nouns_in(field.name);
    parents_.push_back(text);
    const bool is_named_after = nouns.size() > 1 && type_.name().find(join(nouns, "_")) != std::string::npos;
    if (type_.tags().empty() || is_named_after || has_word(state_["id"].str(), text)) {
      return add_spellings(text, nouns, links_.configures);
    }
    for (std::size_t cut = type_.name().rfind('_'); cut != type_.name().find('_');
         cut = type_.name().rfind('_', cut - 1)) {
      links_.configures.push_back(type_.name().substr(0, cut) + " " + text);
    }
  }

  const ResourceType& type_;
  const Value& state_;
  Names parents_;
  Links links_;
};

}  // namespace

bool is_own_name(const std::string& type, const std::string& field) {
  if (is_among(field, {"arn", "id", "identifier", "name", "self_link", "url"}) || type.ends_with("_" + field))
    return true;
  const std::size_t cut = field.rfind('_');
  return cut != std::string::npos && is_among(field.substr(cut + 1), naming_words) &&
         type.ends_with("_" + field.substr(0, cut));
}

std::shared_ptr<const Links> links_of(const ResourceType& type, const Value& state) {
  return std::make_shared<const Links>(LinkFinder(type, state).run());
}

}  // namespace graft::provider
