#pragma once

// What a shared document or map needs beyond its codec: a memory, a look after each write, and an end when its last
// entry goes.

#include <string>
#include <vector>

#include "backends/provider/observer.h"
#include "backends/provider/update_plan.h"

namespace graft::provider {

// It is stored as BackendState::shared.
struct SharedMemo {
  Value originals;  // by path, the items that graft displaced, as they were spelt
  Value unmet;      // by path, a digest of each declared entry that the service keeps in a form of its own
  Names missed;     // the entries that were not there after the last write
  Names declared;   // the entries of a document that is the whole object; a delete takes these
  bool was_written_whole = false;  // under ledger format 1, which has no record of these entries

  static SharedMemo read(const Value& stored);
  static SharedMemo of(const Subject& subject);
  Value stored() const;
};

// Fills what the observation says of entries beyond their values.
void describe_sharing(const ResourceType& type, const Subject& subject, Observation& observed);

// The entries that a release which wrote whole values has left: the declared ones, and those of `earlier`, its state.
std::vector<OwnedEntry> entries_written_whole(const ResourceType& type, const Subject& subject, const Value& live,
                                              const Value& earlier);

// Before any write.
void remember_sharing(const Change& change, const ResourceType& type, SharedMemo& memo);
void remember_originals(const Change& change, const FoundObject& found, SharedMemo& memo);
void note_sharing(const Change& change, const ResourceType& type, Names& notes);

// A provider takes no document without an entry, so what stands for the document is deleted.
struct Emptying {
  Names types;   // under which the object's id names an emptied document
  Names fields;  // all that would be empty, those that have to stay as they are too
};
// Takes the edits of those documents out of the request.
Emptying split_off_emptying(const Change& change, const FoundObject& found, UpdateRequest& request, Names& notes);
// Returns whether the object itself has gone.
bool delete_emptied(const Change& change, const FoundObject& found, const Emptying& emptying, const Value& options);

// Whether the write touches more than tags and keyed sets, whose members have calls of their own.
bool rewrites_shared_value(const ResourceType& type, const std::vector<EntryEdit>& edits);
// The edits of documents and maps whose outcome the object does not show.
std::vector<EntryEdit> unlanded_edits(const Subject& subject, const FoundObject& found,
                                      const std::vector<EntryEdit>& edits);
// Returns those that another writer seems to have undone. The others are noted, so that they are not written again.
Names sort_unlanded(const Change& change, const FoundObject& found, const std::vector<EntryEdit>& unlanded,
                    SharedMemo& memo, Names& warnings);

}  // namespace graft::provider
