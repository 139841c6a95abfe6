#include "documents/rule.h"

#include <fnmatch.h>

#include <algorithm>

#include "catalog/catalog.h"
#include "core/error.h"
#include "core/keys.h"
#include "core/text.h"

namespace graft::documents {
namespace {

// In the order of their enumerations.
const Names codec_words{"json", "yaml", "list"};
const Names meaning_words{"plain", "aws_statement", "txt"};

template <typename Choice>
Choice choice_among(const Names& words, const Value& given, std::string_view what) {
  const auto found = std::ranges::find(words, given.as_string());
  if (found == words.end()) {
    fail_at(given.position(), fmt::format("unknown {}: {}", what, given.str()), "it is one of " + join(words, ", "));
  }
  return static_cast<Choice>(found - words.begin());
}

Names names_in(const Value& list) {
  if (list.is_string()) return {list.str()};
  Names names;
  for (const Value& item : list.items()) names.push_back(item.as_string());
  return names;
}

}  // namespace

bool describes_document(const Value& entry) { return std::ranges::count(codec_words, entry["codec"].str()) != 0; }

Rule read_rule(const Value& entry) {
  Diagnostics diagnostics;
  check_keys(entry, "a document",
             {"codec", "meaning", "at", "key", "split", "frame", "one_each", "filled", "unset", "when", "whole_object",
              "own_type", "follows"},
             diagnostics);
  diagnostics.throw_if_any();
  Rule rule{.codec = choice_among<Rule::Codec>(codec_words, entry["codec"], "codec"),
            .key = names_in(entry["key"]),
            .frame = names_in(entry["frame"]),
            .one_each = names_in(entry["one_each"]),
            .filled = names_in(entry["filled"]),
            .unset = Value::map(entry["unset"].members()),
            .when = Value::map(entry["when"].members()),
            .is_whole_object = entry["whole_object"].is_true(),
            .follows = names_in(entry["follows"])};
  if (const Value* meaning = entry.find("meaning"))
    rule.meaning = choice_among<Rule::Meaning>(meaning_words, *meaning, "meaning");
  if (const Value* split = entry.find("split")) rule.split = split->as_string();
  if (const Value* type = entry.find("own_type")) rule.own_type = type->as_string();
  if (const Value* at = entry.find("at")) {
    rule.at = Path::parse(at->as_string(), at->position());
    const auto is_index = [](const Path::Step& step) { return std::holds_alternative<std::size_t>(step); };
    if (rule.codec == Rule::Codec::list || std::ranges::any_of(rule.at.steps(), is_index)) {
      fail_at(at->position(), "`at` leads through the maps of a json or yaml text, and through nothing else");
    }
  }
  // An owned entry is recognised by trying each choice of them.
  constexpr std::size_t most_filled = 8;
  if (rule.filled.size() > most_filled) {
    fail_at(entry["filled"].position(), fmt::format("`filled` takes at most {} fields", most_filled));
  }
  return rule;
}

Value built_in_entries(const std::string& holder) {
  static const Value all = catalog::load("documents.yaml")["documents"];
  Value entries = Value::map();
  for (const auto& [glob, fields] : all.members()) {
    if (::fnmatch(glob.c_str(), holder.c_str(), 0) != 0) continue;
    for (const Member& field : fields.members()) entries.set(field.key, field.value);
  }
  return entries;
}

}  // namespace graft::documents
