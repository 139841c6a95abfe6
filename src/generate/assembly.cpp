#include "generate/assembly.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "backends/provider/pattern.h"
#include "core/text.h"
#include "generate/hints.h"
#include "generate/references.h"

namespace graft::generate {
namespace {

constexpr std::size_t longest_name = 40;

std::string identifier_of(std::string_view text) {
  std::string id;
  for (const char letter : lower(text)) {
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0) {
      id += letter;
    } else if (!id.empty() && id.back() != '_') {
      id += '_';
    }
  }
  if (id.ends_with('_')) id.pop_back();
  return id;
}

// A type without its provider, unless that would be a word that expressions reserve, or begin with a digit.
std::string noun_of(const std::string& type) {
  static const Names reserved{"vars", "in", "true", "false", "null", "function", "namespace", "package", "import"};
  const std::string noun = type.substr(type.find('_') + 1);
  const bool is_usable = std::isalpha(static_cast<unsigned char>(noun[0])) != 0 && !provider::is_among(noun, reserved);
  return is_usable ? noun : type;
}

class Namer {
 public:
  explicit Namer(Drafts& drafts) {
    for (Draft& draft : drafts) {
      for (const char* attribute : {"id", "arn"}) {
        const Value& value = draft.state[attribute];
        const auto is_declared = [&](const std::string& field) { return draft.fields[field] == value; };
        if (value.is_string() && std::none_of(draft.key.begin(), draft.key.end(), is_declared)) {
          owners_[value.str()] = &draft;
        }
      }
    }
  }

  const std::string& name(Draft& draft) {
    if (!begun_.insert(&draft).second) return draft.name;
    draft.name = provider::fill_text("{tags.Name|name|identifier}", draft.fields);
    if (!draft.name.empty()) return draft.name;
    Names words;
    for (const std::string& field : draft.key) {
      std::string word = word_for(field, draft.fields[field]);
      if (!word.empty() && !provider::is_among(word, words)) words.push_back(std::move(word));
    }
    return draft.name = join(words, " ");
  }

 private:
  std::string word_for(const std::string& field, const Value& value) {
    if (!value.is_string() && !value.is_number()) return {};
    const std::string text = value.as_text();
    if (const auto owner = owners_.find(text); owner != owners_.end()) return name(*owner->second);
    if (field.ends_with("_id")) return {};
    return text.starts_with("arn:") ? text.substr(text.find_last_of("/:") + 1) : text;
  }

  std::map<std::string, Draft*> owners_;  // by their ids and ARNs
  std::set<const Draft*> begun_;
};

Value resource_of(const Draft& draft) {
  Value resource = Value::map({{"id", draft.id}, {"type", draft.type}, {"target", draft.target}});
  if (draft.fields.size() != 0) resource.set("fields", draft.fields);
  if (!draft.find.is_null()) resource.set("find", draft.find);
  return resource;
}

}  // namespace

void name_after_keys(Drafts& drafts) {
  Namer namer(drafts);
  for (Draft& draft : drafts) namer.name(draft);
}

void assign_ids(Drafts& drafts) {
  std::set<std::string> taken;
  std::map<std::string, int> last_number;
  for (Draft& draft : drafts) {
    const std::string base = identifier_of(noun_of(draft.type) + " " + draft.name.substr(0, longest_name));
    draft.id = base;
    int& number = last_number.try_emplace(base, 1).first->second;
    while (!taken.insert(draft.id).second) draft.id = fmt::format("{}_{}", base, ++number);
  }
}

void drop_mirrored_parts(Drafts& drafts) {
  // By its id alone, since a group may also be an aws_default_security_group. A part may share its parent's id.
  std::map<std::string, Draft*> wholes;
  for (Draft& draft : drafts) {
    if (hints_for(draft.type).parent.mirrors.empty()) wholes[draft.state["id"].str()] = &draft;
  }
  for (const Draft& part : drafts) {
    const Parent& parent = hints_for(part.type).parent;
    const auto whole = wholes.find(part.state[parent.field].str());
    if (whole == wholes.end()) continue;
    for (const std::string& field : parent.mirrors) whole->second->fields.erase(provider::fill_text(field, part.state));
  }
}

Value assemble(Clouds& clouds, Drafts drafts, const Value& outputs) {
  Value spec = Value::map();
  for (Draft& draft : drafts) {
    draft.target = clouds.target_of(draft.type);
    if (!spec["targets"].contains(draft.target)) spec.edit("targets").set(draft.target, clouds.target(draft.target));
  }
  assign_ids(drafts);
  drop_mirrored_parts(drafts);
  const Linked linked = link(std::move(drafts), outputs);
  for (const Draft& draft : linked.drafts) spec.edit("resources").push_back(resource_of(draft));
  if (linked.outputs.size() != 0) spec.set("outputs", linked.outputs);
  return spec;
}

}  // namespace graft::generate
