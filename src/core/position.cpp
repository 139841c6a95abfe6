#include "core/position.h"

#include <fmt/core.h>

#include <deque>
#include <unordered_map>

#include "core/mutex.h"

namespace graft {
namespace {

struct FileNames {
  Mutex mutex;
  std::deque<std::string> names ABSL_GUARDED_BY(mutex){""};  // a deque, so that views of its strings stay valid
  std::unordered_map<std::string_view, std::uint32_t> numbers ABSL_GUARDED_BY(mutex);
};

FileNames& file_names() {
  static FileNames table;
  return table;
}

}  // namespace

std::uint32_t register_file(std::string_view name) {
  FileNames& table = file_names();
  const Lock lock(table.mutex);
  if (const auto found = table.numbers.find(name); found != table.numbers.end()) return found->second;
  const auto number = static_cast<std::uint32_t>(table.names.size());
  table.numbers.emplace(table.names.emplace_back(name), number);
  return number;
}

std::string_view Position::file_name() const {
  FileNames& table = file_names();
  const Lock lock(table.mutex);
  return table.names.at(file);
}

std::string Position::str() const { return fmt::format("{}:{}:{}", file_name(), line, column); }

}  // namespace graft
