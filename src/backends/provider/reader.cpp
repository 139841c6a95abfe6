#include "backends/provider/reader.h"

#include <algorithm>
#include <set>

#include "backends/provider/marker.h"
#include "backends/provider/meaning.h"
#include "backends/provider/naming.h"
#include "backends/provider/pattern.h"
#include "core/encoding.h"
#include "core/text.h"
#include "core/workers.h"

namespace graft::provider {
namespace {

constexpr std::size_t reads_at_once = 8;

// An `arn` that can be set is another object's.
std::string own_arn(const ResourceType& type, const Value& state) {
  for (const std::string_view name : {"arn", "self_link"}) {
    const Field* field = type.root().part(name);
    if (field != nullptr && !field->settable()) return state[name].str();
  }
  return {};
}

// An `id` may be a name or an ARN, by how the object was reached, and a name is unique only within its parents.
std::string likely_uid(const ResourceType& type, const Value& state, const std::string& id) {
  const std::string& arn = state["arn"].str();
  if (!arn.empty() && arn == own_arn(type, state) && arn.find(last_part_of(id)) != std::string::npos) return arn;
  const NameParts parts = name_parts(type, state);
  const auto is_id = [&](const NamePart& part) { return part.role == NamePart::Role::own_name && part.text() == id; };
  if (std::ranges::none_of(parts, is_id)) return id;
  std::string uid = id;
  for (const NamePart& part : with_role(parts, NamePart::Role::scope)) {
    if (part.is_required || is_among(part.path.str(), type.provider().unspelt_scopes))
      uid += " in " + last_part_of(part.text());
  }
  return uid;
}

bool is_ec2_arn(const std::string& arn) {
  const Names parts = split(arn, ':');
  return parts.size() >= 6 && parts[2] == "ec2";
}

}  // namespace

Names ids_from_arn(const std::string& arn) {
  const Names parts = split(arn, ':');
  if (parts.size() < 6) return {arn, last_part_of(arn)};
  const std::string resource = join({parts.begin() + 5, parts.end()}, ":");
  if (is_ec2_arn(arn)) return {last_part_of(resource)};
  return {arn, resource.substr(resource.find_first_of("/:") + 1), last_part_of(resource)};
}

bool has_tags(const Object& object, const Value& tags) {
  return std::all_of(tags.members().begin(), tags.members().end(),
                     [&](const Member& tag) { return object.tags[tag.key] == tag.value; });
}

Reader::Reader(Cloud& cloud, ResourceType type, const std::string& region)
    : cloud_(&cloud), type_(std::move(type)), facts_(cloud.facts()) {
  if (region.empty() || region == facts_["@region"].str()) return;
  region_ = region;
  facts_.set("@region", region);
}

Value Reader::scope(const Value& fields) const {
  Value all = fields;
  for (const Member& fact : facts_.members()) all.set(fact.key, fact.value);
  return all;
}

Object Reader::object_of(plugin::Instance instance, const std::string& imported_as) const {
  const Value known = scope(instance.state);
  const std::string own_id = fill_text(type_.entry().id, known);
  Object object{.id = own_id.empty() || (!type_.catalogued() && !imported_as.empty()) ? imported_as : own_id,
                .uid = fill_text(type_.entry().uid, known),
                .tags = type_.tags_in(instance.state),
                .meaning = canonical(type_, instance.state),
                .arn = own_arn(type_, instance.state)};
  const bool is_guessed = !type_.catalogued() && !type_.provider().ledger_only && !own_id.empty();
  if (object.uid.empty()) object.uid = is_guessed ? likely_uid(type_, instance.state, own_id) : own_id;
  if (object.uid.empty() && !instance.identity.empty()) object.uid = sha256_hex(instance.identity).substr(0, 20);
  if (object.uid.empty()) object.uid = imported_as;
  if (!region_.empty()) object.uid += "@" + region_;
  object.instance = std::move(instance);
  return object;
}

bool Reader::answers_to(const Object& object, const std::string& id) const {
  Names ids{object.id, object.state()["arn"].str()};
  for (const Key& key : type_.entry().keys) ids.push_back(fill_text(key.import, scope(object.state())));
  const std::string wanted = lower(id.substr(0, id.find('@')));
  return std::any_of(ids.begin(), ids.end(), [&](const std::string& each) { return lower(each) == wanted; });
}

std::optional<Object> Reader::by_id(const std::string& id) const {
  const TypeEntry& entry = type_.entry();
  std::optional<Object> object = by_stub(stub_of(id), id);
  if (object && entry.check_id && !answers_to(*object, id)) return std::nullopt;
  if (object || entry.confirm_absent.empty()) return object;
  try {
    if (cloud_->search(entry.confirm_absent, scope(Value::map({{"@id", id}})), region_).empty()) return std::nullopt;
  } catch (const Failure& failure) {
    const Error& cause = failure.error();
    fail(cause.kind == ErrorKind::transient ? cause.kind : ErrorKind::denied,
         fmt::format("cannot tell whether {} {} exists: {}", type_.name(), id, cause.message),
         "the read may be denied, or the name may be another account's");
  }
  fail(ErrorKind::transient, fmt::format("{} {} exists, and cannot be read", type_.name(), id));
}

std::optional<Object> Reader::by_identity(const Value& identity) const {
  return by_stub(cloud_->import_by_identity(type_.name(), identity, region_), {});
}

std::optional<Object> Reader::by_state(const plugin::Instance& known) const { return by_stub(known, {}); }

plugin::Instance Reader::stub_of(const std::string& id) const {
  if (!type_.entry().importable) return stub_with(Value::map(), id);
  return cloud_->import_by_id(type_.name(), id, region_, type_.entry().missing);
}

plugin::Instance Reader::stub_with(Value fields, const std::string& id) const {
  if (type_.root().part("id") != nullptr) fields.set("id", id);
  return {cloud_->in_region(std::move(fields), type_.root(), facts_["@region"].str())};
}

std::optional<Object> Reader::by_stub(const plugin::Instance& stub, const std::string& id) const {
  plugin::Instance instance = cloud_->read(type_.name(), stub, type_.entry().missing);
  if (instance.state.is_null()) return std::nullopt;
  Object object = object_of(std::move(instance), id);
  object.read_from = stub;
  return object;
}

Objects Reader::by_ids(const Value::Items& ids) const {
  std::vector<std::optional<Object>> read(ids.size());
  parallel_for(ids.size(), reads_at_once, [&](std::size_t index) { read[index] = by_id(ids[index].as_text()); });
  Objects objects;
  std::set<std::string> seen;
  for (std::optional<Object>& object : read) {
    if (object && seen.insert(object->uid).second) objects.push_back(std::move(*object));
  }
  return objects;
}

Objects Reader::by_search(const Search& steps, const Value& scope) const {
  return by_ids(cloud_->search(steps, scope, region_));
}

// The tagging API lists every type, and for a while what has been deleted. So an ARN counts only once it has been read.
std::optional<Object> Reader::by_arn(const std::string& arn, bool is_of_this_type) const {
  const bool has_arn_identity = type_.identity() != nullptr && type_.identity()->part("arn") != nullptr;
  const Names ids = has_arn_identity ? Names{arn} : ids_from_arn(arn);
  bool surely_gone = false;
  for (const std::string& id : ids) {
    try {
      std::optional<Object> object = has_arn_identity ? by_identity(Value::map({{"arn", arn}})) : by_id(id);
      // EC2's ids tell their type, and it has more than one spelling for some ARNs.
      const bool is_ec2s = object && is_ec2_arn(arn) && object->id == last_part_of(arn);
      if (object && (object->state()["arn"].str() == arn || is_ec2s)) return object;
      surely_gone = surely_gone || !object || type_.catalogued();
    } catch (const Failure& failure) {
      if (failure.error().kind != ErrorKind::terminal) throw;
    }
  }
  if (surely_gone || !is_of_this_type) return std::nullopt;
  fail(ErrorKind::terminal,
       fmt::format("{} has the tags that are looked for, and cannot be read as {}", arn, type_.name()),
       "name it with find.id; if it has just been deleted, wait until the tagging API drops it");
}

// A type that has no region is listed in one region of its partition only.
std::string Reader::tagging_region() const {
  if (type_.root().part(type_.provider().region_field) != nullptr) return region_;
  const std::string& usual = type_.provider().home_regions[facts_["@partition"].str()].str();
  return type_.entry().home_region.empty() ? usual : type_.entry().home_region;
}

Objects Reader::by_tagging_api(const Value& scope, bool is_of_this_type) const {
  Objects objects;
  std::optional<Error> unreadable;
  for (const Value& arn : cloud_->search(type_.provider().arns_by_tags, scope, tagging_region())) {
    try {
      if (std::optional<Object> object = by_arn(arn.str(), is_of_this_type)) objects.push_back(std::move(*object));
    } catch (const Failure& failure) {
      if (failure.error().kind != ErrorKind::terminal || !type_.entry().arn_type.empty()) throw;
      unreadable = failure.error();
    }
  }
  // Some objects pass their tags on to what they make, as a service does to its tasks.
  if (unreadable && objects.empty()) throw Failure(*unreadable);
  return objects;
}

Value Reader::scope_of_tags(const Value& tags, const std::string& arn_type) const {
  Value given = scope(Value::map({{"@tags", tags.size() == 0 ? Value() : tags}, {"@arn_type", arn_type}}));
  for (const Member& tag : tags.members()) {
    const Value values = Value::list({tag.value});
    given.edit("@tag_filters").push_back(Value::map({{"key", tag.key}, {"values", values}}));
    given.edit("@filters").push_back(Value::map({{"name", "tag:" + tag.key}, {"values", values}}));
  }
  return given;
}

Objects Reader::in_tagging_api(const std::string& arn_type, const Value& tags) const {
  return by_tagging_api(scope_of_tags(tags, arn_type), false);
}

Objects Reader::by_tags(const Value& tags) const {
  if (!type_.can_be_found_by_tags()) {
    fail(ErrorKind::input, fmt::format("{} cannot be looked for by its tags", type_.name()), "name it with find.id");
  }
  const TypeEntry& entry = type_.entry();
  const Value given = scope_of_tags(tags, entry.arn_type);
  const bool of_this_type = !entry.arn_type.empty() || tags.contains(marker_tag) || tags.contains(token_tag);
  Objects objects;
  try {
    objects = entry.tagged.empty() ? by_tagging_api(given, of_this_type) : by_search(entry.tagged, given);
  } catch (const Failure& failure) {
    // A data source for one object does not name the several that it met. The tagging API does, though it may lag.
    const Error& error = failure.error();
    const bool met_several =
        error.kind == ErrorKind::terminal && says_any(error.message, type_.provider().several, tags);
    if (!met_several || entry.tagged.empty() || entry.arn_type.empty()) throw;
    objects = by_tagging_api(given, of_this_type);
    if (objects.size() < 2) throw;
  }
  std::erase_if(objects, [&](const Object& object) { return !has_tags(object, tags); });  // filters know wildcards
  return objects;
}

Objects Reader::listed(const Value& config) const {
  plugin::Client& client = cloud_->client();
  const Field& schema = client.schema().get(plugin::ProviderSchema::Section::list, type_.name()).root;
  Objects objects;
  for (plugin::Instance& instance : client.list(type_.name(), cloud_->in_region(config, schema, region_))) {
    objects.push_back(object_of(std::move(instance)));
  }
  return objects;
}

}  // namespace graft::provider
