#include "ledger/file_store.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>

#include "core/descriptor.h"
#include "core/error.h"
#include "core/files.h"

namespace graft::ledger {
namespace {

constexpr std::string_view segment_suffix = ".segment";

class FileStore final : public Store {
 public:
  FileStore(std::filesystem::path root, std::string stack, Time& time)
      : root_(std::move(root)), stack_(std::move(stack)), time_(time) {}

  std::string location() const override { return folder_.string(); }

  // The kernel drops a flock when its holder dies, so there is never a stale lock to clear.
  void lock(Clock::time_point deadline, const std::function<void(const std::string&)>& waiting) override {
    make_private_folders(folder_);
    Descriptor file(::open((folder_ / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
    int attempt = 0;
    while (!file.is_open() || ::flock(file.get(), LOCK_EX | LOCK_NB) != 0) {
      if (errno != EWOULDBLOCK && errno != EINTR) {
        fail(ErrorKind::terminal,
             fmt::format("cannot lock the ledger in {}: {}", location(), std::generic_category().message(errno)));
      }
      if (time_.now() >= deadline) {
        fail(ErrorKind::terminal,
             fmt::format("timed out waiting for the ledger in {}: another graft holds it", location()));
      }
      waiting("another graft process");
      time_.sleep_for(backoff(attempt++, Duration(2), Duration(100)));
    }
    lock_ = std::move(file);
    remove_drafts();
  }

  std::optional<std::string> read_head() override {
    head_ = read_ledger_file("head");
    return head_;
  }

  void swap_head(std::string_view bytes) override {
    check_head_is_ours();
    write_private_file(folder_ / "head", bytes);
    head_ = bytes;
  }

  void remove_head() override {
    check_head_is_ours();
    remove_file(folder_ / "head");
    head_.reset();
  }

  std::optional<std::string> read_segment(const std::string& name) override { return read_ledger_file(file_of(name)); }
  void write_segment(const std::string& name, std::string_view bytes) override {
    write_private_file(folder_ / file_of(name), bytes);
  }
  void remove_segment(const std::string& name) override { remove_file(folder_ / file_of(name)); }

  std::vector<std::string> list_segments() override {
    std::vector<std::string> names;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder_, ignored)) {
      if (entry.path().extension() == segment_suffix) names.push_back(entry.path().stem().string());
    }
    return names;
  }

  StackName stack() const override { return {stack_}; }
  std::shared_ptr<Store> beside(const StackName& other) const override { return file_store(root_, other.name, time_); }

  std::vector<StackName> stacks() const override {
    std::vector<StackName> names;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(root_, error)) {
      const std::string name = entry.path().filename().string();
      // One that may not be looked into counts, so that reading it fails.
      std::error_code unseen;
      const bool has_head = std::filesystem::exists(entry.path() / "head", unseen) || unseen;
      if (has_head && !name.starts_with('.')) names.push_back({name});
    }
    if (error && error != std::errc::no_such_file_or_directory) {
      fail(ErrorKind::terminal, fmt::format("cannot list the ledgers in {}: {}", root_.string(), error.message()));
    }
    return names;
  }

  void update_head(const std::function<Bytes(const Bytes&)>& edit) override {
    lock(time_.now() + std::chrono::minutes(1), [](const std::string&) {});
    const Descriptor held = std::move(lock_);
    const Bytes edited = edit(read_head());
    if (edited != head_) edited ? swap_head(*edited) : remove_head();
  }

 private:
  static std::string file_of(const std::string& segment) { return segment + std::string(segment_suffix); }

  static void remove_file(const std::filesystem::path& path) {
    std::error_code error;
    std::filesystem::remove(path, error);
    if (error) fail(ErrorKind::terminal, fmt::format("cannot remove {}: {}", path.string(), error.message()));
  }

  std::optional<std::string> read_ledger_file(const std::string& name) const {
    try {
      return read_file_if_present(folder_ / name);
    } catch (const Failure& failure) {
      fail(ErrorKind::terminal, "cannot open the ledger: " + failure.error().message);
    }
  }

  // Some network file systems grant every flock.
  void check_head_is_ours() const {
    if (read_ledger_file("head") != head_) {
      fail(ErrorKind::terminal, fmt::format("another writer has changed {}", location()));
    }
  }

  // A killed writer leaves its half-written file behind.
  void remove_drafts() const {
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder_, ignored)) {
      if (entry.path().filename().string().starts_with(".draft-")) std::filesystem::remove(entry.path(), ignored);
    }
  }

  std::filesystem::path root_;
  std::string stack_;
  std::filesystem::path folder_ = root_ / stack_;
  Time& time_;
  Descriptor lock_;
  std::optional<std::string> head_;
};

}  // namespace

std::shared_ptr<Store> file_store(const std::filesystem::path& folder, const std::string& stack, Time& time) {
  return std::make_shared<FileStore>(folder, stack, time);
}

}  // namespace graft::ledger
