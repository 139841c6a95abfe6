#include "input/sources.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <set>

#include "core/files.h"
#include "core/text.h"

namespace graft::input {
namespace {

namespace fs = std::filesystem;

std::string read_standard_input() {
  std::string bytes;
  std::array<char, 65536> buffer{};
  while (const ssize_t count = ::read(STDIN_FILENO, buffer.data(), buffer.size())) {
    if (count < 0 && errno != EINTR) {
      fail_at({}, fmt::format("cannot read standard input: {}", std::generic_category().message(errno)));
    }
    if (count > 0) bytes.append(buffer.data(), static_cast<std::size_t>(count));
  }
  return bytes;
}

bool has_manifest_extension(const fs::path& path) {
  const std::string extension = lower(path.extension().string());
  return extension == ".yaml" || extension == ".yml" || extension == ".json";
}

// Such a folder's files are another tool's input. Applying them as they are would skip its patches and values.
void refuse_unrendered(const fs::path& folder, const std::vector<fs::path>& entries) {
  for (const fs::path& entry : entries) {
    const std::string name = entry.filename().string();
    if (name == "kustomization.yaml" || name == "kustomization.yml" || name == "Kustomization") {
      fail_at({}, fmt::format("{} holds {}, and graft does not run kustomize", folder.string(), name),
              fmt::format("use: kustomize build {} | graft plan -f - --stack NAME", folder.string()));
    }
    if (name == "Chart.yaml") {
      fail_at({}, fmt::format("{} holds Chart.yaml, and graft does not render a Helm chart", folder.string()),
              fmt::format("use: helm template {} | graft plan -f - --stack NAME", folder.string()));
    }
  }
}

class SourceCollector {
 public:
  explicit SourceCollector(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  void add(const fs::path& path) {
    diagnostics_.attempt({}, [&] {
      if (!is_new(path)) return;
      std::error_code unreadable;  // reading it as a file names the cause
      if (path == "-") {
        sources_.push_back({"<stdin>", read_standard_input()});
      } else if (fs::is_directory(path, unreadable)) {
        add_folder(path);
      } else {
        sources_.push_back({path.string(), read_file(path)});
      }
    });
  }

  std::vector<Source> take() { return std::move(sources_); }

 private:
  // This also ends loops of symbolic links. A pipe, such as /dev/fd/63, has no canonical path.
  bool is_new(const fs::path& path) {
    std::error_code error;
    const fs::path canonical = fs::canonical(path, error);
    return seen_.insert(error ? path : canonical).second;
  }

  void add_folder(const fs::path& folder) {
    std::error_code error;
    std::vector<fs::path> entries;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      if (!entry->path().filename().string().starts_with('.')) entries.push_back(entry->path());
    }
    if (error) fail_at({}, fmt::format("cannot read {}: {}", folder.string(), error.message()));
    std::sort(entries.begin(), entries.end());
    refuse_unrendered(folder, entries);
    for (const fs::path& entry : entries) {
      if (has_manifest_extension(entry) || fs::is_directory(entry, error)) add(entry);
    }
  }

  Diagnostics& diagnostics_;
  std::set<fs::path> seen_;
  std::vector<Source> sources_;
};

}  // namespace

std::vector<Source> read_sources(const std::vector<std::string>& paths, Diagnostics& diagnostics) {
  SourceCollector collector(diagnostics);
  for (const std::string& path : paths) {
    if (path.starts_with("http://") || path.starts_with("https://")) {
      diagnostics.error({}, "-f does not fetch URLs", "download the file, or pipe it to -f -");
    } else {
      collector.add(path);
    }
  }
  return collector.take();
}

}  // namespace graft::input
