#include "backends/kubernetes/shared_texts.h"

#include <algorithm>
#include <map>

#include "backends/kubernetes/live.h"
#include "core/keys.h"
#include "core/path.h"
#include "documents/document.h"

namespace graft::kubernetes {
namespace {

using documents::Document;
using TextRules = std::map<std::string, documents::Rule>;  // by the path of the text

using Describe = std::function<Value(const Subject& subject, const std::string& label)>;  // gives its catalog entries

constexpr std::string_view config_map_word = "ConfigMap ";
constexpr std::string_view own_texts_key = "texts";  // in a memo, for teardown

Value text_at(const std::string& path, const Value& object) {
  const Value* text = Path::parse(path).find_in(object);
  return text == nullptr ? Value() : *text;
}

void erase_within(Value& entries, const std::string& root) {
  std::erase_if(entries.edit_members(), [&](const Member& entry) { return path_within(entry.key, root); });
}

// Ledger format 1 has the whole text as one entry, with the text that it displaced.
void split_owned_text(const Document& document, const OwnedEntry& whole, const Subject& subject, const Value& live,
                      Observation& observed) {
  const std::string& salt = subject.record->salt;
  const std::string digest = salted_digest(salt, live);
  const bool is_as_written = digest == whole.written || digest == whole.pending;
  Value displaced = Value::map();
  if (whole.displaced) document.split_live(*whole.displaced, {}, displaced);
  for (const auto& [path, value] : observed.entries.members()) {
    if (!path_within(path, whole.path) || displaced[path] == value) continue;
    if (!is_as_written && !subject.entries.contains(path)) continue;
    observed.unrecorded.push_back({path, salted_digest(salt, value)});
    if (displaced.contains(path)) observed.unrecorded.back().displaced = displaced[path];
  }
  for (const auto& [path, value] : displaced.members()) {
    if (!observed.entries.contains(path)) observed.unrecorded.push_back({path, std::string(removed_mark), "", value});
  }
}

void split_texts(const TextRules& rules, const Subject& subject, Observation& observed) {
  if (observed.presence != Presence::present) return;
  const std::vector<OwnedEntry> none;
  const std::vector<OwnedEntry>& owned = subject.record ? subject.record->entries : none;
  for (const auto& [root, rule] : rules) {
    const Document document(rule, root);
    const Value live = text_at(root, observed.value);
    observed.entries.erase(root);
    document.split_live(live, subject, observed.entries);
    if (text_at(root, subject.body).is_null()) observed.reserved.push_back(root);
    const auto whole = std::ranges::find(owned, root, &OwnedEntry::path);
    if (whole != owned.end()) split_owned_text(document, *whole, subject, live, observed);
    for (const Member& entry : observed.entries.members()) {
      if (!path_within(entry.key, root) || subject.lifecycle.is_exclusive(entry.key)) continue;
      observed.serves_others =
          observed.serves_others || (std::ranges::count(owned, entry.key, &OwnedEntry::path) == 0 &&
                                     std::ranges::count(observed.unrecorded, entry.key, &OwnedEntry::path) == 0);
    }
  }
}

// A change as the plain backend has to see it.
class WholeTextChange {
 public:
  WholeTextChange(const TextRules& rules, const Change& outer)
      : subject_(outer.subject), observed_(outer.observed), change_{outer.operation, subject_, observed_, outer.edits} {
    change_.token = outer.token;
    change_.salt = outer.salt;
    change_.also_deletes = outer.also_deletes;
    change_.journal = outer.journal;
    change_.reverts = outer.reverts;
    change_.stays = outer.stays;
    for (const auto& [root, rule] : rules) join_text(Document(rule, root), root);
  }

  const Change& change() const { return change_; }

