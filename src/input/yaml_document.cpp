#include "input/yaml_document.h"

#include <yaml.h>

#include <new>
#include <utility>

#include "core/encoding.h"
#include "input/tree_builder.h"
#include "input/unicode.h"
#include "input/yaml.h"

namespace graft::input {
namespace {

constexpr std::string_view standard_tag_prefix = "tag:yaml.org,2002:";
constexpr std::string_view no_break_space = "\u00a0";
constexpr auto nowhere = std::string_view::npos;

std::string_view view_of(const yaml_char_t* text) { return text == nullptr ? "" : reinterpret_cast<const char*>(text); }

std::string_view line_of(std::string_view text, std::size_t index) {
  for (; index > 0 && text.find('\n') != nowhere; --index) text.remove_prefix(text.find('\n') + 1);
  return text.substr(0, text.find('\n'));
}

// libyaml names what it expected. The line often shows what the writer meant.
std::string likely_cause(std::string_view line) {
  if (line.substr(0, line.find_first_not_of(" \t-")).find('\t') != nowhere) {
    return "this line is indented with a tab, and YAML allows only spaces";
  }
  if (line.find(no_break_space) != nowhere) return "this line holds a no-break space, as pasted text often does";
  if (line.find("{{") != nowhere) {
    return "{{ }} looks like an unrendered Helm template; use: helm template CHART | graft plan -f -";
  }
  if (line.find("${") != nowhere) {
    return "put the value in quotes: unquoted, ${...} cannot stand inside { } or [ ], or hold \": \"";
  }
  if (line.starts_with("```")) return "remove the Markdown fence around the document";
  if (line.starts_with("<<<<<<<") || line.starts_with("=======")) return "the file holds an unresolved merge conflict";
  return {};
}

[[noreturn]] void fail_on_tag(Position position) {
  fail_at(position, "this tag is not one that graft reads", "put text that begins with ! in quotes");
}

Value tagged_scalar(std::string_view text, std::string_view tag, Position position) {
  if (tag == "!") return text;
  if (!tag.starts_with(standard_tag_prefix)) fail_on_tag(position);
  tag.remove_prefix(standard_tag_prefix.size());
  if (tag == "str" || tag == "timestamp") return text;
  if (tag == "binary") {
    std::string compact(text);
    std::erase(compact, ' ');
    if (auto bytes = base64_decode(compact)) return std::move(*bytes);
    fail_at(position, "a !!binary value must be base64");
  }
  if (tag != "int" && tag != "float" && tag != "bool" && tag != "null") fail_on_tag(position);
  Value value = parse_plain_scalar(text);
  const bool fits = (tag == "int" && value.is_int()) || (tag == "float" && value.is_number()) ||
                    (tag == "bool" && value.is_bool()) || (tag == "null" && value.is_null());
  if (!fits) fail_at(position, fmt::format("the value does not fit its tag !!{}", tag));
  return value;
}

class YamlDocumentReader {
 public:
  YamlDocumentReader(std::string_view text, Position start, Diagnostics& diagnostics)
      : text_(text), start_(start), diagnostics_(diagnostics), builder_(diagnostics) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text.data()), text.size());
  }
  YamlDocumentReader(const YamlDocumentReader&) = delete;
  YamlDocumentReader& operator=(const YamlDocumentReader&) = delete;
  ~YamlDocumentReader() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  Value read() {
    while (event_.type != YAML_STREAM_END_EVENT) {
      yaml_event_delete(&event_);
      if (yaml_parser_parse(&parser_, &event_) == 0) fail_on_syntax();
      on_event(position_of(event_.start_mark));
    }
    return builder_.take();
  }

 private:
  Position position_of(const yaml_mark_t& mark) const {
    return {start_.file, start_.line + static_cast<std::uint32_t>(mark.line),
            static_cast<std::uint32_t>(mark.column) + 1};
  }

  void on_event(Position position) {
    const auto& data = event_.data;
    switch (event_.type) {
      case YAML_SCALAR_EVENT: on_scalar(position); break;
      case YAML_ALIAS_EVENT: builder_.alias(view_of(data.alias.anchor), position); break;
      case YAML_MAPPING_START_EVENT: begin(true, data.mapping_start.anchor, data.mapping_start.tag, position); break;
      case YAML_SEQUENCE_START_EVENT:
        begin(false, data.sequence_start.anchor, data.sequence_start.tag, position);
        break;
      case YAML_MAPPING_END_EVENT:
      case YAML_SEQUENCE_END_EVENT: builder_.end(); break;
      case YAML_DOCUMENT_START_EVENT:
        if (std::exchange(started_, true)) fail_at(position, "a document must begin on a line of its own");
        break;
      default: break;
    }
  }

  void begin(bool is_map, const yaml_char_t* anchor, const yaml_char_t* tag, Position position) {
    if (builder_.expects_key()) {
      fail_at(position, "a key must be a string, not a map or a list",
              likely_cause(line_of(text_, event_.start_mark.line)));
    }
    if (tag != nullptr && !view_of(tag).starts_with(standard_tag_prefix)) fail_on_tag(position);
    builder_.begin(is_map, position, view_of(anchor));
  }

  void on_scalar(Position position) {
    const auto& scalar = event_.data.scalar;
    const std::string_view text(reinterpret_cast<const char*>(scalar.value), scalar.length);
    const std::string_view anchor = view_of(scalar.anchor);
    const bool plain = scalar.style == YAML_PLAIN_SCALAR_STYLE && scalar.tag == nullptr;
    // YAML takes it for a letter, and would put the key in another map without a word.
    if (plain && text.starts_with(no_break_space)) {
      diagnostics_.error(position, "this is a no-break space, which does not indent", "replace it with a plain space");
    }
    if (builder_.expects_key()) {
      if (!anchor.empty()) builder_.remember(anchor, text);
      builder_.key(std::string(text), position, text == "<<" && (plain || view_of(scalar.tag).ends_with(":merge")));
      return;
    }
    Value value = plain ? parse_plain_scalar(text) : Value(text);
    if (scalar.tag != nullptr) {
      diagnostics_.attempt(position, [&] { value = tagged_scalar(text, view_of(scalar.tag), position); });
    }
    builder_.scalar(std::move(value), position, anchor);
  }

  // libyaml's messages are fixed texts, so they cannot show a secret.
  [[noreturn]] void fail_on_syntax() const {
    if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    std::string message = fmt::format("invalid YAML: {}", parser_.problem);
    if (parser_.error == YAML_READER_ERROR) {
      fail_at(position_after(text_.substr(0, parser_.problem_offset), start_), message);
    }
    std::string hint = likely_cause(line_of(text_, parser_.problem_mark.line));
    if (parser_.context != nullptr) {
      message += fmt::format(" {} that begins on line {}", parser_.context, position_of(parser_.context_mark).line);
      if (hint.empty()) hint = likely_cause(line_of(text_, parser_.context_mark.line));
    }
    // After `key:` and a no-break space, the next line is read as more of the same text.
    if (const std::size_t line = parser_.problem_mark.line; hint.empty() && line > 0) {
      const std::string_view previous = line_of(text_, line - 1);
      if (previous.find(no_break_space) != nowhere) hint = "the line before holds a no-break space";
    }
    fail_at(position_of(parser_.problem_mark), message, hint);
  }

  std::string_view text_;
  Position start_;
  Diagnostics& diagnostics_;
  TreeBuilder builder_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  bool started_ = false;
};

}  // namespace

Value read_yaml_document(std::string_view text, Position start, Diagnostics& diagnostics) {
  if (text.size() > largest_document) fail_too_large(start);
  return YamlDocumentReader(text, start, diagnostics).read();
}

}  // namespace graft::input
