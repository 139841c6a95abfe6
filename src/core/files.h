#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace graft {

// Each throws a terminal error that names the file and the cause.
std::string read_file(const std::filesystem::path& path);
std::optional<std::string> read_file_if_present(const std::filesystem::path& path);

enum class Durability { cache, synced };
// Replaces the file in one step, readable by its owner alone. Missing folders are made, and are private too.
void write_private_file(const std::filesystem::path& path, std::string_view bytes,
                        Durability durability = Durability::synced);
void make_private_folders(const std::filesystem::path& path);

std::string environment(const char* name);  // empty if it is not set
std::filesystem::path cache_folder();       // graft's own, under XDG_CACHE_HOME; it may not exist yet

// A private folder that is removed with this object.
class ScratchFolder {
 public:
  explicit ScratchFolder(const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace graft
