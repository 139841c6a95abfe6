#include <algorithm>

#include "backends/provider/codecs/codec.h"
#include "backends/provider/meaning.h"
#include "core/path.h"
#include "core/text.h"

namespace graft::provider {
namespace {

// One copy of a grouped rule for each peer.
Value::Items split_member(const Collection& collection, const Value& member) {
  if (collection.split.empty()) return {member};
  Value bare = member;
  for (const std::string& field : collection.split) bare.erase(field);
  Value::Items atoms;
  const auto add = [&](const std::string& field, Value peer) {
    atoms.push_back(bare);
    atoms.back().set(field, std::move(peer));
  };
  for (const std::string& field : collection.split) {
    if (member[field].is_list()) {
      for (const Value& peer : member[field].items()) add(field, Value::list({peer}));
    } else if (!is_blank(member[field])) {
      add(field, member[field]);
    }
  }
  return atoms;
}

// Fields that are sent with a member and are no part of its value, such as a parameter's apply_method.
Names unread_fields(const ResourceType& type, const Collection& collection) {
  Names fields;
  for (const std::string& path : type.entry().unreadable) {
    if (path.starts_with(collection.name + ".")) fields.push_back(path.substr(collection.name.size() + 1));
  }
  return fields;
}

// One entry of a collection.
struct Atom {
  std::string path;  // empty if it is not known yet
  Value spelt;
  Value meant;
};

Atom atom_of(const ResourceType& type, const Collection& collection, const Value& spelt) {
  const Field& element = type.root().part(collection.name)->element();
  Atom atom{.spelt = spelt, .meant = canonical(type, element, collection.name, spelt)};
  for (const std::string& name : unread_fields(type, collection)) atom.meant.erase(name);
  Value::Items parts;
  if (!atom.meant.is_map()) parts.push_back(atom.meant);
  for (const std::string& name : collection.key) {
    const Field* field = element.part(name);
    // The entry's value is sent as it stands, and a port of 0 has to be.
    if (atom.meant.is_map() && !atom.meant.contains(name) && field != nullptr && field->kind == Field::Kind::number) {
      atom.meant.set(name, 0);
    }
    parts.push_back(atom.meant[name]);
  }
  for (const std::string& name : collection.split) {
    const Value& peer = atom.meant[name];
    parts.push_back(peer.is_true() ? Value(name) : peer.is_list() ? peer.items().front() : peer);
  }
  Names words;
  for (const Value& part : parts) {
    if (part.contains_unknown()) return atom;
    if (part.is_list()) {
      for (const Value& item : part.items()) words.push_back(item.as_text());
    } else if (!part.is_null()) {
      words.push_back(part.as_text());
    }
  }
  if (!words.empty()) atom.path = child_path(collection.name, join(words, " "));
  return atom;
}

std::vector<Atom> atoms_in(const ResourceType& type, const Collection& collection, const Value& members) {
  std::vector<Atom> atoms;
  for (const Value& member : members.items()) {
    for (const Value& spelt : split_member(collection, member)) atoms.push_back(atom_of(type, collection, spelt));
  }
  return atoms;
}

// Returns whether all of them are known.
bool add_declared_atoms(const ResourceType& type, const Collection& collection, const Value& members, Value& entries) {
  if (members.is_unknown()) return false;
  bool all_known = true;
  for (const Value& member : members.items()) {
    const Value::Items atoms = member.is_unknown() ? Value::Items{member} : split_member(collection, member);
    if (atoms.empty()) {
      fail_at(member.position(), fmt::format("this item of {} applies to nothing", collection.name),
              "give it one of " + join(collection.split, ", "));
    }
    for (const Value& spelt : atoms) {
      const Atom atom = atom_of(type, collection, spelt);
      if (!atom.path.empty()) {
        entries.set(atom.path, atom.meant);
      } else if (spelt.contains_unknown()) {
        all_known = false;
      } else {
        fail_at(member.position(),
                fmt::format("this item of {} needs {}", collection.name, join(collection.key, " or ")));
      }
    }
  }
  return all_known;
}

bool is_owned(const Subject& subject, const std::string& path) {
  if (!subject.record) return false;
  const std::vector<OwnedEntry>& owned = subject.record->entries;
  return std::any_of(owned.begin(), owned.end(), [&](const OwnedEntry& entry) { return entry.path == path; });
}

// An entry's value lacks its blank fields, which the provider may require, and those that are not read.
Value as_sent(Value member, const Value& spelt, const Names& unread) {
  if (!member.is_map() || !spelt.is_map()) return member;
  for (const Member& field : spelt.members()) {
    if (member.contains(field.key)) continue;
    if (is_blank(field.value) || is_among(field.key, unread)) member.set(field.key, field.value);
  }
  return member;
}

class KeyedSetCodec : public EntryCodec {
 public:
  KeyedSetCodec(const ResourceType& type, const Collection& collection)
      : EntryCodec(collection.name, collection.name), type_(type), collection_(collection) {}

  bool split_declared(const Value& declared, Value& entries) const override {
    return add_declared_atoms(type_, collection_, declared, entries);
  }

  void split_live(const Value& live, const Subject& subject, Value& entries) const override {
    for (Atom& atom : atoms_in(type_, collection_, live)) {
      if (atom.path.empty()) continue;
      const Value* declared = is_owned(subject, atom.path) ? nullptr : subject.entries.find(atom.path);
      for (const std::string& loose : collection_.loose) {
        if (declared != nullptr && !declared->contains(loose)) atom.meant.erase(loose);
      }
      entries.set(atom.path, std::move(atom.meant));
    }
  }

  Joined join(const Value& live, const std::vector<EntryEdit>& edits, const Spellings& given) const override {
    const Value& declared = given.declared;
    // A list, since foreign members that have no path, or that share one, have to stay too.
    std::vector<Atom> members = atoms_in(type_, collection_, live);
    const auto listed = [&] {
      Value list = Value::list();
      for (const Atom& member : members) list.push_back(member.spelt);
      return list;
    };
    const Value before = listed();
    Value spellings = Value::map();
    for (const Atom& atom : members) spellings.set(atom.path, atom.spelt);
    if (declared.is_list()) {
      for (const Atom& atom : atoms_in(type_, collection_, declared)) spellings.set(atom.path, atom.spelt);
    }
    for (const EntryEdit& edit : edits) {
      std::erase_if(members, [&](const Atom& member) { return member.path == edit.path; });
      if (!edit.after) continue;
      members.push_back({edit.path, as_sent(*edit.after, spellings[edit.path], unread_fields(type_, collection_))});
    }
    return {before, members.empty() && !collection_.empty.is_null() ? collection_.empty : listed()};
  }

 private:
  const ResourceType& type_;
  Collection collection_;
};

}  // namespace

std::unique_ptr<EntryCodec> keyed_set_codec(const ResourceType& type, const Collection& collection) {
  return std::make_unique<KeyedSetCodec>(type, collection);
}

}  // namespace graft::provider
