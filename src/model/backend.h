#pragma once

// The seam between the engine and the outside world. For each resource the engine calls, in this order:
//
//   Driver::inspect    with no connection, to find faults in the input
//   Driver::connect    once for each target
//   Backend::prepare   to type and check the evaluated body
//   Backend::observe   in batches
//   Backend::preview   for the operation that `policy` is considering
//   Backend::write     only if `policy` allows it, and after the intent is in the ledger
//
// Many threads call at once. Errors are thrown as Failure. After a transient one the engine observes and decides again,
// so a backend never sends a write twice by itself. The engine scrubs the secrets that it knows from error text.

#include <any>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/value.h"
#include "model/lifecycle.h"
#include "model/proof.h"
#include "model/record.h"
#include "model/report.h"
#include "model/stack.h"

namespace graft {

// An object that is part of a module, named as the record of a resource of that type would name it.
struct ModulePart {
  std::string address;
  std::string type;
  std::string uid;
  std::string place_id;
  bool doomed = false;  // the module's plan deletes it
};

// A resource with its expressions evaluated. At teardown `body` is null, and the rest comes from `record`.
struct Subject {
  StackName stack;
  std::string id;
  std::string slot;  // what field managers and markers are named after; not yet set in inspect and prepare
  ResourceKind kind = ResourceKind::kubernetes;
  std::string type;
  Value body;    // holds unknown parts only while planning
  Value target;  // one value of `spec.targets`, evaluated; null for the defaults
  Lifecycle lifecycle;
  std::string folder;
  Position position;
  // Planning only: something that it depends on has yet to be written, so its kind or its namespace may be missing.
  bool awaits_dependency = false;
  std::shared_ptr<const Record> record;  // null at first contact; not yet set in inspect and prepare
  // When a module is pruned: the id of a resource that stays and names that part too, if any.
  std::function<std::string(const ModulePart&)> keeper_of;

  // Set by Backend::prepare.
  // The declared identity within a place: group, kind, namespace and name, or a type and the parts of its key that
  // cannot be changed in place. Empty if there is none, or if it is not known yet.
  std::string address;
  bool address_is_whole = true;  // false if objects that share it differ in their labels
  std::string label;             // "ConfigMap default/net", "aws_subnet 10.0.2.0/24"
  Value entries;                 // the declared labels, annotations, tags, keys and rules: a map from path to value
  // An entry map that is wholly unknown while planning; what the ledger owns under these paths counts as declared.
  std::vector<std::string> unknown_entries;
  bool holds_data = false;
  // The declared fields other than those that name the object. Resources may share an object if these do not overlap.
  Value own_fields;
};

enum class Presence { present, absent, unknown };

struct Observation {
  Presence presence = Presence::unknown;
  std::optional<Error> error;  // why it is unknown
  Absent absent;               // how it was looked for, if it is absent

