#pragma once

// Tells which stacks of a store may have a record under a store key, so that a run need not read them all.
// A key is listed before its record is committed and unlisted after it has gone: the index may name too many stacks,
// never too few. Their own ledgers settle it.

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/hash_table.h"
#include "ledger/store.h"

namespace graft::ledger {

using KeysByStack = std::map<std::string, std::vector<std::string>>;

class HoldsIndex {
 public:
  // The stacks under each key of one shard.
  class Shard {
   public:
    explicit Shard(const KeysByStack& digests = {});
    const std::vector<std::string>& stacks_under(const std::string& key) const;

   private:
    HashMap<std::string, std::vector<std::string>> by_digest_;
  };

  explicit HoldsIndex(std::shared_ptr<Store> any_store) : store_(std::move(any_store)) {}

  static std::size_t shard_of(const std::string& key);
  Shard read_shard(std::size_t number) const;
  void list(const KeysByStack& keys) const { edit(keys, true); }
  void unlist(const KeysByStack& keys) const { edit(keys, false); }

  // Whether the ledgers that were there before the index have been listed.
  bool is_complete() const;
  void mark_complete() const;

 private:
  void edit(const KeysByStack& keys, bool adds) const;

  std::shared_ptr<Store> store_;
};

}  // namespace graft::ledger
