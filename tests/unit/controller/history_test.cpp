#include "controller/history.h"

#include <gmock/gmock.h>

#include "controller/approval.h"
#include "controller/outcome.h"

namespace graft::controller {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

Row written_row(const std::string& id, const Value& after = "v") {
  return {.id = id,
          .action = Action::update,
          .label = "ConfigMap a/" + id,
          .changes = {{"data.k", "x", after}},
          .writes = true};
}

Row failed_row(const std::string& id, ErrorKind kind) { return {.id = id, .error = Error{kind, "no"}}; }

// Plays the engine for one row that always needs the same write.
struct Story {
  History history;
  Clock::time_point now{24h};
  int writes = 0;

  void run(Row row, bool sends = true) {
    const History::Holds holds = history.holds_at(now);
    History::Calls calls;
    if (holds.reads.contains(row.id)) {
      row.error = holds.reads.at(row.id);
    } else if (sends && holds.writes.contains(row.id)) {
      row.error = holds.writes.at(row.id);
    } else if (sends) {
      calls.written.insert(row.id);
      ++writes;
    }
    history.note({.rows = {row}}, holds, calls, now);
  }

  void repeat(const Row& row, Duration every, Duration during) {
    for (const auto end = now + during; now < end; now += every) run(row);
  }
};

TEST(History, ADeniedWriteBacksOffToOneTryInMinutes) {
  Story story;
  story.repeat(failed_row("a", ErrorKind::denied), 1s, 30s);
  EXPECT_EQ(story.writes, 1);
  story.repeat(failed_row("a", ErrorKind::denied), 1s, 1h);
  story.writes = 0;
  story.repeat(failed_row("a", ErrorKind::denied), 1s, 1h);
  EXPECT_THAT(story.writes, testing::AllOf(testing::Ge(5), testing::Le(13)));
  EXPECT_TRUE(story.history.next_try());
}

TEST(History, ADeniedReadIsNotRepeatedAndSuccessClearsIt) {
  Story story;
  story.run(failed_row("a", ErrorKind::denied), false);
  EXPECT_TRUE(story.history.holds_at(story.now + 20s).reads.contains("a"));
  story.now += 2min;
  story.run({.id = "a"}, false);
  EXPECT_TRUE(story.history.holds_at(story.now).reads.empty());
  EXPECT_FALSE(story.history.next_try());
}

TEST(History, ATransientFailureHoldsNothingAndIsTriedSoon) {
  Story story;
  story.run(failed_row("a", ErrorKind::transient));
  EXPECT_TRUE(story.history.holds_at(story.now).writes.empty());
  EXPECT_LE(story.history.next_try(), story.now + 1s);
}

TEST(History, AnOutageDoesNotLengthenThePauseAfterADenial) {
  Story story;
  for (int round = 0; round < 20; ++round) story.history.note(Error{ErrorKind::transient}, story.now);
  story.history.note(Error{ErrorKind::denied}, story.now);
  EXPECT_LE(story.history.next_try(), story.now + 1min);
}

TEST(History, AFightStopsAfterFiveRoundsWhateverItsPace) {
  for (const Duration pace : {Duration(10ms), Duration(5s)}) {
    Story story;
    story.repeat(written_row("a"), pace, 100s);
    EXPECT_EQ(story.writes, 5);
    EXPECT_THAT(story.history.contested(), ElementsAre("a"));
    EXPECT_THAT(story.history.holds_at(story.now).writes.at("a").message, HasSubstr("data.k of ConfigMap a/a"));
  }
}

TEST(History, AFightAtTheCloudsIntervalIsNoticedToo) {
  Story story;
  story.repeat(written_row("a"), 10min, 2h);
  EXPECT_LT(story.writes, 12);
}

TEST(History, NewValuesAndRareRepairsAreNoFight) {
  Story story;
  for (int round = 0; round < 20; ++round) story.run(written_row("a", round));
  for (int round = 0; round < 20; ++round) {
    story.run(written_row("a"));
    story.now += 10min;
    story.run({.id = "a"}, false);
  }
  EXPECT_EQ(story.writes, 40);
}

TEST(Outcome, NamesTheGravestOfAtMostAHundredFailures) {
  Report report;
  for (int index = 0; index < 150; ++index)
    report.rows.push_back(failed_row(std::to_string(index), ErrorKind::transient));
  EXPECT_EQ(outcome_of(report, {}).state, Outcome::State::reconciling);
  report.rows.push_back(failed_row("last", ErrorKind::denied));
  const Outcome outcome = outcome_of(report, {});
  EXPECT_EQ(outcome.state, Outcome::State::stalled);
  EXPECT_EQ(outcome.message, "last: no (and 150 more)");
  EXPECT_EQ(outcome.failures.size(), 100U);
}

TEST(Outcome, ShortensTextBetweenCharacters) { EXPECT_EQ(shortened("aééééé", 7), "aé..."); }

TEST(Approval, CoversWhatWaitsAndNotWhatWasDone) {
  Approval approval("id", {.report = {.rows = {written_row("done"), written_row("later")}}});
  EXPECT_TRUE(approval.spend({.rows = {written_row("done"), {.id = "later", .waiting_for = "done"}}}));
  EXPECT_FALSE(approval.rest().report.rows[0].writes);
  EXPECT_TRUE(approval.rest().report.rows[1].writes);
  EXPECT_FALSE(approval.spend({.rows = {{.id = "done"}, written_row("later")}}));
}

TEST(Approval, EndsWithAFailureThatIsNotTransient) {
  Approval approval("id", {.report = {.rows = {written_row("a"), written_row("b")}}});
  EXPECT_TRUE(approval.spend({.rows = {failed_row("a", ErrorKind::transient)}}));
  EXPECT_FALSE(approval.spend({.rows = {failed_row("a", ErrorKind::transient), failed_row("b", ErrorKind::denied)}}));
}

}  // namespace
}  // namespace graft::controller
