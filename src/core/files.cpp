#include "core/files.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <cstdlib>

#include "core/descriptor.h"
#include "core/error.h"

namespace graft {
namespace {

[[noreturn]] void fail_on_file(std::string_view verb, const std::filesystem::path& path, int code = errno) {
  fail(ErrorKind::terminal,
       fmt::format("cannot {} {}: {}", verb, path.string(), std::generic_category().message(code)));
}

bool write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

}  // namespace

std::optional<std::string> read_file_if_present(const std::filesystem::path& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open() && errno == ENOENT) return std::nullopt;
  if (!file.is_open()) fail_on_file("read", path);
  std::string bytes;
  constexpr std::size_t parser_padding = 64;  // spares the JSON reader a copy
  if (struct stat status{}; ::fstat(file.get(), &status) == 0) {
    bytes.reserve(static_cast<std::size_t>(status.st_size) + parser_padding);
  }
  std::array<char, 65536> buffer{};
  while (const ssize_t count = ::read(file.get(), buffer.data(), buffer.size())) {
    if (count < 0 && errno != EINTR) fail_on_file("read", path);
    if (count > 0) bytes.append(buffer.data(), static_cast<std::size_t>(count));
  }
  return bytes;
}

std::string read_file(const std::filesystem::path& path) {
  std::optional<std::string> bytes = read_file_if_present(path);
  if (!bytes) fail_on_file("read", path, ENOENT);
  return std::move(*bytes);
}

void make_private_folders(const std::filesystem::path& path) {
  std::error_code ignored;
  if (path.empty() || std::filesystem::is_directory(path, ignored)) return;
  if (path.has_relative_path()) make_private_folders(path.parent_path());
  if (::mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST) fail_on_file("create the folder", path);
}

void write_private_file(const std::filesystem::path& path, std::string_view bytes, Durability durability) {
  const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
  make_private_folders(folder);
  std::string draft = (folder / ".draft-XXXXXX").string();
  const Descriptor file(::mkostemp(draft.data(), O_CLOEXEC));
  if (!file.is_open()) fail_on_file("write", path);
  const bool synced = durability == Durability::synced;
  if (!write_all(file.get(), bytes) || (synced && ::fsync(file.get()) != 0) ||
      ::rename(draft.c_str(), path.c_str()) != 0) {
    const int cause = errno;
    ::unlink(draft.c_str());
    fail_on_file("write", path, cause);
  }
  if (!synced) return;
  // Some file systems cannot sync a folder, and say so with EINVAL.
  const Descriptor entry(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (entry.is_open() && ::fsync(entry.get()) != 0 && errno != EINVAL) fail_on_file("write", path);
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): graft never changes its environment
  return value == nullptr ? "" : value;
}

std::filesystem::path cache_folder() {
  if (const std::filesystem::path root = environment("XDG_CACHE_HOME"); !root.empty()) return root / "graft";
  if (const std::filesystem::path home = environment("HOME"); !home.empty()) return home / ".cache" / "graft";
  // Providers are run from the cache, so in a shared place it must not be one that someone else made.
  std::filesystem::path folder = std::filesystem::temp_directory_path() / fmt::format("graft-cache-{}", ::getuid());
  if (struct stat status{}; ::lstat(folder.c_str(), &status) == 0 && status.st_uid != ::getuid()) {
    fail(ErrorKind::terminal, fmt::format("{} belongs to another user", folder.string()), "set XDG_CACHE_HOME");
  }
  return folder;
}

ScratchFolder::ScratchFolder(const std::filesystem::path& parent) {
  make_private_folders(parent);
  std::string name = (parent / "graft-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr) fail_on_file("create a folder in", parent);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace graft
