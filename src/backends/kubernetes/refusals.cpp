#include "backends/kubernetes/refusals.h"

#include <algorithm>
#include <array>

#include "core/path.h"
#include "core/quotations.h"
#include "core/text.h"

namespace graft::kubernetes {
namespace {

// The server has no code for it, and each kind words it in its own way.
bool says_immutable(std::string_view message) {
  constexpr std::array phrases{"is immutable",
                               "may not change once set",
                               "may not be changed",
                               "cannot change roleRef",
                               "pod updates may not change fields",
                               "pod updates may not add or remove containers",
                               "updates to statefulset spec for fields other than"};
  const Quotations quotations(message);
  const auto holds = [&](std::string_view phrase) { return quotations.says_itself(phrase); };
  return std::any_of(phrases.begin(), phrases.end(), holds) || (holds("updates to ") && holds(" are forbidden"));
}

// Most kinds give the code "Forbidden" for it. The others, and a custom resource's rules, say so in words.
bool says_exclusive(std::string_view message) {
  constexpr std::array phrases{"may not be specified when",
                               "more than one",
                               "only allowed",
                               "can only be set",
                               "may only be",
                               "be both",
                               "both be",
                               "not both",
                               "only one",
                               "exactly one",
                               "at most one",
                               "mutually exclusive",
                               "must not be set",
                               "must be empty",
                               "must be nil",
                               "cannot be set",
                               "together"};
  const std::string text = lower(message);
  const Quotations quotations(text);
  return std::any_of(phrases.begin(), phrases.end(), [&](const char* each) { return quotations.says_itself(each); });
}

std::string without_indexes(std::string_view path) {
  std::string plain;
  bool is_inside = false;
  for (const char letter : path) {
    if (letter == '[' || letter == ']') {
      is_inside = letter == '[';
    } else if (!is_inside) {
      plain += letter;
    }
  }
  return plain == "<nil>" ? "" : plain;
}

bool is_kept_by_stateful_set(std::string_view path) {
  constexpr std::array changeable{"spec.replicas",
                                  "spec.ordinals",
                                  "spec.template",
                                  "spec.updateStrategy",
                                  "spec.minReadySeconds",
                                  "spec.revisionHistoryLimit",
                                  "spec.persistentVolumeClaimRetentionPolicy"};
  return std::none_of(changeable.begin(), changeable.end(), [&](const char* each) { return path_within(path, each); });
}

}  // namespace

std::vector<Objection> objections_in(const kube::ApiFailure& failure) {
  std::vector<Objection> objections;
  if (failure.code() != 422) return objections;
  for (const Value& cause : failure.status()["details"]["causes"].items()) {
    const std::string& message = cause["message"].str();
    Objection objection{cause["reason"].str(), without_indexes(cause["field"].str()), says_immutable(message)};
    objection.is_duplicate = objection.reason == "FieldValueDuplicate";
    // An admission policy's refusal has no field, and says nothing of the object's own form.
    objection.is_exclusion = !objection.is_immutable && !cause["field"].str().empty() &&
                             (objection.reason == "FieldValueForbidden" || says_exclusive(message));
    objections.push_back(std::move(objection));
  }
  return objections;
}

std::vector<std::string> immutable_paths(const kube::ApiFailure& failure, const std::vector<Difference>& changed) {
  if (failure.code() != 422 || missed_precondition(failure)) return {};
  std::vector<std::string> paths;
  for (const Value& cause : failure.status()["details"]["causes"].items()) {
    const std::string& message = cause["message"].str();
    if (!says_immutable(message)) return {};
    const std::size_t before = paths.size();
    if (cause["field"].str() == "spec") {  // too wide to help, so the changes in it are named
      const bool is_stateful_set = Quotations(message).says_itself("updates to statefulset");
      for (const Difference& difference : changed) {
        if (path_within(difference.path, "spec") && (!is_stateful_set || is_kept_by_stateful_set(difference.path))) {
          paths.push_back(difference.path);
        }
      }
    }
    if (paths.size() == before) paths.push_back(cause["field"].str());
  }
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  return paths;
}

std::vector<std::string> usually_immutable(const Address& address, const std::vector<Difference>& changed) {
  const auto is_immutable = [&](const std::string& path) {
    const auto under = [&](std::string_view ancestor) { return path_within(path, ancestor); };
    if (address.is("batch", "Job")) return under("spec.template") || under("spec.selector");
    if (address.is("apps", "StatefulSet")) return under("spec") && is_kept_by_stateful_set(path);
    if (address.group == "apps") return under("spec.selector");
    if (address.is("", "Pod")) return under("spec") && !path.ends_with(".image");
    if (address.is("storage.k8s.io", "StorageClass")) return under("parameters") || under("provisioner");
    return address.group == "rbac.authorization.k8s.io" && under("roleRef");
  };
  std::vector<std::string> paths;
  for (const Difference& difference : changed) {
    if (difference.kind != Difference::Kind::doubtful && is_immutable(difference.path))
      paths.push_back(difference.path);
  }
  return paths;
}

bool missed_precondition(const kube::ApiFailure& failure) {
  const Value::Items& causes = failure.status()["details"]["causes"].items();
  return failure.code() == 409 || std::any_of(causes.begin(), causes.end(), [](const Value& cause) {
           return cause["field"].str() == "metadata.uid";
         });
}

bool lacks_dry_run(const kube::ApiFailure& failure) {
  static constexpr std::string_view ending = "\" does not support dry run";
  const std::string& message = failure.status()["message"].str();
  // Only the webhook's name stands between, where a webhook's own refusal would go on in its words.
  return failure.code() == 400 && message.starts_with("admission webhook \"") && message.ends_with(ending) &&
         std::count(message.begin(), message.end(), '"') == 2;
}

bool lacks_service_account(const kube::ApiFailure& failure) {
  const std::string& message = failure.status()["message"].str();
  return failure.code() == 403 && Quotations(message).says_itself("is forbidden: error looking up service account");
}

void fail_changed(const Address& address) {
  fail(ErrorKind::transient, fmt::format("{} was changed meanwhile by someone else", address.label()));
}

}  // namespace graft::kubernetes
