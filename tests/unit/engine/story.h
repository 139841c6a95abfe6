#pragma once

#include <gmock/gmock.h>

#include "core/json_writer.h"
#include "core/text.h"
#include "input/yaml.h"
#include "simulation/world.h"

namespace graft::simulation {

using testing::HasSubstr;
using testing::Not;
using enum Fault::Kind;

// Whole runs of the engine, in memory. A stack is YAML in the form that `stack_of` takes, without its outer braces.
class Story : public testing::Test {
 protected:
  // Each returns the writes that took effect, as "create a, delete b", and then "failed" if the run did.
  std::string apply(const std::string& stack, const Fault& fault = {}, const std::function<void()>& meanwhile = {}) {
    return told(world.apply(input::parse_yaml("{" + stack + "}"), fault, meanwhile));
  }
  std::string destroy(const Fault& fault = {}) { return told(world.apply({}, fault)); }
  std::string undo(const Fault& fault = {}) { return told(world.undo(fault)); }
  void as(const std::string& stack) { world.stack = StackName::parse(stack); }
  std::string plan(const std::string& stack) { return told(world.plan(input::parse_yaml("{" + stack + "}"))); }

  Row row(const std::string& id) const {
    const auto found = std::ranges::find(last.report.rows, id, &Row::id);
    return found == last.report.rows.end() ? Row{.reason = "there is no such row"} : *found;
  }
  std::string errors() const { return last.errors(); }

  // What someone else does.
  void plant(const std::string& name, const std::string& tags = "", const std::string& type = "named") {
    world.estate().plant({.type = type, .name = name, .tags = input::parse_yaml("{" + tags + "}")});
  }
  void change(const std::string& name, const std::function<void(Object&)>& edit) {
    world.estate().change(object(name).uid, edit);
  }
  void tag(const std::string& name, const std::string& key, const std::string& value) {
    change(name, [&](Object& live) { live.tags.set(key, value); });
  }
  void erase(const std::string& name) { world.estate().erase(object(name).uid); }

  Object object(const std::string& name) {
    const std::vector<Object> all = world.estate().objects();
    const auto found = std::ranges::find(all, name, &Object::name);
    return found == all.end() ? Object() : *found;
  }

  // Every object with its tags, as "a(k=v l=w) b".
  std::string estate() {
    std::vector<std::string> all;
    for (const Object& each : world.estate().objects()) {
      std::vector<std::string> tags;
      for (const Member& tag : each.tags.members()) tags.push_back(tag.key + "=" + tag.value.as_text());
      all.push_back(each.name + (tags.empty() ? "" : "(" + join(tags, " ") + ")"));
    }
    std::ranges::sort(all);
    return join(all, " ");
  }

  World world;
  Outcome last;

 private:
  std::string told(Outcome outcome) {
    last = std::move(outcome);
    std::vector<std::string> words;
    for (const Effect& effect : last.trace.effects) words.push_back(effect.str());
    if (last.report.failed()) words.emplace_back("failed");
    return join(words, ", ");
  }
};

// The same story, told of each way to declare an object: in a cluster, in a cloud, and as a module's part.
class StoryOfEachForm : public Story, public testing::WithParamInterface<std::string> {
 protected:
  std::string type() const { return GetParam() == "cluster" ? "cluster" : "named"; }
  void plant(const std::string& name, const std::string& tags = "") { Story::plant(name, tags, type()); }

  // A stack of one object, x.
  std::string x(const std::string& fields = "", const std::string& lifecycle = "") const {
    const std::string declared = fmt::format("type: {}, name: x, {}", type(), fields);
    if (GetParam() == "part")
      return fmt::format("it: {{lifecycle: {{{}}}, parts: {{p: {{{}}}}}}}", lifecycle, declared);
    return fmt::format("it: {{lifecycle: {{{}}}, {}}}", lifecycle, declared);
  }
};

#define GRAFT_IN_EACH_FORM(suite)                                                \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values("cluster", "cloud", "part"), \
                           [](const auto& form) { return form.param; })

}  // namespace graft::simulation
