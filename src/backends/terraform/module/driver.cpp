#include "backends/terraform/drivers.h"
#include "backends/terraform/module/convergence.h"
#include "backends/terraform/module/declaration.h"
#include "backends/terraform/module/dismantling.h"
#include "backends/terraform/module/secrecy.h"
#include "backends/terraform/module/workspace_cache.h"
#include "core/encoding.h"
#include "core/json_writer.h"

namespace graft::terraform {
namespace {

constexpr std::size_t modules_at_once = 4;  // each runs providers of its own

// An observation's detail. With neither part, too little is known to plan the module.
struct Work {
  std::shared_ptr<Convergence> convergence;
  std::shared_ptr<Dismantling> dismantling;
  std::string deferral;
};

Value stored_memo(const Subject& subject) { return subject.record ? subject.record->memo : Value(); }

// At teardown the engine knows none of the module's secrets, and it never knows those within a file of variables.
template <typename Step>
auto without_secrets(const Subject& subject, const Step& step) {
  Secrecy secrecy;
  secrecy.learn(stored_memo(subject)["inputs"]);
  if (!subject.body.contains_unknown()) secrecy.learn(subject.body);
  try {
    auto result = step();
    secrecy.mark(result);
    return result;
  } catch (const Failure& failure) {
    throw secrecy.scrubbed(failure);
  }
}

Observation deferred(const Subject& subject, std::string why) {
  const bool has_existed = subject.record && !subject.record->uid.empty();
  Observation observed = has_existed
                             ? present_module(Value::unknown(), std::nullopt)
                             : Observation{.presence = Presence::absent, .absent = Absent::shown_by("part by part")};
  observed.detail = Work{.deferral = std::move(why)};
  return observed;
}

class ModuleBackend : public Backend {
 public:
  ModuleBackend(std::shared_ptr<provider::Providers> providers, std::shared_ptr<WorkspaceCache> cache, Place place)
      : providers_(std::move(providers)), cache_(std::move(cache)), place_(std::move(place)) {}

  Place place() override { return place_; }

  void prepare(Subject& subject) override {
    Diagnostics diagnostics;
    check_declaration(subject, diagnostics);
    diagnostics.throw_if_any();
    subject.label = describe_module(subject.body);
    // By this a module keeps its record, and so its state, when only its id changes.
    if (!subject.body.contains_unknown()) {
      subject.address = "module " + sha256_hex(to_json(masked(Value::list({subject.body, subject.target}))));
    }
  }

  void observe(const Subjects& subjects, const OnObserved& on_observed) override {
    observe_singly(subjects, modules_at_once, on_observed, [&](const Subject& subject) {
      return without_secrets(subject, [&] { return observe_one(subject); });
    });
  }

  Preview preview(const Change& change) override {
    const auto& work = std::any_cast<const Work&>(change.observed.detail);
    return without_secrets(change.subject, [&]() -> Preview {
      if (work.convergence) return work.convergence->preview();
      return {.changes = {{"outputs", {}, Value::unknown(), work.deferral}}, .planned = Value::unknown()};
    });
  }

  Written write(const Change& change, const Preview& /*preview*/) override {
    const auto& work = std::any_cast<const Work&>(change.observed.detail);
    if (!work.dismantling && !work.convergence) fail(ErrorKind::terminal, work.deferral);
    return without_secrets(change.subject, [&] {
      return work.dismantling ? work.dismantling->write(change) : work.convergence->write(change);
    });
  }

 private:
  std::unique_ptr<Module> module_of(const Subject& subject, ModuleMemo memo) {
    return std::make_unique<Module>(
        subject, std::move(memo), *providers_,
        [cache = cache_, subject](const ModuleMemo& now) { return cache->workspace(subject, now); });
  }

