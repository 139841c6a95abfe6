#include "dialects/mapping/fields.h"

#include <utility>
#include <vector>

#include "core/keys.h"
#include "core/text.h"

namespace graft::dialects::mapping {
namespace {

const std::string& place_in(const Value& rule) { return rule.is_string() ? rule.str() : rule["to"].str(); }

std::vector<std::string> usable_names(const Value& table) {
  std::vector<std::string> names;
  for (const Member& member : table.members()) {
    if (!member.value.contains("refused")) names.push_back(member.key);
  }
  return names;
}

Value map_of_pairs(const Value& pairs, const std::string& path) {
  Value map = placed(Value::map(), pairs.position());
  for (const Value& pair : pairs.items()) {
    Diagnostics diagnostics;
    check_keys(pair, "an item of " + path, {"key", "value"}, diagnostics);
    diagnostics.throw_if_any();
    if (pair.is_unknown() || pair["key"].is_unknown()) return placed(Value::unknown(), pairs.position());
    if (pair["key"].is_null()) fail_at(pair.position(), fmt::format("this item of {} has no key", path));
    if (pair["key"].sensitive()) fail_at(pair.position(), fmt::format("a key of {} would be a secret", path));
    const std::string key = pair["key"].as_text();
    if (map.contains(key)) fail_at(pair.position(), fmt::format("{} has the key \"{}\" twice", path, key));
    map.set(key, pair["value"].is_null() ? placed("", pair.position()) : pair["value"]);
  }
  return map;
}

// The provider's block that one map of the manifest becomes.
class BlockBuilder {
 public:
  BlockBuilder(const Mapper& mapper, Diagnostics& diagnostics, Position position)
      : mapper_(mapper), diagnostics_(diagnostics), block_(placed(Value::map(), position)) {}

  void add_fields(const Value& written, const Value& table, const std::string& path) {
    if (!written.is_map()) {
      return diagnostics_.error(written.position(), fmt::format("{} must be a map, not {}", path, written.kind_name()));
    }
    for (const Member& field : written.members()) {
      const std::string inner = child_path(path, field.key);
      if (const Value* rule = table.find(field.key)) {
        diagnostics_.attempt(field.value.position(), [&] { add_field(field.value, *rule, inner); });
      } else {
        refuse(field.value, inner, suggest(field.key, usable_names(table)));
      }
    }
  }

  // One block, unless a field spreads it.
  Value::Items blocks() const {
    if (spread_.empty()) return {block_};
    Value::Items blocks = spread_;
    for (Value& block : blocks) {
      if (block.is_unknown()) continue;
      for (const Member& shared : block_.members()) block.set(shared.key, shared.value);
    }
    return blocks;
  }

 private:
  void refuse(const Value& value, const std::string& path, const std::string& why) {
    diagnostics_.error(value.position(), fmt::format("graft cannot honour {} of {}", path, mapper_.owner), why);
  }

  void add_field(Value value, const Value& rule, const std::string& path) {
    if (value.is_null() || rule.contains("ignored")) return;
    if (rule.contains("refused")) return refuse(value, path, rule["refused"].str());
    const Position position = value.position();
    if (rule["as"] == "pairs" && !value.is_unknown()) value = map_of_pairs(value, path);
    if (rule.contains("fields") && place_in(rule).empty() && !rule.contains("spread") && !rule.contains("via")) {
      return join_block(rule["as"] == "first" ? first_of(value, rule, path) : value, rule["fields"], path);
    }
    if (rule.contains("fields")) value = blocks_of(value, rule["fields"], path);
    if (rule.contains("via")) value = mapper_.converters.at(rule["via"].str())(value, rule, path);
    if (rule.contains("values")) value = chosen(value, rule, path);
    if (rule["as"] == "first") value = first_of(value, rule, path);
    if (!rule.contains("spread")) return put(place_in(rule), placed(std::move(value), position), path);
    if (value.is_unknown()) return spread_.push_back(value);
    spread_.insert(spread_.end(), value.items().begin(), value.items().end());
  }

