#pragma once

// What lets graft say that it created an object. docs/lifecycle.md#proof gives the rule, and policy/origin applies it.

#include <string>
#include <utility>

namespace graft {

// That nothing was found, with the look that showed it.
class Absent {
 public:
  Absent() = default;  // graft did not look

  // Only for a look that would have found another tool's object. `look` reads as in "by its name".
  static Absent shown_by(std::string look) { return {Look::sure, std::move(look)}; }
  // For a look that graft made up. It counts unless it then misses what the create made; see Evidence.
  static Absent suggested_by(std::string look) { return {Look::guessed, std::move(look)}; }
  // `why` reads as in "nothing but graft's own marker finds this type".
  static Absent not_looked_for(std::string why) { return {Look::none, std::move(why)}; }

  bool is_shown() const { return look_ != Look::none; }
  bool is_guessed() const { return look_ == Look::guessed; }
  const std::string& text() const { return text_; }

 private:
  enum class Look { none, guessed, sure };

  Absent(Look look, std::string text) : look_(look), text_(std::move(text)) {}

  Look look_ = Look::none;
  std::string text_;
};

// What the object that a create returned, or that answers to a pending create, says about that create.
enum class Evidence {
  none,         // the look before the create decides
  assigned_id,  // it carries the call's token under an id that the cloud assigned, so it can only be new
  look_misses,  // the look before the create does not find it, so that look would have missed another tool's too
};

}  // namespace graft
