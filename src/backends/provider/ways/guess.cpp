#include "backends/provider/ways/guess.h"

#include <algorithm>

#include "backends/provider/meaning.h"
#include "core/encoding.h"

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

std::optional<Objects> read_through_data_source(const Reader& reader, const std::string& name, const Value& arguments) {
  const ResourceType& type = reader.type();
  Value found;
  try {
    found = reader.cloud().read_data_source(name, arguments, reader.region(), {});
  } catch (const Failure& failure) {
    const Error& error = failure.error();
    if (stops_guessing(error)) throw;
    if (!says_any(error.message, type.provider().several, arguments)) return std::nullopt;
    fail(ErrorKind::terminal, fmt::format("several objects of type {} match: {}", type.name(), error.message),
         "name the right one with find.id");
  }
  if (found.is_null()) return Objects();
  Objects objects;
  if (name != type.name())
    return is_understood([&] { objects = reader.by_ids(found["ids"].items()); }) ? std::optional(objects)
                                                                                 : std::nullopt;
  for (const std::string& id : {found["id"].str(), found["arn"].str()}) {
    if (!id.empty() && objects.empty()) is_understood([&] { objects = reader.by_ids({id}); });
  }
  if (!objects.empty()) return objects;
  if (found["arn"].str().empty()) return std::nullopt;
  fail(ErrorKind::terminal, fmt::format("{} exists, and cannot be read as {}", found["arn"].str(), type.name()),
       "name it with find.id");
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
    is_understood([&] { is_object = !reader.by_stub(make_stub(unheard_of(parts)), id); });
    if (is_object) throw;
    return {};
  }
  guess.reply = guess.object ? Guess::Reply::object : Guess::Reply::nothing;
  if (!guess.object) return guess;

  const bool is_echo = guess.object->meaning == canonical(reader.type(), guess.stub);
  const bool hollow = is_hollow(reader.type(), *guess.object);
  if (!is_echo && !hollow) return guess;
  if (!answers_anything([&] { return reader.by_stub(make_stub(unheard_of(parts)), id); })) return guess;
  // A read that gives back what it was sent has not looked. One that fills in a blank object has, and found none.
  const bool has_looked = hollow && guess.object->state() != guess.stub;
  return {has_looked ? Guess::Reply::nothing : Guess::Reply::refused, std::nullopt, guess.stub};
}

}  // namespace graft::provider
