#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/value.h"

namespace graft {

enum class Action { none, create, adopt, update, replace, remove, release, abandon, observe, wait };

std::string_view name_of(Action action);  // as in JSON output: `remove` is "delete"
std::optional<Action> action_named(std::string_view name);

// Null stands for a side that is missing. The values keep their marks; show them through masked().
struct FieldChange {
  std::string path;
  Value before;
  Value after;
  std::string note;          // "taken from kubectl-label"
  bool destructive = false;  // it deletes or replaces a part of a module
};

// What a run did, or would do, about one resource.
struct Row {
  std::string id;
  Action action = Action::none;
  std::string label;
  std::string reason;
  std::vector<FieldChange> changes;
  std::vector<std::string> notes;
  std::optional<Error> error;
  bool writes = false;      // false when the changes are only reported, and for an adoption with nothing to write
  bool deferred = false;    // too little is known before apply to say what it needs
  bool blocked = false;     // its error is only that another resource failed
  std::string uid;          // of the object that was observed
  std::string waiting_for;  // set while it is not there yet, not ready yet, or not gone yet
  std::vector<Row> parts;   // if it stands for several resources, their own rows
  std::vector<Row>
      details;  // a module's parts, for the reader alone: its own row sums them up, and is what is approved
};

struct Report {
  std::string stack;
  std::vector<std::string> places;  // their labels
  std::vector<Row> rows;            // in the order of the declaration, then what left it
  Value outputs;
  std::vector<Error> errors;  // those of no single resource
  std::vector<Error> warnings;
  bool changes_ledger = false;

  bool failed() const;
  bool stops_run() const;    // an error calls off every write
  bool has_changes() const;  // a write is pending or was made, or a resource is waited for
  bool is_settled() const;   // of a plan: applying it would write nothing and wait for nothing
};

// The document that `-o json` prints, with secrets masked.
Value to_value(const Report& report);

}  // namespace graft
