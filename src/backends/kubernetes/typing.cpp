#include "backends/kubernetes/typing.h"

#include <cmath>
#include <optional>

#include "backends/kubernetes/fields.h"
#include "backends/kubernetes/quantity.h"
#include "core/json_writer.h"
#include "core/text.h"

namespace graft::kubernetes {
namespace {

// Each function returns the value only if it has to change, so an untouched tree stays shared.
using Retyped = std::optional<Value>;

Value in_place_of(const Value& old, Value value) {
  value.set_position(old.position());
  if (old.sensitive()) value.mark_sensitive();
  return value;
}

bool is_whole(const Value& value) {
  constexpr double largest_exact = 9007199254740992.0;
  return value.is_number() && std::abs(value.as_double()) < largest_exact &&
         std::trunc(value.as_double()) == value.as_double();
}

class Typist {
 public:
  explicit Typist(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  Retyped visit(const Value& value, const Type& type, const Trail& trail) {
    if (value.is_unknown()) return std::nullopt;
    switch (type.kind) {
      case Type::Kind::any: return std::nullopt;
      case Type::Kind::string: return text(value, trail);
      case Type::Kind::integer: return integer(value, trail);
      case Type::Kind::number: return value.is_number() ? Retyped() : refuse(value, "a number", trail);
      case Type::Kind::boolean: return value.is_bool() ? Retyped() : refuse(value, "true or false", trail);
      case Type::Kind::int_or_string: return value.is_int() ? Retyped() : text(value, trail);
      case Type::Kind::quantity: return quantity(value, trail);
      case Type::Kind::map: return value.is_map() ? map(value, type, trail) : refuse(value, "a map", trail);
      case Type::Kind::list: break;
    }
    return value.is_list() ? list(value, type, trail) : refuse(value, "a list", trail);
  }

 private:
  Retyped refuse(const Value& value, std::string_view wanted, const Trail& trail) {
    const bool quoted = value.is_string() && !wanted.starts_with("a map") && !wanted.starts_with("a list");
    diagnostics_.error(value.position(), fmt::format("{} takes {}, not {}", trail.path(), wanted, value.kind_name()),
                       quoted ? "if it is in quotes, remove them" : "");
    return std::nullopt;
  }

  Retyped text(const Value& value, const Trail& trail) {
    if (value.is_string()) return std::nullopt;
    if (!value.is_scalar()) return refuse(value, "a string", trail);
    try {
      return in_place_of(value, value.as_text());
    } catch (const Failure& failure) {
      diagnostics_.error(value.position(), trail.path() + ": " + failure.error().message, failure.error().hint);
      return std::nullopt;
    }
  }

  Retyped integer(const Value& value, const Trail& trail) {
    if (value.is_int()) return std::nullopt;
    if (!is_whole(value)) return refuse(value, "an integer", trail);
    return in_place_of(value, static_cast<std::int64_t>(value.as_double()));
  }

  Retyped quantity(const Value& value, const Trail& trail) {
    if (value.is_number()) return in_place_of(value, to_json(value));
    if (!is_quantity(value.str())) {
      diagnostics_.error(value.position(), trail.path() + " is not a quantity", "write it as 2, 500m, 128Mi or 1G");
    }
    return std::nullopt;
  }

  void refuse_field(const Member& member, const Type& type, const Trail& trail) {
    std::vector<std::string> names;
    for (const auto& field : type.fields) names.push_back(field.first);
    const std::string near = suggest(member.key, names);
    diagnostics_.error(member.value.position(), "unknown field " + trail.into(member.key).path(),
                       near.empty() ? "the fields here are " + join_some(names, 12) : near);
  }

  Retyped map(const Value& value, const Type& type, const Trail& trail) {
    Retyped changed;
    const auto edit = [&]() -> Value& { return changed ? *changed : changed.emplace(value); };
    for (const Member& member : value.members()) {
      const Type* wanted = type.member(member.key);
      if (wanted == nullptr) {
        refuse_field(member, type, trail);
      } else if (!member.value.is_null()) {
        if (Retyped part = visit(member.value, *wanted, trail.into(member.key))) edit().set(member.key, *part);
      } else if (wanted == type.element && wanted->kind == Type::Kind::string) {
        edit().set(member.key, in_place_of(member.value, ""));
      } else if (wanted != &Type::any()) {
        edit().erase(member.key);
      }
    }
    return changed;
  }

  Retyped list(const Value& value, const Type& type, const Trail& trail) {
    Value result = value;
    bool changed = false;
    for (std::size_t index = 0; index < value.size(); ++index) {
      const Value& item = value.items()[index];
      Retyped part = visit(item, type.item(), trail.into(type, value.items(), index));
      for (const std::string& key : type.keys) {
        const Value& fallback = type.item().member_or_any(key).fallback;
        if (!item.is_map() || !item[key].is_null() || fallback.is_null() || fallback == Value("")) continue;
        (part ? *part : part.emplace(item)).set(key, fallback);
      }
      if (part) result.edit_items()[index] = std::move(*part);
      changed = changed || part;
    }
    return changed ? Retyped(std::move(result)) : std::nullopt;
  }

  Diagnostics& diagnostics_;
};

}  // namespace

Value typed(const Value& manifest, const Type& type, Diagnostics& diagnostics) {
  return Typist(diagnostics).visit(manifest, type, {}).value_or(manifest);
}

}  // namespace graft::kubernetes