 private:
  void join_text(const Document& document, const std::string& root) {
    const Value declared = text_at(root, subject_.body);
    const Value live = text_at(root, observed_.value);
    std::vector<EntryEdit> edits;
    std::erase_if(change_.edits, [&](const EntryEdit& edit) {
      if (path_within(edit.path, root)) edits.push_back(edit);
      return path_within(edit.path, root);
    });
    Value text = live;
    if (change_.operation == Operation::create || declared.is_unknown()) {
      text = declared;
    } else if (!edits.empty()) {
      text = document.join(live, edits, declared);
      if (declared.is_null() && document.is_empty(text)) text = Value();
    }
    const auto if_any = [](const Value& value) { return value.is_null() ? std::nullopt : std::optional(value); };
    // Not as a release, which would leave a text that another manager holds too.
    if (text != live) change_.edits.push_back({root, if_any(live), if_any(text)});
    erase_within(observed_.entries, root);
    if (!live.is_null()) observed_.entries.set(root, live);
    erase_within(subject_.entries, root);
    std::erase(subject_.unknown_entries, root);
    if (declared.is_null()) return;
    if (text.is_null()) {
      Path::parse(root).erase_in(subject_.body);
    } else {
      subject_.entries.set(root, text);
      Path::parse(root).edit_in(subject_.body) = text;
    }
  }

  Subject subject_;
  Observation observed_;
  Change change_;
};

class SharedTextBackend final : public Backend {
 public:
  SharedTextBackend(std::shared_ptr<Backend> plain, Describe describe, bool remembers)
      : plain_(std::move(plain)), describe_(std::move(describe)), remembers_(remembers) {}

  Place place() override { return plain_->place(); }

  void prepare(Subject& subject) override {
    plain_->prepare(subject);
    for (const auto& [root, rule] : text_rules_of(subject)) {
      if (!subject.entries.erase(root)) continue;
      if (!Document(rule, root).split_declared(text_at(root, subject.body), subject.entries))
        subject.unknown_entries.push_back(root);
      Path::parse(root).edit_in(subject.own_fields) = documents::entries_within(subject.entries, root);
    }
  }

  void observe(const Subjects& subjects, const OnObserved& on_observed) override {
    plain_->observe(subjects, [&](std::size_t index, Observation observed) {
      try {
        split_texts(text_rules_of(*subjects[index]), *subjects[index], observed);
      } catch (const Failure& failure) {
        observed = {.presence = Presence::unknown, .error = failure.error()};
      }
      on_observed(index, std::move(observed));
    });
  }

  Preview preview(const Change& change) override {
    const TextRules rules = text_rules_of(change.subject);
    Preview preview =
        rules.empty() ? plain_->preview(change) : plain_->preview(WholeTextChange(rules, change).change());
    remember_texts(change, preview.memo);
    if (rules.empty()) return preview;
    // A takeover would remove a whole text that is not declared, such as the one that lets the nodes in.
    preview.advice.reset();
    if (change.takes_over) preview.notes.emplace_back("it is not taken over: it holds a shared document");
    for (const auto& text : rules) {
      const std::string& root = text.first;
      std::erase_if(preview.conflicts, [&](const Conflict& conflict) { return conflict.path == root; });
      if (std::ranges::count(change.subject.unknown_entries, root) != 0)
        preview.changes.push_back({root, {}, Value::unknown()});
      const auto is_edited = [&](const std::string& path) {
        return std::ranges::any_of(change.edits, [&](const EntryEdit& edit) { return path_within(edit.path, path); });
      };
      const auto foreign = std::ranges::count_if(change.observed.entries.members(), [&](const Member& entry) {
        return path_within(entry.key, root) && !change.subject.entries.contains(entry.key) && !is_edited(entry.key);
      });
      if (foreign != 0 && is_edited(root)) preview.notes.push_back(documents::foreign_entries_note(foreign, root));
    }
    return preview;
  }

  Written write(const Change& change, const Preview& preview) override {
    const TextRules rules = text_rules_of(change.subject);
    if (rules.empty()) return plain_->write(change, preview);
    Written written = plain_->write(WholeTextChange(rules, change).change(), preview);
    split_texts(rules, change.subject, written.observed);
    remember_texts(change, written.memo);
    return written;
  }

