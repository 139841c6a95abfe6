#include "engine/job.h"

#include <algorithm>
#include <utility>

#include "core/encoding.h"
#include "core/path.h"
#include "core/secrets.h"
#include "engine/run.h"

namespace graft::engine {
namespace {

// Backends retry their own reads, so few more tries are worth the wait.
constexpr int most_read_retries = 2;
constexpr int most_write_retries = 6;
constexpr Duration first_pause{200};
constexpr Duration longest_retry_pause{8000};
constexpr Duration longest_cluster_poll{2000};
constexpr Duration longest_cloud_poll{10'000};

void note_takeover(const Conflict& conflict, std::vector<FieldChange>& changes, std::vector<std::string>& notes) {
  const std::string note = "taken from " + conflict.manager;
  const auto found = std::find_if(changes.begin(), changes.end(), [&](const FieldChange& change) {
    return path_within(change.path, conflict.path) || path_within(conflict.path, change.path);
  });
  if (found == changes.end()) {
    notes.push_back(fmt::format("{} is {}", conflict.path, note));
  } else if (found->note.empty()) {
    found->note = note;
  } else if (found->note != note) {
    found->note += ", " + note;
  }
}

FieldChange change_of(const EntryEdit& edit) {
  FieldChange change{edit.path, edit.before.value_or(Value()), edit.after.value_or(Value())};
  if (edit.releases) change.note = edit.after ? "restored" : "graft added it";
  return change;
}

}  // namespace

std::optional<Failure> failure_of(const std::function<void()>& step) {
  try {
    step();
    return std::nullopt;
  } catch (const Failure& failure) {
    return failure;
  } catch (const std::exception& other) {
    return Failure(Error{ErrorKind::terminal, other.what()});
  }
}

Error merged_error(const Failure& failure) {
  Error error = failure.error();
  for (std::size_t index = 1; index < failure.errors().size(); ++index) {
    if (!error.hint.empty()) error.message += fmt::format(" ({})", std::exchange(error.hint, ""));
    error.message += "\n" + failure.errors()[index].str();
  }
  return error;
}

Job::Job(Run& run, Subject subject) : run_(run), subject_(std::move(subject)) {
  row_.id = subject_.id;
  row_.label = subject_.label;
}

void Job::start(std::function<void()> on_done) {
  on_done_ = std::move(on_done);
  if (run_.is_halted()) return give_up(run_.halt_error("before it was looked at"));
  if (auto error = run_.options.refusal ? run_.options.refusal(subject_) : std::nullopt) return give_up(*error);
  connection_ = &run_.connection_for(subject_);
  connection_->enqueue(*this);
}

bool Job::prepare() {
  if (prepared_) return true;
  const auto failure = failure_of([this] { prepare_subject(); });
  prepared_ = !failure;
  if (failure) on_failure(*failure);
  return !failure;
}

bool Job::admit() {
  bool admitted = false;
  if (const auto failure = failure_of([&] { admitted = take_turn(); })) on_failure(*failure);
  return admitted;
}

void Job::on_observed() {
  if (observed_.presence == Presence::unknown) {
    return on_failure(Failure(observed_.error.value_or(Error{ErrorKind::terminal, "it cannot be read"})));
  }
  if (refused_create_) return settle_refused_create();
  if (observed_.presence == Presence::present && !observed_.label.empty()) row_.label = observed_.label;
  if (const auto failure = failure_of([this] { decide(); })) return on_failure(*failure);
}

void Job::on_failure(const Failure& failure) {
  if (refused_create_) return give_up(*refused_create_);
  Error error = merged_error(failure);
  if (excuses(error)) return;
  if (error.kind == ErrorKind::transient && failed_reads_ < most_read_retries && !run_.is_halted()) {
    return observe_again(backoff(failed_reads_++, first_pause, longest_retry_pause));
  }
  give_up(std::move(error));
}

Change Job::change_for(Operation operation, const std::vector<EntryEdit>& edits, const std::string& salt) const {
  return {.operation = operation,
          .subject = subject_,
          .observed = observed_,
          .edits = edits,
          .salt = salt,
          .also_deletes = [this](const std::string& uid) { return also_deletes(uid); }};
}

void Job::describe(const policy::Decision& decision, const Write& write) {
  row_.uid = observed_.uid;
  row_.waiting_for.clear();
  row_.changes.clear();
  row_.changes.reserve(write.entries.edits.size() + write.preview.changes.size());
  for (const EntryEdit& edit : write.entries.edits) row_.changes.push_back(change_of(edit));
  row_.changes.insert(row_.changes.end(), write.preview.changes.begin(), write.preview.changes.end());
  row_.notes = write.preview.notes;
  if (decision.operation == Operation::update) {
    for (const Conflict& conflict : write.preview.conflicts) note_takeover(conflict, row_.changes, row_.notes);
  }
  row_.action = decision.action;
  row_.reason = decision.reason;
  row_.deferred = decision.deferred && !run_.options.write;
  row_.writes = decision.operation.has_value() && !run_.options.write;
}

void Job::store(Record record) {
  if (subject_.record && *subject_.record == record) return;
  subject_.record = std::make_shared<const Record>(std::move(record));
  run_.records.put(subject_.record);
}

void Job::forget_record() {
  subject_.record = nullptr;
  run_.records.erase(subject_.slot);
}

Ledger::Ticket Job::journal(const Write& write) {
  before_intent_ = subject_.record;
  Record during = write.record;
  during.entries = write.entries.during;
  // A create keeps its token, so that what an earlier try made is still recognised.
  const bool resumes = write.operation == Operation::create && before_intent_ && before_intent_->has_pending_create();
  during.intent = resumes ? *before_intent_->intent : Intent{write.operation, random_hex(20)};
  subject_.record = std::make_shared<const Record>(std::move(during));
  return run_.records.put(subject_.record);
}

void Job::withdraw_intent() {
  if (!before_intent_) return forget_record();
  subject_.record = before_intent_;
  run_.records.put(before_intent_);
}

void Job::send(Write write) {
  if (auto refusal = run_.bound.refusal(row_, write.operation)) return give_up(std::move(*refusal));
  if (const auto held = run_.options.held_back.find(reported_as()); held != run_.options.held_back.end()) {
    return give_up(held->second);
  }
  // Kubernetes intents are staged ahead, so that thousands share a commit: the field manager tells what graft made.
  // A cloud's pending create may be judged by its name alone, so it is journalled at the last moment.
  std::optional<Ledger::Ticket> ticket;
  if (subject_.kind == ResourceKind::kubernetes) ticket = journal(write);
  connection_->submit_write(
      [this, ticket, held = std::make_shared<Write>(std::move(write))] { carry_out(std::move(*held), ticket); });
}

void Job::carry_out(Write write, std::optional<Ledger::Ticket> ticket) {
  if (!ticket) ticket = journal(write);
  std::optional<Failure> failure;
  if (!run_.is_halted()) failure = failure_of([&] { run_.ledger.commit_through(*ticket); });
  if (failure || run_.is_halted()) {
    withdraw_intent();
    return give_up(failure ? failure->error() : run_.halt_error("before it was written"));
  }

  has_written_ = true;
  row_.writes = true;
  run_.announce(Progress::Step::writing, row_);
  const std::shared_ptr<const Record> journalled = subject_.record;
  Change change = change_for(write.operation, write.entries.edits, write.record.salt);
  change.token = journalled->intent->token;
  std::optional<Value> last_memo;
  change.journal = [&](const Value& memo) {
    Record record = *journalled;
    record.memo = last_memo.emplace(memo);
    run_.ledger.commit_through(run_.records.put(std::make_shared<const Record>(std::move(record))));
  };
  Written written;
  failure = failure_of([&] { written = connection_->backend().write(change, write.preview); });
  subject_.record = run_.records.find(subject_.slot);

  if (!failure) {
    for (const std::string& warning : written.warnings) {
      run_.warn({ErrorKind::terminal, fmt::format("{}: {}", row_.id, scrubbed(warning)), "", subject_.position});
    }
    write.record.memo = written.memo.value_or(last_memo.value_or(write.record.memo));
    write.record.entries = std::move(write.entries.after);
    failure = failure_of([&] { on_written(std::move(write), std::move(written)); });
    if (failure) give_up(failure->error());
    return;
  }
  if (failure->error().kind == ErrorKind::transient) {
    if (failed_writes_ == most_write_retries || run_.is_halted()) return give_up(failure->error());
    return observe_again(backoff(failed_writes_++, first_pause, longest_retry_pause));
  }
  if (write.operation != Operation::create || last_memo) return give_up(failure->error());
  refused_create_ = failure->error();
  observe_again();
}

// A refused create must not leave its intent behind: a namesake that someone made later would count as graft's.
void Job::settle_refused_create() {
  const bool made = observed_.presence == Presence::present && observed_.matches_intent;
  if (!made) withdraw_intent();
  row_.writes = made;
  give_up(*refused_create_);
}

void Job::observe_again(Duration pause) {
  auto enqueue = [this] { connection_->enqueue(*this); };
  if (pause == Duration::zero()) {
    run_.loop.post(enqueue);
  } else {
    run_.loop.post_after(pause, enqueue);
  }
}

void Job::wait_for(const std::string& what) {
  leave_turn();
  const std::string before = std::exchange(row_.waiting_for, scrubbed(what));
  if (!run_.options.write) return finish();
  if (!run_.options.waits) {
    if (row_.action == Action::none) row_.action = Action::wait;
    return finish();
  }
  if (run_.is_halted()) return give_up(run_.halt_error("while waiting for " + what));
  if (before != row_.waiting_for) run_.announce(Progress::Step::waiting, row_);
  failed_reads_ = 0;
  const Duration longest = subject_.kind == ResourceKind::kubernetes ? longest_cluster_poll : longest_cloud_poll;
  observe_again(std::min(longest, Duration(50) * (1 << std::min(polls_++, 10))));
}

void Job::finish() {
  leave_turn();
  if (run_.options.write && (has_written_ || polls_ > 0)) run_.announce(Progress::Step::done, row_);
  run_.loop.post(on_done_);
}

void Job::give_up(Error error) {
  error.message = scrubbed(error.message);
  error.hint = scrubbed(error.hint);
  if (!error.position.known()) error.position = subject_.position;
  row_.error = std::move(error);
  row_.waiting_for.clear();
  row_.writes = row_.writes && has_written_;
  row_.deferred = false;
  finish();
}

std::string Job::scrubbed(std::string_view text) const {
  if (text.empty()) return {};
  Scrubber scrubber;
  for (const Value* value : {&subject_.body, &subject_.target, &subject_.entries, &observed_.value})
    scrubber.learn(*value);
  for (const FieldChange& change : row_.changes) scrubber.learn(change.after);
  return scrubber.scrub(text);
}

}  // namespace graft::engine
