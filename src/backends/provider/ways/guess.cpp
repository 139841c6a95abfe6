#include "backends/provider/ways/guess.h"

#include <algorithm>

#include "backends/provider/derived.h"
#include "backends/provider/meaning.h"
#include "backends/provider/pattern.h"
#include "core/encoding.h"
#include "core/workers.h"

namespace graft::provider {
namespace {

bool stops_guessing(const Error& error) {
  return error.kind == ErrorKind::transient || error.kind == ErrorKind::denied;
}

// With another own name, or if it has none, another last part.
NameParts unheard_of(NameParts parts) {
  Value& last = parts.back().value;
  last = last.is_string() ? Value(last.str() + unheard_of_ending()) : Value(last.int_or(0) + 30011);
  return parts;
}

}  // namespace

std::string unheard_of_ending() { return "x" + random_hex(12); }

bool is_understood(const std::function<void()>& call) {
  try {
    call();
    return true;
  } catch (const Failure& failure) {
    if (stops_guessing(failure.error())) throw;
    return false;
  }
}

bool answers_anything(const std::function<std::optional<Object>()>& read_unheard_of) {
  bool answers = false;
  is_understood([&] { answers = read_unheard_of().has_value(); });
  return answers;
}

std::optional<Object> read_assigned_id(const Reader& reader, const Value& fields, const std::string& id) {
  Value scope = reader.scope(fields);
  scope.set("@id", id);
  Names spellings;
  for (const std::string& pattern : reader.type().id_patterns()) {
    if (holds_assigned_part(pattern) && !pattern.starts_with("arn:")) spellings.push_back(fill_text(pattern, scope));
  }
  if (!is_among(id, spellings)) spellings.push_back(id);
  std::optional<Object> object;
  for (const std::string& spelling : spellings) {
    if (!object && !spelling.empty()) is_understood([&] { object = reader.by_id(spelling); });
  }
  return object;
}

Objects read_assigned_ids(const Reader& reader, const Value& fields, const Names& ids) {
  constexpr std::size_t at_once = 8;
  Objects objects(ids.size());
  parallel_for(ids.size(), at_once, [&](std::size_t index) {
    std::optional<Object> object = read_assigned_id(reader, fields, ids[index]);
    if (!object) fail(ErrorKind::terminal, fmt::format("{} is listed, and cannot be read", ids[index]));
    objects[index] = std::move(*object);
  });
  return objects;
}

std::optional<Objects> read_through_data_source(const Reader& reader, const Value& fields, const Value& arguments) {
  const ResourceType& type = reader.type();
  Value found;
  try {
    found = reader.cloud().read_data_source(type.name(), arguments, reader.region(), type.entry().missing);
  } catch (const Failure& failure) {
    const Error& error = failure.error();
    if (stops_guessing(error)) throw;
    if (!says_any(error.message, type.provider().several, arguments)) return std::nullopt;
    fail(ErrorKind::terminal, fmt::format("several objects of type {} match: {}", type.name(), error.message),
         "name the right one with find.id");
  }
  if (found.is_null()) return Objects();
  for (const std::string& id : {found["id"].str(), found["arn"].str()}) {
    if (id.empty()) continue;
    if (std::optional<Object> object = read_assigned_id(reader, fields, id)) return Objects{std::move(*object)};
  }
  if (found["arn"].str().empty()) return std::nullopt;
  fail(ErrorKind::terminal, fmt::format("{} exists, and cannot be read as {}", found["arn"].str(), type.name()),
       "name it with find.id");
}

plugin::Instance with_unspelt_scopes(const ResourceType& type, plugin::Instance stub, const NameParts& parts) {
  if (stub.state.is_null()) return stub;
  for (const NamePart& part : parts) {
    if (is_among(part.path.str(), type.provider().unspelt_scopes)) part.path.edit_in(stub.state) = part.value;
  }
  return stub;
}

bool is_hollow(const ResourceType& type, const Object& object) {
  const Value& state = object.state();
  const std::string& id = state["id"].str();
  bool lacks_required = false;
  for (const Field& field : type.root().parts) {
    if (field.kind == Field::Kind::boolean || field.kind == Field::Kind::number) continue;
    if (field.name == type.provider().region_field || type.is_option(field.name)) continue;
    const Value& value = state[field.name];
    const bool is_in_id = value.is_string() && id.find(value.str()) != std::string::npos;
    if (!is_blank(value) && !is_in_id && !is_among(field.name, type.provider().unspelt_scopes)) return false;
    lacks_required = lacks_required || (field.required && !field.sensitive && is_blank(value));
  }
  return lacks_required;
}

Guess try_guess(const Reader& reader, const NameParts& parts, const StubMaker& make_stub, const std::string& id) {
  Guess guess;
  plugin::Instance stub;
  if (!is_understood([&] { stub = make_stub(parts); })) return {};
  guess.stub = stub.state;
  try {
    guess.object = reader.by_stub(stub, id);
  } catch (const Failure& failure) {
    if (stops_guessing(failure.error())) throw;
    // If a name that cannot exist is read with no error, this one has met an object.
    bool is_object = false;
    if (!parts.empty()) is_understood([&] { is_object = !reader.by_stub(make_stub(unheard_of(parts)), id); });
    if (is_object) throw;
    return {.refusal = failure.error().message};
  }
  guess.reply = guess.object ? Guess::Reply::object : Guess::Reply::nothing;
  if (!guess.object) return guess;

  const bool is_echo = guess.object->meaning == canonical(reader.type(), guess.stub);
  const bool hollow = is_hollow(reader.type(), *guess.object);
  if (parts.empty() || (!is_echo && !hollow)) return guess;
  if (!answers_anything([&] { return reader.by_stub(make_stub(unheard_of(parts)), id); })) return guess;
  // A read that gives back what it was sent has not looked. One that fills in a blank object has, and found none.
  const bool has_looked = hollow && guess.object->state() != guess.stub;
  return {has_looked ? Guess::Reply::nothing : Guess::Reply::refused, std::nullopt, guess.stub};
}

}  // namespace graft::provider