 private:
  Value entries_for(const Subject& subject) const {
    const std::string& address = subject.address.empty() && subject.record ? subject.record->address : subject.address;
    return address.starts_with("/ConfigMap/") ? describe_(subject, Address::parse(address).label()) : Value();
  }

  TextRules text_rules_of(const Subject& subject) const {
    TextRules rules;
    const Value entries = entries_for(subject);
    for (const Member& text : entries.members()) rules.emplace(text.key, documents::read_rule(text.value));
    return rules;
  }

  void remember_texts(const Change& change, std::optional<Value>& memo) const {
    if (!remembers_) return;
    const Value entries = entries_for(change.subject);
    Value next = memo.value_or(stored_state_of(change.subject, change.observed));
    if (!next.erase(own_texts_key) && entries.size() == 0) return;
    if (entries.size() != 0) next.set(own_texts_key, entries);
    memo = std::move(next);
  }

  std::shared_ptr<Backend> plain_;
  Describe describe_;
  bool remembers_;
};

class OwnTextDriver final : public Driver {
 public:
  OwnTextDriver(std::shared_ptr<Driver> plain, std::shared_ptr<const Value> texts)
      : plain_(std::move(plain)), texts_(std::move(texts)) {}

  Traits traits() const override { return plain_->traits(); }
  Outline inspect(const Subject& subject, Diagnostics& diagnostics) override {
    return plain_->inspect(subject, diagnostics);
  }
  Ranking rank_at_teardown(const Record& record) const override { return plain_->rank_at_teardown(record); }
  std::shared_ptr<Backend> connect(const Subject& subject) override {
    const auto describe = [texts = texts_](const Subject& each, const std::string& label) {
      return each.body.is_null() && each.record ? each.record->memo[own_texts_key] : (*texts)[label];
    };
    return std::make_shared<SharedTextBackend>(plain_->connect(subject), describe, true);
  }

 private:
  std::shared_ptr<Driver> plain_;
  std::shared_ptr<const Value> texts_;
};

Value read_own_texts(const Member& holder, Diagnostics& diagnostics) {
  Value texts = Value::map();
  if (holder.key.find('/') == std::string::npos) fail_at(holder.value.position(), "write ConfigMap NAMESPACE/NAME");
  if (!check_keys(holder.value, "a ConfigMap's entry", {"entries"}, diagnostics)) return texts;
  for (const auto& [name, rule] : holder.value["entries"].members()) {
    const Path path = Path::parse(name, rule.position());
    const bool is_key = path.steps().size() == 2 && path_within(name, "data") &&
                        std::holds_alternative<std::string>(path.steps().back());
    if (!is_key || documents::read_rule(rule).codec == documents::Rule::Codec::list) {
      fail_at(rule.position(), "a ConfigMap's shared document is one key of its data, with the codec json or yaml",
              R"(write data.routes or data["routes.yaml"])");
    }
    if (documents::built_in_entries(holder.key).contains(path.str()))
      fail_at(rule.position(), fmt::format("{} of {} is a shared document already", path.str(), holder.key));
    texts.set(path.str(), rule);
  }
  return texts;
}

}  // namespace

std::shared_ptr<Backend> with_shared_texts(std::shared_ptr<Backend> plain) {
  const auto describe = [](const Subject&, const std::string& label) { return documents::built_in_entries(label); };
  return std::make_shared<SharedTextBackend>(std::move(plain), describe, false);
}

Value take_own_texts(Value& catalog, Diagnostics& diagnostics) {
  Value texts = Value::map();
  std::erase_if(catalog.edit_members(), [&](const Member& holder) {
    if (!holder.key.starts_with(config_map_word)) return false;
    diagnostics.attempt(holder.value.position(), [&] { texts.set(holder.key, read_own_texts(holder, diagnostics)); });
    return true;
  });
  return texts;
}

std::shared_ptr<Driver> with_own_texts(std::shared_ptr<Driver> plain, std::shared_ptr<const Value> texts) {
  return std::make_shared<OwnTextDriver>(std::move(plain), std::move(texts));
}

}  // namespace graft::kubernetes
