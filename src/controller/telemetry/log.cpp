#include "controller/telemetry/log.h"

#include <array>
#include <cstdio>

#include "clients/kube/timestamp.h"
#include "core/json_writer.h"
#include "core/secrets.h"

namespace graft::controller {

void log(Level level, std::string_view message, Value::Members fields) {
  constexpr std::array<std::string_view, 3> names{"info", "warning", "error"};
  fields.push_back({"level", names.at(static_cast<std::size_t>(level))});
  fields.push_back({"message", message});
  fields.push_back({"time", kube::micro_timestamp(system_time().wall_time())});
  const std::string line = to_json(masked(Value::map(std::move(fields)))) + "\n";
  std::fwrite(line.data(), 1, line.size(), stderr);
}

}  // namespace graft::controller