  std::string uid;       // never empty when present. With the place and the type, it is the physical identity.
  std::string label;     // if better than the subject's: "aws_vpc vpc-0a1"
  std::string found_by;  // completes "found vpc-0a1 ...": "by its Name tag"
  Value value;           // what expressions read, with its secrets marked
  Value entries;         // the live entries, in the form of Subject::entries, foreign ones too
  Value overrides;       // break glass: lifecycle_keys_in() of the live annotations or tags
  std::vector<std::string> other_stacks;  // stacks known to hold it too
  std::vector<ModulePart> parts;          // of a module that is declared: those that exist
  // Names that stay the same whether a thing is declared as an entry, or as a resource of one type or another.
  std::vector<std::string> claims;     // of the object
  Value entry_claims;                  // by path, of the entries that are declared or owned
  bool matches_intent = false;         // it is what the record's pending create made
  bool terminating = false;            // it is being deleted
  std::string unready;                 // why it is not ready, or what holds its deletion up
  Evidence evidence = Evidence::none;  // with matches_intent, and after a create
  std::string failure;                 // set if it is in a failed state: "its status is CREATE_FAILED"
  bool wants_redo = false;             // its create failed halfway, and an update may not be enough to finish it
  bool leaves_key = false;             // it is the recorded object, and its declared key is no longer its live one
  std::string rival_uid;               // with leaves_key: another object, to which the declared key leads
  std::any detail;                     // the backend's own
};

// One entry to set, or with no `after`, to remove.
struct EntryEdit {
  std::string path;
  std::optional<Value> before;
  std::optional<Value> after;
  bool releases = false;  // the entry is no longer graft's after this edit
};

// The operation to preview or to write.
//   create   makes the object from the whole body, entries and initial fields included, and fails if it exists.
//   update   makes the declared fields so, other than initial ones, and applies `edits`. No other entry changes.
//   release  applies `edits`, gives up every claim on the object, and leaves all other fields as they are.
//   remove   deletes the object with the observed uid and no other.
struct Change {
  Operation operation = Operation::update;
  const Subject& subject;
  const Observation& observed;
  std::vector<EntryEdit> edits;
  std::string token;  // the intent's; set for a write
  std::string salt;   // for salted_digest; it stays the same for the record's life
  // For remove and release: whether this run also deletes the object with that uid, id or ARN, or has done so.
  std::function<bool(const std::string& uid)> also_deletes;
  // For a write: stores a memo durably before the backend goes on.
  std::function<void(const Value& memo)> journal;
};

// A declared field that someone else holds with another value.
struct Conflict {
  std::string path;
  std::string manager;
  std::string stack;         // set if the manager is another graft stack
  bool drops_items = false;  // taking it would drop that manager's items from a list that is one value
};

struct Preview {
  // What would change, other than the entries, which the engine lists itself. For a create, the declared fields.
  // An update with no changes and no edits is not written, unless `bookkeeping` is set.
  std::vector<FieldChange> changes;
  bool bookkeeping = false;            // no value changes, but a claim on a dropped field has to be given up
  std::vector<std::string> immutable;  // the changed paths that need a replacement
  std::vector<Conflict> conflicts;     // entries included
  std::vector<std::string> notes;      // "3 other tags are left as they are"
  Value planned;                       // Observation::value as it would be afterwards; null if nothing changes
  std::optional<Value> memo;           // replaces Record::memo, before any write
  std::any detail;                     // the backend's own, handed to write
};

struct Written {
  Observation observed;       // afterwards. After a remove: absent, or present if the engine should wait for it to go.
  std::optional<Value> memo;  // replaces Record::memo
  std::vector<std::string> warnings;
};

using Subjects = std::vector<const Subject*>;
using OnObserved = std::function<void(std::size_t index, Observation observed)>;

// For a backend that looks at one subject at a time. A subject for which `look` throws is unknown.
// None is handed on before all are seen, so no write of the batch shows in another's search.
void observe_singly(const Subjects& subjects, std::size_t at_once, const OnObserved& on_observed,
                    const std::function<Observation(const Subject&)>& look);

// One kind of resource in one place.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual Place place() = 0;
  // Types the scalars, refuses unknown fields and misplaced secrets, and fills the subject's last fields.
  virtual void prepare(Subject& subject) = 0;
  // Hands on one observation for each subject, from any thread; that subject may be gone from then on.
  // A subject whose identity is not known yet, and that has no record, is absent.
  // With a null body, only the recorded object, or what a pending create made, is looked for.
  virtual void observe(const Subjects& subjects, const OnObserved& on_observed) = 0;
  // Writes nothing. Throws if the operation must be refused.
  virtual Preview preview(const Change& change) = 0;
  // May block for as long as the cloud takes.
  virtual Written write(const Change& change, const Preview& preview) = 0;
};

// What a resource says about itself before anything is contacted.
struct Outline {
  // A resource comes after those that provide what it needs, within one target: "namespace/web", "kind/group/Widget".
  std::vector<std::string> provides;
  std::vector<std::string> needs;
  std::string needs_ledger;  // what of it is lost with the ledger, if anything: "its generated value"
};

// Makes the backends of one kind of resource, and owns what they share.
class Driver {
 public:
  virtual ~Driver() = default;

  // Contacts no cluster and no cloud. Whatever depends on another resource is unknown in the body and the target.
  virtual Outline inspect(const Subject& subject, Diagnostics& diagnostics) = 0;
  // Reads the subject's stack, type, target and folder. The target has no unknown part. The engine connects once a
  // run for each distinct kind, provider_of(type) and target, so a backend may cache what is true for one run.
  virtual std::shared_ptr<Backend> connect(const Subject& subject) = 0;
};

using Drivers = std::map<ResourceKind, std::shared_ptr<Driver>>;

// "aws" for "aws_vpc".
std::string provider_of(const std::string& type);

// How the engine treats each kind:
//   kubernetes       Resources may share an object. A new address is another object, and the old one is pruned.
//   provider         A new address releases an adopted object, and replaces a created one.
//   terraform_state  Only prepared and observed. It has no record, and absent is an error.
//   module           Has parts with origins of their own, and passes each through `policy` itself. So it is always
//                    previewed and written with `update` or `create`, never replaced as a whole, and torn down with
//                    `remove` unless its lifecycle says `release` or `abandon`.

}  // namespace graft
