#include "backends/provider/data_driver.h"

#include "backends/provider/typing.h"

namespace graft::provider {
namespace {

constexpr std::size_t data_sources_at_once = 16;

Value typed_arguments(const plugin::ProviderSchema& schema, const Subject& subject, Diagnostics& diagnostics) {
  const Field& root = schema.get(plugin::ProviderSchema::Section::data_source, subject.type).root;
  const Value& written = subject.body["fields"];
  const std::size_t errors = diagnostics.errors().size();
  Value arguments = with_types(written, root, subject.type, Secrets::only_in_sensitive_fields, diagnostics);
  if (!arguments.is_map() || diagnostics.errors().size() != errors) return arguments;
  for (const Field& field : root.parts) {
    if (!field.required || arguments.contains(field.name)) continue;
    diagnostics.error(subject.position, fmt::format("the data source {} needs the field {}", subject.type, field.name));
  }
  return arguments;
}

class DataBackend : public Backend {
 public:
  explicit DataBackend(std::shared_ptr<Cloud> cloud) : cloud_(std::move(cloud)) {}

  Place place() override { return cloud_->place(); }

  void prepare(Subject& subject) override {
    Diagnostics diagnostics;
    subject.body.set("fields", typed_arguments(cloud_->client().schema(), subject, diagnostics));
    diagnostics.throw_if_any();
    subject.label = "data source " + subject.type;
  }

  void observe(const Subjects& subjects, const OnObserved& on_observed) override {
    observe_singly(subjects, data_sources_at_once, on_observed, [&](const Subject& subject) { return read(subject); });
  }

  Preview preview(const Change& /*change*/) override { refuse(); }
  Written write(const Change& /*change*/, const Preview& /*preview*/) override { refuse(); }

 private:
  [[noreturn]] static void refuse() { fail(ErrorKind::terminal, "a data source is only ever read"); }

  // Providers take their own checks for granted when they read, and may crash on what those would have refused.
  void validate(const Subject& subject, const Value& arguments) const {
    Diagnostics diagnostics;
    for (const plugin::Objection& objection : cloud_->client().validate_data_source(subject.type, arguments)) {
      const bool has_path = !objection.path.steps().empty();
      const Value* written = has_path ? objection.path.find_in(arguments) : nullptr;
      diagnostics.error(
          written != nullptr && written->position().known() ? written->position() : subject.position,
          fmt::format("{}{}: {}", has_path ? objection.path.str() + " of " : "", subject.type, objection.message));
    }
    diagnostics.throw_if_any();
  }

  Observation read(const Subject& subject) const {
    const Value& arguments = subject.body["fields"];
    // The engine puts it off until apply, and a read may run a program.
    if (subject.awaits_dependency || arguments.contains_unknown()) return {.presence = Presence::absent};
    validate(subject, arguments);
    Value result = cloud_->client().read_data_source(subject.type, arguments);
    if (result.is_null()) return {.presence = Presence::absent};
    return {.presence = Presence::present, .uid = subject.label, .value = std::move(result)};
  }

  std::shared_ptr<Cloud> cloud_;
};

class DataDriver : public Driver {
 public:
  explicit DataDriver(std::shared_ptr<Providers> providers) : providers_(std::move(providers)) {}

  Traits traits() const override { return {.only_reads = true, .fields_key = "fields"}; }

  Outline inspect(const Subject& subject, Diagnostics& diagnostics) override {
    diagnostics.attempt(subject.position, [&] {
      const auto schema = providers_->schema(provider_for(subject.type, subject.target));
      read_target(subject.target, *schema, diagnostics);
      typed_arguments(*schema, subject, diagnostics);
    });
    return {};
  }

  std::shared_ptr<Backend> connect(const Subject& subject) override {
    return std::make_shared<DataBackend>(providers_->connect(providers_->target(subject.type, subject.target)));
  }

 private:
  std::shared_ptr<Providers> providers_;
};

}  // namespace

std::shared_ptr<Driver> make_data_driver(std::shared_ptr<Providers> providers) {
  return std::make_shared<DataDriver>(std::move(providers));
}

}  // namespace graft::provider
