#include "ledger/holds_index.h"

#include <set>

#include "core/encoding.h"
#include "core/error.h"
#include "core/json_writer.h"
#include "core/workers.h"
#include "input/json.h"
#include "ledger/envelope.h"

namespace graft::ledger {
namespace {

// All three are part of the stored format.
constexpr int holds_version = 1;
constexpr std::size_t shard_count = 32;
constexpr std::size_t key_digits = 10;

constexpr std::size_t few_shards = 12;  // not worth a thread
constexpr std::size_t shards_at_once = 8;

const StackName complete_mark{".holds/complete"};

StackName shard_name(std::size_t number) { return {fmt::format(".holds/{:02}", number)}; }
std::string digest_of_key(const std::string& key) { return sha256_hex(key).substr(0, key_digits); }
std::size_t shard_of_digest(const std::string& digest) {
  return std::stoul(digest.substr(0, 2), nullptr, 16) % shard_count;
}

// A map from each stack to its digests, which are joined into one text.
Value decode_shard(const Store::Bytes& bytes, const Store& store) {
  if (!bytes) return Value::map();
  try {
    return input::parse_json(unseal("holds", holds_version, *bytes, "the ledgers' index in " + store.location()),
                             store.location());
  } catch (const Failure& failure) {
    fail(ErrorKind::terminal, failure.error().message, "remove all of .holds, and the next apply builds it anew");
  }
}

std::vector<std::string> digests_in(const std::string& joined) {
  std::vector<std::string> digests;
  for (std::size_t at = 0; at < joined.size(); at += key_digits) digests.push_back(joined.substr(at, key_digits));
  return digests;
}

Store::Bytes edited_shard(const Store::Bytes& bytes, const Store& store, const KeysByStack& digests, bool adds) {
  const Value before = decode_shard(bytes, store);
  Value shard = before;
  for (const auto& [stack, edits] : digests) {
    const std::vector<std::string> old = digests_in(before[stack].str());
    std::set<std::string> listed(old.begin(), old.end());
    for (const std::string& digest : edits) {
      if (adds) {
        listed.insert(digest);
      } else {
        listed.erase(digest);
      }
    }
    std::string joined;
    for (const std::string& digest : listed) joined += digest;
    shard.erase(stack);
    if (!joined.empty()) shard.set(stack, std::move(joined));
  }
  if (shard == before) return bytes;
  return shard.size() == 0 ? std::nullopt : Store::Bytes(seal("holds", holds_version, to_json(shard)));
}

}  // namespace

HoldsIndex::Shard::Shard(const KeysByStack& digests) {
  for (const auto& [stack, all] : digests) {
    for (const std::string& digest : all) by_digest_[digest].push_back(stack);
  }
}

const std::vector<std::string>& HoldsIndex::Shard::stacks_under(const std::string& key) const {
  static const std::vector<std::string> none;
  const auto found = by_digest_.find(digest_of_key(key));
  return found == by_digest_.end() ? none : found->second;
}

std::size_t HoldsIndex::shard_of(const std::string& key) { return shard_of_digest(digest_of_key(key)); }

HoldsIndex::Shard HoldsIndex::read_shard(std::size_t number) const {
  const std::shared_ptr<Store> store = store_->beside(shard_name(number));
  const Value shard = decode_shard(store->read_head(), *store);
  KeysByStack digests;
  for (const auto& [stack, joined] : shard.members()) digests[stack] = digests_in(joined.str());
  return Shard(digests);
}

void HoldsIndex::edit(const KeysByStack& keys, bool adds) const {
  std::vector<KeysByStack> by_shard(shard_count);
  for (const auto& [stack, all] : keys) {
    for (const std::string& key : all) {
      std::string digest = digest_of_key(key);
      by_shard[shard_of_digest(digest)][stack].push_back(digest);
    }
  }
  std::vector<std::size_t> touched;
  for (std::size_t number = 0; number < shard_count; ++number) {
    if (!by_shard[number].empty()) touched.push_back(number);
  }
  parallel_for(touched.size(), touched.size() > few_shards ? shards_at_once : 1, [&](std::size_t index) {
    const std::shared_ptr<Store> store = store_->beside(shard_name(touched[index]));
    store->update_head(
        [&](const Store::Bytes& bytes) { return edited_shard(bytes, *store, by_shard[touched[index]], adds); });
  });
}

bool HoldsIndex::is_complete() const { return store_->beside(complete_mark)->read_head().has_value(); }

void HoldsIndex::mark_complete() const {
  store_->beside(complete_mark)->update_head([](const Store::Bytes&) { return seal("holds", holds_version, "{}"); });
}

}  // namespace graft::ledger
