#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "clients/plugin/channel.h"
#include "clients/plugin/installed.h"
#include "clients/process/process.h"
#include "core/files.h"

namespace graft::plugin {

enum class Method {
  schemas,
  identities,
  prepare,
  configure,
  validate,
  upgrade,
  import,
  read,
  plan,
  apply,
  query,
  list
};

// A provider's log holds passwords in clear, and takes time to write.
void silence_provider_logs(process::Environment& environment);

// One life of a provider's process, from its handshake to its death. Threads may share it.
class PluginProcess {
 public:
  PluginProcess(const Installed& provider, process::Environment environment);  // throws if it does not come up
  PluginProcess(const PluginProcess&) = delete;
  PluginProcess& operator=(const PluginProcess&) = delete;
  ~PluginProcess();

  int protocol() const { return protocol_; }
  bool alive() const { return alive_; }

  // The replies: none if the provider lacks the method. Throws a transient error if the process dies meanwhile.
  std::vector<std::string> call(Method method, const std::string& request);

 private:
  std::string read_handshake();
  void drain_log();
  std::string last_words();

  std::string name_;
  ScratchFolder sockets_;
  process::Child child_;
  int protocol_ = 0;
  std::unique_ptr<Channel> channel_;
  std::atomic<bool> alive_ = true;
  std::atomic<bool> closing_ = false;
  std::mutex mutex_;
  std::string panic_;
  std::thread log_drain_;
  std::thread stdio_drain_;
};

}  // namespace graft::plugin
