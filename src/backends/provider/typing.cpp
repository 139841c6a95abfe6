#include "backends/provider/typing.h"

#include "core/path.h"
#include "core/secrets.h"
#include "core/text.h"
#include "input/yaml.h"

namespace graft::provider {
namespace {

using plugin::Field;

class Typer {
 public:
  Typer(const std::string& owner, Diagnostics& diagnostics) : owner_(owner), diagnostics_(diagnostics) {}

  // Null if it does not fit.
  Value convert(const Value& value, const Field& field, const std::string& path, bool takes_secrets) {
    if (value.is_null()) return {};
    takes_secrets = takes_secrets || field.sensitive;
    const bool is_whole = !value.is_list() && !value.is_map();
    if (!takes_secrets && (is_whole || field.kind == Field::Kind::dynamic) && value.contains_sensitive()) {
      diagnostics_.error(value.position(), fmt::format("{} of {} would hold a secret", path, owner_),
                         "a secret may go only into a field that the provider marks as sensitive");
      return {};
    }
    Value typed;
    diagnostics_.attempt(value.position(), [&] { typed = convert_kind(value, field, path, takes_secrets); });
    if (value.sensitive() || field.sensitive) typed.mark_sensitive();
    return placed(std::move(typed), value.position());
  }

 private:
  Value convert_kind(const Value& value, const Field& field, const std::string& path, bool takes_secrets) {
    if (value.is_unknown()) return value;
    switch (field.kind) {
      case Field::Kind::string: return value.is_scalar() ? value.as_text() : refuse(value, path, "a string");
      case Field::Kind::number:
      case Field::Kind::boolean: return convert_plain(value, field, path);
      case Field::Kind::list:
      case Field::Kind::set: return convert_sequence(value, field, path, takes_secrets);
      case Field::Kind::map:
      case Field::Kind::object: return convert_members(value, field, path, takes_secrets);
      default: return value;
    }
  }

  // As in Terraform, "20" is a number and "true" a boolean where the schema wants one.
  Value convert_plain(const Value& value, const Field& field, const std::string& path) {
    Value plain = value.is_string() ? input::parse_plain_scalar(value.str()) : value;
    if (field.kind == Field::Kind::boolean)
      return plain.is_bool() ? plain.as_bool() : refuse(value, path, "true or false");
    if (plain.is_int()) return plain.as_int();
    return plain.is_number() ? plain : refuse(value, path, "a number");
  }

  Value convert_sequence(const Value& value, const Field& field, const std::string& path, bool takes_secrets) {
    const bool is_bare_block = value.is_map() && field.element().kind == Field::Kind::object;
    if (!value.is_list() && !is_bare_block) return refuse(value, path, "a list");
    const Value::Items written = is_bare_block ? Value::Items{value} : value.items();
    if (field.single && written.size() > 1) return refuse(value, path, "one block");
    Value list = Value::list();
    for (const Value& item : written) {
      Value typed = convert(item, field.element(), child_path(path, list.size()), takes_secrets);
      if (!typed.is_null()) list.push_back(std::move(typed));
    }
    return list;
  }

  Value convert_members(const Value& value, const Field& field, const std::string& path, bool takes_secrets) {
    if (field.kind == Field::Kind::object && value.is_list() && value.size() <= 1 && !path.empty()) {
      return value.size() == 0 ? Value() : convert(value.items()[0], field, path, takes_secrets);
    }
    if (!value.is_map()) return refuse(value, path, "a map");
    Value map = Value::map();
    for (const Member& member : value.members()) {
      const std::string inner = child_path(path, shown_key(value, member));
      const Field* part = field.kind == Field::Kind::map ? &field.element() : field.part(member.key);
      if (part == nullptr) {
        diagnostics_.error(member.value.position(), fmt::format("{} has no field {}", owner_, inner),
                           suggest(member.key, field.settable_names()));
      } else if (!part->settable() && !member.value.is_null()) {
        diagnostics_.error(member.value.position(), fmt::format("{} of {} cannot be set", inner, owner_),
                           inner == "id" ? "name an existing object with find.id" : "the provider computes it");
      } else if (Value typed = convert(member.value, *part, inner, takes_secrets); !typed.is_null()) {
        map.set(member.key, std::move(typed));
      }
    }
    return map;
  }

  Value refuse(const Value& value, const std::string& path, std::string_view wanted) {
    diagnostics_.error(value.position(), fmt::format("{} of {} takes {}, not {}", path.empty() ? "the body" : path,
                                                     owner_, wanted, value.kind_name()));
    return {};
  }

  const std::string& owner_;
  Diagnostics& diagnostics_;
};

}  // namespace

Value with_types(const Value& written, const Field& root, const std::string& owner, Secrets secrets,
                 Diagnostics& diagnostics) {
  const Value typed = Typer(owner, diagnostics).convert(written, root, "", secrets == Secrets::anywhere);
  return typed.is_null() ? placed(Value::map(), written.position()) : typed;
}

}  // namespace graft::provider
