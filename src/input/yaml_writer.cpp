#include <yaml.h>

#include <algorithm>
#include <array>
#include <new>

#include "core/encoding.h"
#include "core/json_writer.h"
#include "core/text.h"
#include "core/utf8.h"
#include "input/yaml.h"

namespace graft::input {
namespace {

constexpr std::array<std::string_view, 10> leading_keys = {"apiVersion", "kind", "id",     "name",    "namespace",
                                                           "metadata",   "type", "target", "targets", "resources"};

std::ptrdiff_t rank_of(const Member* member) {
  return std::find(leading_keys.begin(), leading_keys.end(), member->key) - leading_keys.begin();
}

// Other readers also give meaning to dates, base 60 and infinities.
bool would_be_misread(std::string_view text) {
  if (!parse_plain_scalar(text).is_string() || text.starts_with("\u00a0")) return true;
  const bool time_like = text[0] >= '0' && text[0] <= '9' && text.find_first_of(":-") != std::string_view::npos &&
                         text.find_first_not_of("0123456789:-+._TtZ ") == std::string_view::npos;
  const std::string lowered = text.size() <= 5 ? lower(text) : "";
  return time_like || lowered.ends_with(".inf") || lowered == ".nan" || text == "<<" || text == "=";
}

class YamlWriter {
 public:
  YamlWriter() {
    require(yaml_emitter_initialize(&emitter_));
    yaml_emitter_set_unicode(&emitter_, 1);
    yaml_emitter_set_width(&emitter_, -1);
    yaml_emitter_set_output(&emitter_, append, &out_);
  }
  YamlWriter(const YamlWriter&) = delete;
  YamlWriter& operator=(const YamlWriter&) = delete;
  ~YamlWriter() { yaml_emitter_delete(&emitter_); }

  std::string document(const Value& value) {
    emit(yaml_stream_start_event_initialize(&event_, YAML_UTF8_ENCODING));
    emit(yaml_document_start_event_initialize(&event_, nullptr, nullptr, nullptr, 1));
    write(value);
    emit(yaml_document_end_event_initialize(&event_, 1));
    require(yaml_emitter_flush(&emitter_));
    return std::move(out_);
  }

 private:
  static int append(void* out, unsigned char* bytes, std::size_t size) {
    static_cast<std::string*>(out)->append(reinterpret_cast<const char*>(bytes), size);
    return 1;
  }

  // With well-formed events and text, libyaml fails only for lack of memory.
  static void require(int succeeded) {
    if (succeeded == 0) throw std::bad_alloc();
  }

  void emit(int initialised) {
    require(initialised);
    require(yaml_emitter_emit(&emitter_, &event_));
  }

  void write_scalar(const std::string& text, yaml_scalar_style_t style, const char* tag = nullptr) {
    const int untagged = tag == nullptr ? 1 : 0;
    emit(yaml_scalar_event_initialize(&event_, nullptr, reinterpret_cast<const yaml_char_t*>(tag),
                                      reinterpret_cast<const yaml_char_t*>(text.c_str()), static_cast<int>(text.size()),
                                      untagged, untagged, style));
  }

  void write_string(const std::string& text) {
    if (!is_utf8(text)) {
      write_scalar(base64_encode(text), YAML_ANY_SCALAR_STYLE, "tag:yaml.org,2002:binary");
    } else if (text.find('\n') != std::string::npos) {
      write_scalar(text, YAML_LITERAL_SCALAR_STYLE);
    } else {
      write_scalar(text, would_be_misread(text) ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE);
    }
  }

  void write_map(const Value& map) {
    std::vector<const Member*> order;
    for (const Member& member : map.members()) order.push_back(&member);
    std::stable_sort(order.begin(), order.end(),
                     [](const Member* left, const Member* right) { return rank_of(left) < rank_of(right); });
    emit(yaml_mapping_start_event_initialize(&event_, nullptr, nullptr, 1, YAML_BLOCK_MAPPING_STYLE));
    for (const Member* member : order) {
      write_string(member->key);
      write(member->value);
    }
    emit(yaml_mapping_end_event_initialize(&event_));
  }

  void write(const Value& value) {
    if (value.is_map()) {
      write_map(value);
    } else if (value.is_list()) {
      emit(yaml_sequence_start_event_initialize(&event_, nullptr, nullptr, 1, YAML_BLOCK_SEQUENCE_STYLE));
      for (const Value& item : value.items()) write(item);
      emit(yaml_sequence_end_event_initialize(&event_));
    } else if (value.is_string()) {
      write_string(value.str());
    } else {
      write_scalar(value.spelling().empty() ? to_json(value) : value.spelling(), YAML_PLAIN_SCALAR_STYLE);
    }
  }

  yaml_emitter_t emitter_{};
  yaml_event_t event_{};
  std::string out_;
};

}  // namespace

std::string to_yaml(const Value& value) { return YamlWriter().document(value); }

}  // namespace graft::input
