#include "generate/assembly.h"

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

Value resource_of(const Draft& draft) {
  Value resource = Value::map({{"id", draft.id}, {"type", draft.type}, {"target", draft.target}});
  if (draft.fields.size() != 0) resource.set("fields", draft.fields);
  if (!draft.find.is_null()) resource.set("find", draft.find);
  return resource;
}

}  // namespace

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
  std::map<std::pair<std::string, std::string>, Draft*> by_type_and_id;
  for (Draft& draft : drafts) by_type_and_id[{draft.type, draft.state["id"].str()}] = &draft;
  for (const Draft& part : drafts) {
    const Parent& parent = hints_for(part.type).parent;
    const auto whole = by_type_and_id.find({parent.type, part.state[parent.field].str()});
    if (whole == by_type_and_id.end()) continue;
    for (const std::string& mirror : parent.mirrors)
      whole->second->fields.erase(provider::fill_text(mirror, part.state));
  }
}

Value assemble(Estate& estate, Drafts drafts, const Value& outputs) {
  Value spec = Value::map();
  for (Draft& draft : drafts) {
    draft.target = estate.target_of(draft.type);
    if (!spec["targets"].contains(draft.target)) spec.edit("targets").set(draft.target, estate.target(draft.target));
  }
  assign_ids(drafts);
  drop_mirrored_parts(drafts);
  const Linked linked = link(std::move(drafts), outputs);
  for (const Draft& draft : linked.drafts) spec.edit("resources").push_back(resource_of(draft));
  if (linked.outputs.size() != 0) spec.set("outputs", linked.outputs);
  return spec;
}

}  // namespace graft::generate