  Observation observe_one(const Subject& subject) {
    if (subject.body.is_null()) return observe_for_teardown(subject);
    // With no plan to go by, the providers are taken to be configured as they last were.
    const auto check_places = [&] { module_of(subject, read_memo(stored_memo(subject)))->check_places(); };
    if (subject.body.contains_unknown()) {
      check_places();
      return deferred(subject, "it is planned once its inputs are known");
    }
    try {
      return observe_declared(subject);
    } catch (const TofuFailure& failure) {
      check_places();
      // One of its data sources may read what an earlier resource has yet to make.
      if (!subject.awaits_dependency) throw;
      return deferred(subject, "it is planned after what it depends on; for now, " + failure.error().message);
    }
  }

  Observation observe_for_teardown(const Subject& subject) {
    if (subject.record->memo.is_null()) return {.presence = Presence::absent};
    auto dismantling = std::make_shared<Dismantling>(module_of(subject, read_memo(subject.record->memo)));
    Observation observed = dismantling->observation();
    observed.detail = Work{.dismantling = std::move(dismantling)};
    return observed;
  }

  Observation observe_declared(const Subject& subject) {
    ModuleMemo memo = read_memo(stored_memo(subject));
    std::optional<ModuleMemo> planned = cache_->take_planned(subject);
    Source source = planned && !is_at_hand(subject.body) ? planned->source : source_of(subject, cache_->environment());
    const Value inputs = inputs_of(subject, source.root_blocks());
    const bool continues = planned && planned->source == source && planned->inputs == inputs;
    if (continues) {
      memo = std::move(*planned);
    } else {
      declare(memo, std::move(source), inputs);
    }
    auto convergence = std::make_shared<Convergence>(module_of(subject, std::move(memo)), continues, cache_->time());
    if (!continues) cache_->keep_planned(subject, convergence->memo());
    Observation observed = convergence->observation();
    observed.detail = Work{.convergence = std::move(convergence)};
    return observed;
  }

  static void declare(ModuleMemo& memo, Source source, const Value& inputs) {
    if (memo.has_backend() && inputs["backend"].is_null()) {
      fail(ErrorKind::terminal, "the module's state is in a backend that is no longer declared",
           "declare it again, or have `graft forget` drop the record, after which the objects are adopted");
    }
    if (memo.source != source || secret_variables(memo.inputs) != secret_variables(inputs)) memo.secret_outputs.clear();
    // The module's own lock file outranks the versions that were last used.
    if (source.has_lock_file() && memo.source != source) memo.provider_versions.clear();
    memo.source = std::move(source);
    memo.inputs = inputs;
  }

  std::shared_ptr<provider::Providers> providers_;
  std::shared_ptr<WorkspaceCache> cache_;
  Place place_;
};

class ModuleDriver : public Driver {
 public:
  explicit ModuleDriver(std::shared_ptr<provider::Providers> providers) : providers_(std::move(providers)) {}

  Traits traits() const override {
    return {.identity = Traits::Identity::record, .has_parts = true, .has_links = true};
  }

  Outline inspect(const Subject& subject, Diagnostics& diagnostics) override {
    check_declaration(subject, diagnostics);
    return {};
  }

  // The target's account is checked here, before tofu makes any call.
  std::shared_ptr<Backend> connect(const Subject& subject) override {
    const std::string prefix = provider::type_prefix_of(subject.target["provider"].str());
    Place place;
    if (!provider::provider_entry(prefix).place.empty()) {
      place = providers_->connect(providers_->target(prefix + "_", subject.target))->place();
    }
    return std::make_shared<ModuleBackend>(providers_, cache_, std::move(place));
  }

 private:
  std::shared_ptr<provider::Providers> providers_;
  std::shared_ptr<WorkspaceCache> cache_ =
      std::make_shared<WorkspaceCache>(process::current_environment(), system_time());
};

}  // namespace

std::shared_ptr<Driver> make_module_driver(std::shared_ptr<provider::Providers> providers) {
  return std::make_shared<ModuleDriver>(std::move(providers));
}

}  // namespace graft::terraform
