#include "generate/references.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "core/text.h"
#include "generate/hints.h"

namespace graft::generate {
namespace {

// An attribute of a draft that another could refer to.
struct Offer {
  std::size_t draft;
  std::string attribute;
  bool is_a_name;  // a person chose it, so the same text elsewhere may mean something else
};

std::string escaped(std::string_view text) { return replace_all(text, "${", R"(${"${"})"); }

bool declares(const Draft& draft, const std::string& text) {
  return std::any_of(draft.fields.members().begin(), draft.fields.members().end(),
                     [&](const Member& field) { return field.value.str() == text; });
}

// "role" and "cluster_name" speak of an aws_iam_role and an aws_eks_cluster.
bool speaks_of(std::string_view field, const std::string& type) {
  for (const std::string_view ending : {"s", "_name", "_id", "_identifier"}) {
    if (field.ends_with(ending)) field.remove_suffix(ending.size());
  }
  return type.ends_with(fmt::format("_{}", field));
}

class Linker {
 public:
  explicit Linker(Drafts drafts) : drafts_(std::move(drafts)), needs_(drafts_.size()) {
    for (std::size_t index = 0; index < drafts_.size(); ++index) add_offers(index);
  }

  Linked run(const Value& outputs) {
    // If a cycle has to be broken, the references that find an object are the ones to keep.
    for (const bool keys : {true, false}) {
      for (std::size_t index = 0; index < drafts_.size(); ++index) link_fields(index, keys);
    }
    Linked linked{.outputs = link_value(outputs, "", std::nullopt)};
    std::vector<bool> placed(drafts_.size());
    for (std::size_t index = 0; index < drafts_.size(); ++index) place(index, placed, linked.drafts);
    return linked;
  }

 private:
  using Source = std::optional<std::size_t>;  // the draft that refers; nothing for an output

  // An id that a draft also declares is a name, or its parent's id.
  void add_offers(std::size_t index) {
    const Draft& draft = drafts_[index];
    Names assigned{"id", "arn", "self_link"};
    const Names& offers = hints_for(draft.type).offers;
    assigned.insert(assigned.begin(), offers.begin(), offers.end());
    std::set<std::string> seen{""};
    const auto offer = [&](const std::string& attribute, bool is_a_name) {
      const Value& value = draft.state[attribute];
      if (value.sensitive() || (!is_a_name && declares(draft, value.str()))) return;
      if (seen.insert(value.str()).second) offers_[value.str()].push_back({index, attribute, is_a_name});
    };
    if (draft.state["arn"].is_string() && draft.state["arn"] == draft.state["id"]) offer("arn", false);
    for (const std::string& attribute : assigned) offer(attribute, false);
    for (const char* attribute : {"name", "identifier", "id"}) offer(attribute, true);
  }

  void link_fields(std::size_t index, bool keys) {
    Draft& draft = drafts_[index];
    for (Member& field : draft.fields.edit_members()) {
      if (provider::is_among(field.key, draft.key) == keys) field.value = link_value(field.value, field.key, index);
    }
    if (keys && draft.find.contains("id")) draft.find.set("id", escaped(draft.find["id"].str()));
  }

  Value link_value(const Value& value, const std::string& field, Source source) {
    if (value.is_string()) return link_text(value.str(), field, source);
    Value linked = value.is_map() ? Value::map() : value;
    if (value.is_list()) {
      for (Value& item : linked.edit_items()) item = link_value(item, field, source);
    } else if (value.is_map()) {
      const bool is_tags = field == "tags" || field == "labels";
      for (const Member& member : value.members()) {
        linked.set(escaped(member.key), is_tags && member.value.is_string()
                                            ? Value(escaped(member.value.str()))
                                            : link_value(member.value, member.key, source));
      }
    }
    return linked;
  }

  // A policy holds ARNs as JSON strings, some with a wildcard after them.
  std::string link_text(const std::string& text, const std::string& field, Source source) {
    if (auto whole = reference_to(text, field, source)) return *whole;
    Names pieces = split(text, '"');
    for (std::string& piece : pieces) {
      const std::size_t end = piece.size() - (piece.ends_with("/*") || piece.ends_with(":*") ? 2 : 0);
      const auto found = piece.starts_with("arn:") ? reference_to(piece.substr(0, end), "", source) : std::nullopt;
      piece = found ? *found + piece.substr(end) : escaped(piece);
    }
    return join(pieces, "\"");
  }

  std::optional<std::string> reference_to(const std::string& text, const std::string& field, Source source) {
    const auto offered = offers_.find(text);
    if (offered == offers_.end()) return std::nullopt;
    std::vector<const Offer*> fitting;
    for (const Offer& offer : offered->second) {
      const Draft& other = drafts_[offer.draft];
      const bool is_near = source && drafts_[*source].state["region"] == other.state["region"];
      const bool is_meant = speaks_of(field, other.type) && (is_near || other.state["region"].is_null());
      if (offer.draft != source && (!offer.is_a_name || is_meant)) fitting.push_back(&offer);
    }
    // A VPC offers the id of its default group, unless that group is a resource too.
    if (fitting.size() > 1) std::erase_if(fitting, [](const Offer* each) { return each->attribute.ends_with("_id"); });
    if (fitting.size() != 1) return std::nullopt;
    const Offer& offer = *fitting.front();
    if (source && reaches(offer.draft, *source)) return std::nullopt;
    if (source) needs_[*source].insert(offer.draft);
    return fmt::format("${{{}.{}}}", drafts_[offer.draft].id, offer.attribute);
  }

  bool reaches(std::size_t from, std::size_t to) const {
    std::set<std::size_t> seen{from};
    for (std::vector<std::size_t> pending{from}; !pending.empty();) {
      const std::size_t next = pending.back();
      pending.pop_back();
      if (next == to) return true;
      std::copy_if(needs_[next].begin(), needs_[next].end(), std::back_inserter(pending),
                   [&](std::size_t need) { return seen.insert(need).second; });
    }
    return false;
  }

  void place(std::size_t index, std::vector<bool>& placed, Drafts& ordered) {
    if (placed[index]) return;
    placed[index] = true;
    for (const std::size_t need : needs_[index]) place(need, placed, ordered);
    ordered.push_back(std::move(drafts_[index]));
  }

  Drafts drafts_;
  std::vector<std::set<std::size_t>> needs_;
  std::map<std::string, std::vector<Offer>> offers_;  // by their values
};

}  // namespace

Linked link(Drafts drafts, const Value& outputs) { return Linker(std::move(drafts)).run(outputs); }

}  // namespace graft::generate
