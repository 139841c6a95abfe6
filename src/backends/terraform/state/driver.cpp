#include "backends/terraform/drivers.h"
#include "backends/terraform/state/location.h"
#include "backends/terraform/state/state.h"

namespace graft::terraform {
namespace {

constexpr std::size_t states_at_once = 4;

class StateBackend : public Backend {
 public:
  StateBackend(std::shared_ptr<Schemas> schemas, ClusterOf cluster_of)
      : schemas_(std::move(schemas)), cluster_of_(std::move(cluster_of)) {}

  Place place() override { return {}; }

  void prepare(Subject& subject) override {
    Diagnostics diagnostics;
    check_location(subject.body, subject.position, diagnostics);
    diagnostics.throw_if_any();
    subject.label = describe_location(subject.body);
  }

  void observe(const Subjects& subjects, const OnObserved& on_observed) override {
    observe_singly(subjects, states_at_once, on_observed, [&](const Subject& subject) { return read(subject); });
  }

  Preview preview(const Change& /*change*/) override { refuse(); }
  Written write(const Change& /*change*/, const Preview& /*preview*/) override { refuse(); }

 private:
  [[noreturn]] static void refuse() { fail(ErrorKind::terminal, "a Terraform state is only ever read"); }

  Observation read(const Subject& subject) const {
    if (subject.body.contains_unknown()) return {.presence = Presence::absent};
    std::optional<std::string> text = fetch_state(
        subject.body,
        {subject.target, subject.folder, process::current_environment(), [&] { return cluster_of_(subject); }});
    if (!text) return {.presence = Presence::absent};
    State state = read_state(std::move(*text), subject.label);
    mark_provider_secrets(state, *schemas_);
    return {.presence = Presence::present, .uid = subject.label, .value = to_value(std::move(state))};
  }

  std::shared_ptr<Schemas> schemas_;
  ClusterOf cluster_of_;
};

class StateDriver : public Driver {
 public:
  explicit StateDriver(std::shared_ptr<Backend> backend) : backend_(std::move(backend)) {}

  Traits traits() const override { return {.only_reads = true}; }

  Outline inspect(const Subject& subject, Diagnostics& diagnostics) override {
    check_location(subject.body, subject.position, diagnostics);
    return {};
  }

  std::shared_ptr<Backend> connect(const Subject& /*subject*/) override { return backend_; }

 private:
  std::shared_ptr<Backend> backend_;
};

}  // namespace

std::shared_ptr<Driver> make_state_driver(std::shared_ptr<Schemas> schemas, ClusterOf cluster_of) {
  return std::make_shared<StateDriver>(std::make_shared<StateBackend>(std::move(schemas), std::move(cluster_of)));
}

}  // namespace graft::terraform
