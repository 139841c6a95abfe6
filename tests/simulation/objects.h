#pragma once

// What the resources' backend and the modules' planner share. A declaration is {name, tags, and any other fields}.

#include "simulation/estate.h"

namespace graft::simulation {

// What graft remembers of an object. With a token and no uid, a create may have made it.
struct Trail {
  std::string name;
  std::string uid;
  std::string token;
};

struct Found {
  std::optional<Object> object;
  bool is_by_trail = false;
  std::string rival_uid;
};

// By the trail, and then by the declared name.
Found find_object(Estate& estate, const Type& type, const Trail& trail, const Value& declared);
Observation observation_of(const Type& type, const Found& found);

Place place_of(const Estate& estate);
Value entries_in(const Value& tags);
Value value_of(const Object& object);  // what expressions read: its id, name, tags and fields

// The declared fields, tags aside, that the object lacks or has otherwise.
Value differing_fields(const Object& object, const Value& declared, const Lifecycle& lifecycle);
Preview preview_of(const Object& object, const Value& differing, const std::string& parent_path);
Value fields_in(const std::vector<EntryEdit>& reverts);
Object object_for(const Type& type, const Value& declared, std::string manager, std::string token);

std::shared_ptr<Driver> object_driver(Estate& estate, bool is_cluster);
std::shared_ptr<Driver> module_driver(Estate& estate);

}  // namespace graft::simulation
