#include "clients/plugin/dynamic_types.h"

#include <algorithm>

namespace graft::plugin {
namespace {

bool fits_type(const Value& value, const Field& type) {
  if (value.is_null() || value.is_unknown()) return true;
  const auto is_element = [&](const Value& part) { return fits_type(part, type.element()); };
  const auto is_part = [&](const Field& part) {
    return value.contains(part.name) && fits_type(value[part.name], part);
  };
  switch (type.kind) {
    case Field::Kind::string: return value.is_string();
    case Field::Kind::number: return value.is_number();
    case Field::Kind::boolean: return value.is_bool();
    case Field::Kind::list:
    case Field::Kind::set: return value.is_list() && std::ranges::all_of(value.items(), is_element);
    case Field::Kind::map: return value.is_map() && std::ranges::all_of(value.members(), is_element, &Member::value);
    case Field::Kind::tuple: return value.is_list() && std::ranges::equal(value.items(), type.parts, fits_type);
    case Field::Kind::object:
      return value.is_map() && value.size() == type.parts.size() && std::ranges::all_of(type.parts, is_part);
    case Field::Kind::dynamic: break;
  }
  return true;
}

}  // namespace

void DynamicTypes::remember(const Field& attribute, Type type) {
  const Lock lock(mutex_);
  auto& known = by_attribute_[&attribute];
  std::erase_if(known, [&](const auto& each) { return each->json == type.json; });
  known.push_back(std::make_shared<const Type>(std::move(type)));
}

std::shared_ptr<const DynamicTypes::Type> DynamicTypes::type_for(const Field& attribute, const Value& value) const {
  const Lock lock(mutex_);
  const auto known = by_attribute_.find(&attribute);
  if (known == by_attribute_.end()) return nullptr;
  const auto found = std::find_if(known->second.rbegin(), known->second.rend(),
                                  [&](const auto& each) { return fits_type(value, each->field); });
  return found == known->second.rend() ? nullptr : *found;
}

}  // namespace graft::plugin
