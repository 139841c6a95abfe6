#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "core/mutex.h"
#include "ledger/store.h"

namespace graft {

// The files of every stack of one store, by STACK:NAME.
struct MemoryFiles {
  Mutex mutex;
  std::map<std::string, std::string> files;
  std::size_t bytes_written = 0;
  std::map<std::string, int> reads;  // by stack
  // It has to call `write`, or throw.
  std::function<void(const StackName& stack, const std::function<void()>& write)> around_write =
      [](const StackName&, const std::function<void()>& write) { write(); };
};

class MemoryStore final : public ledger::Store {
 public:
  MemoryStore(std::shared_ptr<MemoryFiles> shared, StackName stack)
      : shared_(std::move(shared)), stack_(std::move(stack)) {}

  std::string location() const override { return "memory"; }
  void lock(Clock::time_point, const std::function<void(const std::string&)>&) override {}
  Bytes read_head() override { return read_segment(head); }
  void swap_head(std::string_view bytes) override { write_segment(head, bytes); }
  void remove_head() override { remove_segment(head); }

  Bytes read_segment(const std::string& name) override {
    const Lock lock(shared_->mutex);
    ++shared_->reads[stack_.str()];
    return stored(name);
  }
  void write_segment(const std::string& name, std::string_view bytes) override {
    edit_file(name, [&](const Bytes&) { return std::string(bytes); });
  }
  void remove_segment(const std::string& name) override {
    edit_file(name, [](const Bytes&) { return std::nullopt; });
  }
  void update_head(const std::function<Bytes(const Bytes&)>& edit) override { edit_file(head, edit); }

  std::vector<std::string> list_segments() override {
    const Lock lock(shared_->mutex);
    std::vector<std::string> names;
    for (const auto& [name, bytes] : shared_->files) {
      if (name.starts_with(file_of("")) && name != file_of(head)) names.push_back(name.substr(file_of("").size()));
    }
    return names;
  }

  StackName stack() const override { return stack_; }
  std::shared_ptr<Store> beside(const StackName& other) const override {
    return std::make_shared<MemoryStore>(shared_, other);
  }
  std::vector<StackName> stacks() const override {
    const Lock lock(shared_->mutex);
    std::vector<StackName> names;
    for (const auto& [name, bytes] : shared_->files) {
      if (name.ends_with(head) && !name.starts_with('.'))
        names.push_back(StackName::parse(name.substr(0, name.find(':'))));
    }
    return names;
  }

 private:
  static constexpr const char* head = "HEAD";

  std::string file_of(const std::string& name) const { return stack_.str() + ":" + name; }
  Bytes stored(const std::string& name) const {
    const auto found = shared_->files.find(file_of(name));
    return found == shared_->files.end() ? std::nullopt : Bytes(found->second);
  }

  void edit_file(const std::string& name, const std::function<Bytes(const Bytes&)>& edit) {
    shared_->around_write(stack_, [&] {
      const Lock lock(shared_->mutex);
      const Bytes edited = edit(stored(name));
      shared_->files.erase(file_of(name));
      if (edited) shared_->bytes_written += (shared_->files[file_of(name)] = *edited).size();
    });
  }

  std::shared_ptr<MemoryFiles> shared_;
  StackName stack_;
};

}  // namespace graft
