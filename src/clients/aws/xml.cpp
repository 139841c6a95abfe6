#include "clients/aws/xml.h"

#include <expat.h>

#include <memory>

#include "core/error.h"

namespace graft::aws {
namespace {

struct OpenElement {
  std::string text;
  Value children;
};

struct XmlReading {
  XML_Parser parser;
  std::vector<OpenElement> open{1};  // the first stands for the document
};

void open_element(void* data, const char* /*name*/, const char** /*attributes*/) {
  constexpr std::size_t deepest = 200;
  auto& reading = *static_cast<XmlReading*>(data);
  reading.open.emplace_back();
  if (reading.open.size() > deepest) XML_StopParser(reading.parser, XML_FALSE);
}

void add_text(void* data, const char* text, int size) {
  static_cast<XmlReading*>(data)->open.back().text.append(text, static_cast<std::size_t>(size));
}

void close_element(void* data, const char* name) {
  std::vector<OpenElement>& open = static_cast<XmlReading*>(data)->open;
  OpenElement closed = std::move(open.back());
  open.pop_back();
  Value content = closed.children.is_null() ? Value(std::move(closed.text)) : std::move(closed.children);
  Value& known = open.back().children.edit(name);
  if (known.is_null()) {
    known = std::move(content);
    return;
  }
  if (!known.is_list()) known = Value::list({known});
  known.push_back(std::move(content));
}

}  // namespace

Value parse_xml(std::string_view text) {
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(XML_ParserCreate(nullptr), XML_ParserFree);
  XmlReading reading{parser.get()};
  XML_SetUserData(parser.get(), &reading);
  XML_SetElementHandler(parser.get(), open_element, close_element);
  XML_SetCharacterDataHandler(parser.get(), add_text);
  if (XML_Parse(parser.get(), text.data(), static_cast<int>(text.size()), XML_TRUE) != XML_STATUS_OK) {
    fail(ErrorKind::terminal, "the reply is not well-formed XML");
  }
  return reading.open.front().children.members().front().value;
}

}  // namespace graft::aws