  void join_block(const Value& written, const Value& table, const std::string& path) {
    if (written.is_null()) return;
    if (!written.is_unknown()) return add_fields(written, table, path);
    for (const Member& field : table.members()) {
      const bool is_plain = !field.value.contains("refused") && !field.value.contains("ignored");
      if (!is_plain) continue;
      if (place_in(field.value).empty()) {
        join_block(written, field.value["fields"], path);
      } else if (const Path place = Path::parse(place_in(field.value)); place.find_in(block_) == nullptr) {
        place.edit_in(block_) = written;
      }
    }
  }

  Value blocks_of(const Value& written, const Value& table, const std::string& path) {
    if (written.is_unknown()) return written;
    Value blocks = Value::list();
    const Value::Items items = written.is_list() ? written.items() : Value::Items{written};
    for (std::size_t index = 0; index < items.size(); ++index) {
      if (items[index].is_unknown()) blocks.push_back(items[index]);
      if (items[index].is_unknown() || items[index].is_null()) continue;
      BlockBuilder inner(mapper_, diagnostics_, items[index].position());
      inner.add_fields(items[index], table, written.is_list() ? child_path(path, index) : path);
      for (Value& block : inner.blocks()) blocks.push_back(std::move(block));
    }
    return blocks;
  }

  Value chosen(const Value& value, const Value& rule, const std::string& path) {
    const Value& choices = rule["values"];
    if (value.is_unknown()) return place_in(rule).empty() ? Value() : value;
    const std::string text = value.is_bool() ? fmt::format("{}", value.is_true()) : value.as_text();
    if (const Value* choice = choices.find(text)) return *choice;
    refuse(value, value.sensitive() ? path : fmt::format("{}: {}", path, text),
           rule.contains("why") ? rule["why"].str() : "it is one of " + join(usable_names(choices), ", "));
    return {};
  }

  Value first_of(const Value& list, const Value& rule, const std::string& path) {
    const std::string& rest = rule["rest"].str();
    if (list.is_unknown() && !rest.empty()) put(rest, list, path);
    if (list.is_unknown()) return list;
    const Value::Items& items = list.items();
    if (items.size() > 1 && rest.empty()) fail_at(items[1].position(), path + " can have only one item");
    if (items.size() > 1) put(rest, placed(Value::list({items.begin() + 1, items.end()}), list.position()), path);
    return items.empty() ? Value() : items.front();
  }

  void put(const std::string& place, Value value, const std::string& path) {
    if (value.is_null()) return;
    if (place.empty()) {
      for (const Member& member : value.members()) put(member.key, placed(member.value, value.position()), path);
      return;
    }
    if (const auto [first, fresh] = sources_.emplace(place, path); !fresh) {
      fail_at(value.position(), fmt::format("{} and {} say the same thing", first->second, path), "give one of them");
    }
    Path::parse(place).edit_in(block_) = std::move(value);
  }

  const Mapper& mapper_;
  Diagnostics& diagnostics_;
  Value block_;
  Value::Items spread_;
  std::map<std::string, std::string> sources_;  // for each place in the block, the field that filled it
};

}  // namespace

Value Mapper::map(const Value& written, const Value& table, const std::string& path, Diagnostics& diagnostics) const {
  if (written.is_unknown()) return written;
  BlockBuilder builder(*this, diagnostics, written.position());
  if (!written.is_null()) builder.add_fields(written, table, path);
  return builder.blocks().front();
}

std::optional<Path> destination_of(const Path& field, const Value& table) {
  std::string place;
  const Value* rules = &table;
  bool in_block = false;
  for (const Path::Step& step : field.steps()) {
    const std::string* key = std::get_if<std::string>(&step);
    if (key == nullptr) {
      if (place.empty()) return std::nullopt;
      place = child_path(place, std::get<std::size_t>(step));
      in_block = false;
    } else if (rules->is_null()) {
      place = child_path(place, *key);
    } else {
      const Value& rule = (*rules)[*key];
      if (rule.contains("spread") || (place_in(rule).empty() && !rule.contains("fields"))) return std::nullopt;
      rules = &rule["fields"];
      if (place_in(rule).empty()) continue;
      place = fmt::format("{}{}{}{}", place, in_block ? "[0]" : "", place.empty() ? "" : ".", place_in(rule));
      in_block = rule.contains("fields");
    }
  }
  return place.empty() ? std::nullopt : std::optional(Path::parse(place));
}

}  // namespace graft::dialects::mapping
