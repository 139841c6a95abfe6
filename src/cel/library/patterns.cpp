#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "cel/library/library.h"
#include "core/text.h"

namespace graft::cel {
namespace {

RE2::Options pattern_options() {
  RE2::Options options(RE2::Quiet);
  options.set_max_mem(1 << 20);
  return options;
}

// The matches of a call's second argument in its first.
class Matches {
 public:
  explicit Matches(Call call)
      : text_(call[0].text()), pattern_(call[1].text(), pattern_options()), budget_(call.budget) {
    budget_.spend(call[1].text().size() + (pattern_.ok() ? static_cast<std::size_t>(pattern_.ProgramSize()) : 10'000));
    if (!pattern_.ok()) {
      // What follows the colon quotes the pattern.
      fault(fmt::format("invalid regular expression: {}", pattern_.error().substr(0, pattern_.error().find(':'))));
    }
  }

  bool next() {
    while (from_ <= text_.size()) {
      budget_.spend(1 + (text_.size() - from_) * static_cast<std::size_t>(pattern_.ProgramSize()) / 1024);
      const int wanted = std::min(static_cast<int>(groups_.size()), group_count() + 1);
      if (!pattern_.Match(text_, from_, text_.size(), RE2::UNANCHORED, groups_.data(), wanted)) return false;
      const bool follows_match = groups_[0].empty() && start() == previous_end_;
      previous_end_ = start() + groups_[0].size();
      from_ = previous_end_ + (groups_[0].empty() ? std::max<std::size_t>(1, utf8_length(after())) : 0);
      if (!follows_match) return true;
    }
    return false;
  }

  int group_count() const { return pattern_.NumberOfCapturingGroups(); }
  std::string group(int number) const { return std::string(groups_.at(static_cast<std::size_t>(number))); }
  std::size_t start() const { return static_cast<std::size_t>(groups_[0].data() - text_.data()); }
  std::size_t end() const { return previous_end_; }

  void append_rewritten(std::string& out, const std::string& rewrite) const {
    budget_.spend_on_bytes(rewrite.size() * (groups_[0].size() + 1));
    std::string problem;
    if (!pattern_.CheckRewriteString(rewrite, &problem) ||
        !pattern_.Rewrite(&out, rewrite, groups_.data(), static_cast<int>(groups_.size()))) {
      fault("invalid replacement: \\ must be followed by \\ or the number of a group");
    }
  }

 private:
  std::string_view after() const { return std::string_view(text_).substr(previous_end_); }

  const std::string& text_;
  RE2 pattern_;
  Budget& budget_;
  std::array<re2::StringPiece, 10> groups_;
  std::size_t from_ = 0;
  std::size_t previous_end_ = std::string::npos;
};

Datum matches_pattern(Call call) { return Datum(Matches(call).next()); }

Datum find_first(Call call) {
  Matches matches(call);
  return Datum(matches.next() ? matches.group(0) : "");
}

Datum::Items groups_found(Matches& matches, int group, Wide most) {
  Datum::Items found;
  for (; most != 0 && matches.next(); --most) found.emplace_back(matches.group(group));
  return found;
}

Datum find_all(Call call) {
  Matches matches(call);
  return Datum::list(groups_found(matches, 0, call.size() > 2 ? call[2].number() : -1));
}

Datum::Items extracted(Call call, Wide most) {
  Matches matches(call);
  if (matches.group_count() > 1) fault("the regular expression has more than one group");
  return groups_found(matches, matches.group_count(), most);
}

Datum extract_first(Call call) {
  const Datum::Items found = extracted(call, 1);
  return found.empty() ? Datum::optional(std::nullopt) : Datum::optional(found[0]);
}

Datum replace_matches(Call call) {
  Matches matches(call);
  std::string text;
  std::size_t copied = 0;
  for (Wide left = call.size() > 3 ? call[3].number() : -1; left != 0 && matches.next(); --left) {
    text.append(call[0].text(), copied, matches.start() - copied);
    matches.append_rewritten(text, call[2].text());
    copied = matches.end();
  }
  return Datum(text.append(call[0].text(), copied));
}

}  // namespace

Library patterns() {
  return {
      {"matches(string, string)", matches_pattern},
      {"<string>.matches(string)", matches_pattern},
      {"<string>.find(string)", find_first},
      {"<string>.findAll(string, int?)", find_all},
      {"regex.extract(string, string)", extract_first},
      {"regex.extractAll(string, string)", [](Call call) { return Datum::list(extracted(call, -1)); }},
      {"regex.replace(string, string, string, int?)", replace_matches},
  };
}

}  // namespace graft::cel
