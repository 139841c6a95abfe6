#include "backends/terraform/module/overlay.h"

#include "backends/terraform/module/declaration.h"
#include "backends/terraform/module/plan.h"
#include "backends/terraform/module/secrecy.h"
#include "core/json_writer.h"
#include "core/text.h"

namespace graft::terraform {
namespace {

// Override files are merged in the order of their names, and graft's must come last.
constexpr const char* own_file = "zzzz_graft.tf";
constexpr const char* own_json_file = "zzzz_graft.tf.json";
constexpr const char* override_file = "zzzz_graft_override.tf";
constexpr const char* override_json_file = "zzzz_graft_override.tf.json";
constexpr const char* data_file = "zzzz_graft.json";

// What the instances of one resource block need, together.
struct BlockNeeds {
  bool tags = false;
  std::set<std::string> defaults;
  std::set<std::string> ignored;
};

struct FolderNeeds {
  std::map<std::string, BlockNeeds> blocks;  // by Address::resource
  Value data = Value::map();                 // by Address::plain
};

std::string enclosed(const std::string& expression) { return "(\n" + expression + "\n)"; }

// An expression for the Address::plain of whichever instance evaluates it.
std::string own_address(const hcl::Block& block, const std::string& name, std::string_view suffix) {
  std::string_view key;
  if (block.argument("count") != nullptr) key = "[${count.index}]";
  if (block.argument("for_each") != nullptr) key = "[${each.key}]";
  return fmt::format("\"${{var.graft_address}}{}{}{}\"", name, key, suffix);
}

std::string argument_or_null(const hcl::Block& block, const std::string& name) {
  const std::string* expression = block.argument(name);
  return expression == nullptr ? "null" : enclosed(*expression);
}

// Choosing by index, unlike `?:`, does not ask the two sides for one type. Marker tags that the module copies from
// another resource are dropped.
std::string tags_override(const hcl::Block& block, const std::string& part) {
  return fmt::format(
      "  tags = [{0}, merge(try({1}.tags, {{}}), {{for key, value in merge({{}}, {0}) : key => value"
      " if key != \"{2}\" && key != \"{3}\"}}), try({1}.tags, null)][try({1}.tags_choice, 0)]\n",
      argument_or_null(block, "tags"), part, marker_tag, token_tag);
}

std::string default_override(const hcl::Block& block, const std::string& part, const std::string& name) {
  return fmt::format("  {0} = [{1}, try({2}.defaults.{0}, null)][{1} == null ? 1 : 0]\n", name,
                     argument_or_null(block, name), part);
}

// An override replaces the module's own list, so that is carried over.
std::string lifecycle_override(const hcl::Block& block, const std::set<std::string>& ignored) {
  std::string own = "[]";
  for (const hcl::Block* lifecycle : block.nested("lifecycle")) {
    if (const std::string* list = lifecycle->argument("ignore_changes")) own = *list;
  }
  if (ignored.empty() || !own.starts_with('[')) return {};  // it ignores `all`
  return fmt::format("  lifecycle {{\n    ignore_changes = [{}, {}\n  }}\n",
                     join({ignored.begin(), ignored.end()}, ", "), own.substr(1));
}

std::string resource_override(const hcl::Block& block, const BlockNeeds& needs) {
  const std::string part = fmt::format("local.graft_parts[{}]", own_address(block, name_of(block), ""));
  std::string body = needs.tags ? tags_override(block, part) : "";
  for (const std::string& name : needs.defaults) body += default_override(block, part, name);
  body += lifecycle_override(block, needs.ignored);
  if (body.empty()) return {};
  return fmt::format("resource {} {} {{\n{}}}\n", hcl::quote(block.labels.at(0)), hcl::quote(block.labels.at(1)), body);
}

void add_part(const std::string& text, const PartMemo& part, std::set<std::string> frozen, FolderNeeds& folder) {
  const Address address = Address::parse(text);
  BlockNeeds& block = folder.blocks[address.resource];
  const bool pins_tags = !part.tags_beneath.is_null() && frozen.erase("tags") != 0;
  if (pins_tags || part.tags_beneath.size() != 0) {
    block.tags = true;
    folder.data.set(address.plain, Value::map({{"tags", part.tags_beneath}, {"tags_choice", pins_tags ? 2 : 1}}));
  }
  for (const Member& attribute : part.defaults.members()) {
    block.defaults.insert(attribute.key);
    folder.data.edit(address.plain).edit("defaults").set(attribute.key, attribute.value);
  }
  block.ignored.insert(part.ignored.begin(), part.ignored.end());
  block.ignored.insert(part.drawn.begin(), part.drawn.end());
  block.ignored.merge(frozen);
}

void add_folder(const std::filesystem::path& folder, const ModuleBlocks& blocks, const FolderNeeds& needs,
                Overlay& overlay) {
  overlay[folder / data_file] = to_json(needs.data);
  overlay[folder / own_file] = fmt::format(
      "variable \"graft_address\" {{\n  default = \"\"\n}}\n"
      "locals {{\n  graft_parts = jsondecode(file(\"${{path.module}}/{}\"))\n}}\n",
      data_file);
  std::string& overrides = overlay[folder / override_file];
  for (const hcl::Block* call : blocks.all("module")) {
    overrides += fmt::format("module {} {{\n  graft_address = {}\n}}\n", hcl::quote(name_of(*call)),
                             own_address(*call, "module." + name_of(*call), "."));
  }
  for (const auto& [name, block] : needs.blocks) overrides += resource_override(*blocks.find("resource", name), block);
}

std::string object_for(const hcl::Block& block);

std::string list_for(const hcl::Block& block) {
  if (block.type != "dynamic") return "[" + object_for(block) + "]";
  const std::string* iterator = block.argument("iterator");
  const std::vector<const hcl::Block*> content = block.nested("content");
  return fmt::format("[for {} in [for key, value in {} : {{key = key, value = value}}] : {}]",
                     iterator != nullptr ? *iterator : block.labels.at(0), argument_or_null(block, "for_each"),
                     content.empty() ? "{}" : object_for(*content.front()));
}

// An expression whose value is a block's settings, so that tofu works them out.
std::string object_for(const hcl::Block& block) {
  std::vector<std::string> members;
  for (const auto& [name, expression] : block.arguments) {
    if (name != "alias" && name != "version") members.push_back(name + " = " + enclosed(expression));
  }
  std::map<std::string, std::vector<std::string>> lists;
  for (const hcl::Block& nested : block.blocks) {
    lists[nested.type == "dynamic" ? nested.labels.at(0) : nested.type].push_back(list_for(nested));
  }
  for (const auto& [name, parts] : lists) members.push_back(fmt::format("{} = flatten([{}])", name, join(parts, ", ")));
  return "{" + join(members, ", ") + "}";
}

std::string providers_report(const ModuleBlocks& root) {
  std::vector<std::string> members;
  for (const hcl::Block* provider : root.all("provider")) {
    // One with many instances has no one setting; its resources cannot be looked for.
    const std::string settings = provider->argument("for_each") != nullptr ? "false" : object_for(*provider);
    members.push_back(hcl::quote(name_of(*provider)) + " = " + settings);
  }
  return fmt::format("output \"{}\" {{\n  sensitive = true\n  value = {{{}}}\n}}\n", providers_output,
                     join(members, ", "));
}

void add_target(const std::filesystem::path& folder, const ModuleBlocks& root, const Value& target, Overlay& overlay) {
  const std::string& provider = target["provider"].str();
  if (target["config"].size() == 0) return;
  const Value config = hcl::escape_templates(with_numbers_as_text(target["config"]));
  const auto file_of = [&](const Value& blocks) {
    return to_json(Value::map({{"provider", Value::map({{provider, blocks}})}}));
  };
  Value overrides = Value::list();
  for (const hcl::Block* block : root.all("provider")) {
    if (block->labels.at(0) != provider) continue;
    Value settings = config;
    if (const std::string* alias = block->argument("alias")) {
      std::erase_if(settings.edit_members(), [&](const Member& setting) {
        return block->argument(setting.key) != nullptr || !block->nested(setting.key).empty();
      });
      settings.set("alias", hcl::unquote(*alias).value_or(""));
    }
    overrides.push_back(std::move(settings));
  }
  if (overrides.size() != 0) overlay[folder / override_json_file] = file_of(overrides);
  if (root.find("provider", provider) == nullptr) overlay[folder / own_json_file] = file_of(config);
}

std::string secrecy_overrides(const ModuleBlocks& root, const char* type, const std::set<std::string>& names) {
  std::string text;
  for (const std::string& name : names) {
    if (root.find(type, name) != nullptr)
      text += fmt::format("{} {} {{\n  sensitive = true\n}}\n", type, hcl::quote(name));
  }
  return text;
}

}  // namespace

Overlay make_overlay(const Configuration& configuration, const OverlayWishes& wishes) {
  std::map<std::filesystem::path, FolderNeeds> needs;
  std::string imports;
  for (const auto& [text, part] : wishes.memo.parts) {
    const Address address = Address::parse(text);
    if (configuration.resource(address) == nullptr) continue;
    const auto frozen = wishes.freezes.find(text);
    add_part(text, part, frozen != wishes.freezes.end() ? frozen->second : std::set<std::string>(),
             needs[configuration.folder_of.at(address.module)]);
    if (wishes.imports && !part.import_id.empty()) {
      imports += fmt::format("import {{\n  to = {}\n  id = {}\n}}\n", text, hcl::quote(part.import_id));
    }
  }
  Overlay overlay;
  for (const auto& [folder, blocks] : configuration.folders) add_folder(folder, blocks, needs[folder], overlay);

  const std::filesystem::path& top = configuration.folder_of.at("");
  const ModuleBlocks& root = configuration.root();
  overlay[top / own_file] += imports + (wishes.reports_providers ? providers_report(root) : "");
  overlay[top / override_file] += secrecy_overrides(root, "variable", secret_variables(wishes.memo.inputs)) +
                                  secrecy_overrides(root, "output", wishes.memo.secret_outputs);
  add_target(top, root, wishes.target, overlay);
  return overlay;
}

Value provider_settings(const std::string& name, const Value& own, const Value& target) {
  Value settings = own.is_map() ? own : Value::map();
  std::erase_if(settings.edit_members(), [](const Member& setting) { return setting.value.is_null(); });
  const std::size_t dot = name.find('.');
  if (name.substr(0, dot) != target["provider"].str()) return settings;
  for (const Member& setting : target["config"].members()) {
    if (dot == std::string::npos || !own.contains(setting.key)) settings.set(setting.key, setting.value);
  }
  return settings;
}

}  // namespace graft::terraform
