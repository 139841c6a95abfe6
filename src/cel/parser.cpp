#include "cel/parser.h"

#include <utility>

#include "cel/convert.h"
#include "cel/lexer.h"
#include "core/error.h"

namespace graft::cel {
namespace {

constexpr std::size_t longest_expression = 100'000;

Node literal_node(Datum value) { return {Operation::literal, {}, std::move(value)}; }

template <typename... Nodes>
std::vector<Node> nodes(Nodes... each) {
  std::vector<Node> all;
  (all.push_back(std::move(each)), ...);
  return all;
}

// 0 for a token that is no binary operator.
int precedence_of(const Token& token) {
  const std::string_view text = token.text;
  if (token.kind != Token::Kind::symbol) return token.kind == Token::Kind::name && text == "in" ? 3 : 0;
  if (text == "||") return 1;
  if (text == "&&") return 2;
  if (text == "==" || text == "!=" || text[0] == '<' || text[0] == '>') return 3;
  if (text == "+" || text == "-") return 4;
  return text == "*" || text == "/" || text == "%" ? 5 : 0;
}

class Parser {
 public:
  explicit Parser(std::string_view text) : lexer_(text), token_(lexer_.next()) {}

  Node whole_text() {
    Node node = expression();
    if (token_.kind != Token::Kind::end) lexer_.fail("expected an operator");
    return node;
  }

  Node up_to_closing_brace() {
    Node node = expression();
    if (!sees("}")) lexer_.fail("expected an operator or }");
    return node;
  }

  std::size_t offset() const { return lexer_.offset(); }

 private:
  bool sees(std::string_view symbol) const { return token_.kind == Token::Kind::symbol && token_.text == symbol; }

  Token advance() {
    if (offset() > longest_expression) fail_at({}, "the expression is longer than 100,000 characters");
    return std::exchange(token_, lexer_.next());
  }

  bool accept(std::string_view symbol) {
    if (!sees(symbol)) return false;
    advance();
    return true;
  }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) lexer_.fail(fmt::format("expected {}", symbol));
  }

  Node expression() {
    if (++depth_ > deepest_nesting) fail_too_deep();
    Node node = binary(1);
    if (accept("?")) {
      Node if_true = binary(1);
      expect(":");
      node = make_node(Operation::choose, nodes(std::move(node), std::move(if_true), expression()));
    }
    --depth_;
    return node;
  }

  Node binary(int weakest) {
    Node left = unary();
    while (precedence_of(token_) >= weakest) {
      const Token symbol = advance();
      left = make_operator(symbol.text, nodes(std::move(left), binary(precedence_of(symbol) + 1)));
    }
    return left;
  }

  Node unary() {
    std::vector<std::string_view> symbols;
    while (sees("!") || sees("-")) symbols.push_back(advance().text);
    const bool negative_literal = token_.kind == Token::Kind::integer && !symbols.empty() && symbols.back() == "-";
    if (negative_literal) symbols.pop_back();
    Node node = selections(negative_literal ? integer(-1) : primary());
    for (; !symbols.empty(); symbols.pop_back()) node = make_operator(symbols.back(), nodes(std::move(node)));
    return node;
  }

  Node integer(int sign) {
    const Wide number = token_.value.number() * sign;
    if (number != static_cast<std::int64_t>(number)) lexer_.fail("a number out of range");
    advance();
    return literal_node(Datum::whole(number));
  }

  Node selections(Node node) {
    while (sees(".") || sees("[")) {
      const bool is_index = advance().text == "[";
      const bool optional = accept("?");
      Node key = is_index ? expression() : literal_node(Datum(field_name()));
      if (is_index) expect("]");
      if (!is_index && !optional && sees("(")) {
        node = make_method_call(key.value.text(), arguments(nodes(std::move(node))));
        continue;
      }
      node = make_node(Operation::select, nodes(std::move(node), std::move(key)));
      node.optional_select = optional;
      // The names of two types have three parts, as in google.protobuf.Duration.
      if (auto type = node.height == 3 ? type_constant(path_of(node)) : std::nullopt) node = literal_node(*type);
    }
    return node;
  }

  std::string field_name() {
    if (token_.kind != Token::Kind::name && token_.kind != Token::Kind::quoted_name) lexer_.fail("expected a name");
    return std::string(advance().text);
  }

  std::vector<Node> arguments(std::vector<Node> all) {
    expect("(");
    if (accept(")")) return all;
    do {
      all.push_back(expression());
    } while (accept(","));
    expect(")");
    return all;
  }

  Node primary() {
    if (token_.kind == Token::Kind::integer) return integer(1);
    if (token_.kind == Token::Kind::literal) return literal_node(advance().value);
    if (accept("[")) return collection(Operation::list, "]");
    if (accept("{")) return collection(Operation::map, "}");
    if (accept("(")) {
      Node node = expression();
      expect(")");
      return node;
    }
    accept(".");  // it names the root container, which is the only one
    if (token_.kind != Token::Kind::name || token_.text == "in") lexer_.fail("expected a value");
    std::string name(advance().text);
    if (name == "true" || name == "false") return literal_node(Datum(name == "true"));
    if (name == "null") return literal_node({});
    if (sees("(")) return make_function_call(name, arguments({}));
    return {Operation::name, {}, {}, std::move(name)};
  }

  Node collection(Operation operation, std::string_view closer) {
    std::vector<Node> parts;
    while (!sees(closer)) {
      const bool optional = accept("?");
      if (operation == Operation::map) {
        parts.push_back(expression());
        expect(":");
      }
      parts.push_back(expression());
      parts.back().optional_item = optional;
      if (!accept(",")) break;
    }
    expect(closer);
    return make_node(operation, std::move(parts));
  }

  Lexer lexer_;
  Token token_;
  int depth_ = 0;
};

}  // namespace

Node parse_expression(std::string_view text) { return Parser(text).whole_text(); }

std::vector<Node> parse_pieces(std::string_view text) {
  std::vector<Node> pieces;
  while (!text.empty()) {
    const std::string_view plain = text.substr(0, text.find("${"));
    if (!plain.empty()) pieces.push_back(literal_node(Datum(std::string(plain))));
    if (plain.size() == text.size()) break;
    text.remove_prefix(plain.size() + 2);
    Parser parser(text);
    pieces.push_back(parser.up_to_closing_brace());
    text.remove_prefix(parser.offset());
  }
  return pieces;
}

}  // namespace graft::cel
