#include "cli/saved_plan.h"

#include "core/encoding.h"
#include "core/json_writer.h"
#include "core/text.h"
#include "engine/engine.h"
#include "input/json.h"
#include "ledger/envelope.h"
#include "wiring/secret_files.h"

namespace graft::cli {
namespace {

constexpr int plan_format_version = 1;

Value fingerprints_of(const Report& plan, const std::string& salt) {
  Value::Members members;
  for (const Row& row : plan.rows) {
    if (row.writes || row.deferred) members.push_back({row.id, engine::plan_id({.rows = {row}}, salt)});
  }
  return Value::map(std::move(members));
}

std::vector<std::string> texts_in(const Value& list) {
  std::vector<std::string> texts;
  for (const Value& item : list.items()) texts.push_back(item.as_string());
  return texts;
}

Value sources_to_value(std::vector<input::Source> sources) {
  Value stored = Value::list();
  for (input::Source& source : sources) {
    stored.push_back(Value::map({{"name", std::move(source.name)}, {"bytes", base64_encode(source.bytes)}}));
  }
  return stored;
}

std::vector<input::Source> sources_in(const Value& list) {
  std::vector<input::Source> sources;
  for (const Value& source : list.items()) {
    sources.push_back({source["name"].as_string(), base64_decode(source["bytes"].as_string()).value_or("")});
  }
  return sources;
}

}  // namespace

void save_plan(const std::string& file, std::vector<input::Source> sources, const Arguments& arguments,
               const Report& plan) {
  const std::string salt = random_hex(16);
  const Value document = Value::map({{"sources", sources_to_value(std::move(sources))},
                                     {"stack", plan.stack},
                                     {"vars", Value::strings(arguments.vars)},
                                     {"lifecycle", Value::strings(arguments.lifecycle)},
                                     {"catalogs", sources_to_value(arguments.catalogs)},
                                     {"varFiles", sources_to_value(arguments.var_files)},
                                     {"only", Value::strings(arguments.only)},
                                     {"skip", Value::strings(arguments.skip)},
                                     {"ledger", arguments.ledger},
                                     {"context", arguments.context},
                                     {"namespace", arguments.space},
                                     {"places", Value::strings(plan.places)},
                                     {"salt", salt},
                                     {"fingerprints", fingerprints_of(plan, salt)}});
  wiring::write_secret_file(file, ledger::seal("plan", plan_format_version, to_json(document)));
}

SavedPlan read_saved_plan(const std::string& file) {
  const std::string what = "the saved plan " + file;
  const Value document =
      input::parse_json(ledger::unseal("plan", plan_format_version, wiring::read_secret_file(file), what), what);
  SavedPlan saved{.stack = document["stack"].as_string(),
                  .vars = texts_in(document["vars"]),
                  .lifecycle = texts_in(document["lifecycle"]),
                  .var_files = sources_in(document["varFiles"]),
                  .only = texts_in(document["only"]),
                  .skip = texts_in(document["skip"]),
                  .ledger = document["ledger"].as_string(),
                  .context = document["context"].as_string(),
                  .space = document["namespace"].as_string(),
                  .places = texts_in(document["places"]),
                  .salt = document["salt"].as_string(),
                  .fingerprints = document["fingerprints"]};
  saved.sources = sources_in(document["sources"]);
  saved.catalogs = sources_in(document["catalogs"]);
  return saved;
}

Arguments arguments_for(const SavedPlan& saved, Arguments given) {
  if (!given.files.empty() || !given.vars.empty() || (!given.stack.empty() && given.stack != saved.stack)) {
    fail(ErrorKind::input, "--plan brings its own input, so it does not go with -f, --var or another --stack");
  }
  if (!given.lifecycle.empty()) fail(ErrorKind::input, "--plan brings its own --lifecycle, so it takes no other");
  given.lifecycle = saved.lifecycle;
  if (!given.var_files.empty() || !given.only.empty() || !given.skip.empty()) {
    fail(ErrorKind::input, "--plan brings its own input, so it does not go with --var-file, --only or --skip");
  }
  if (!given.catalogs.empty()) fail(ErrorKind::input, "--plan brings its own input, so it does not go with --catalog");
  given.catalogs = saved.catalogs;
  given.var_files = saved.var_files;
  given.only = saved.only;
  given.skip = saved.skip;
  given.stack = saved.stack;
  given.vars = saved.vars;
  if (given.ledger == Arguments().ledger) given.ledger = saved.ledger;
  if (given.context.empty()) given.context = saved.context;
  if (given.space.empty()) given.space = saved.space;
  return given;
}

void check_still_current(const SavedPlan& saved, const Report& fresh) {
  constexpr std::size_t most_ids = 10;
  const std::string hint = "nothing was written; make a new plan, and review it";
  const Value current = fingerprints_of(fresh, saved.salt);
  std::vector<std::string> stale;
  for (const Member& row : saved.fingerprints.members()) {
    if (current[row.key] != row.value) stale.push_back(row.key);
  }
  for (const Member& row : current.members()) {
    if (!saved.fingerprints.contains(row.key)) stale.push_back(row.key);
  }
  if (fresh.places != saved.places && !fresh.failed()) {
    fail(ErrorKind::terminal,
         fmt::format("the saved plan is for {}, and this is {}", join(saved.places, ", "), join(fresh.places, ", ")),
         hint);
  }
  if (!stale.empty()) {
    fail(ErrorKind::terminal,
         fmt::format("the saved plan is stale: {} changed since it was made", join_some(stale, most_ids)), hint);
  }
}

}  // namespace graft::cli
