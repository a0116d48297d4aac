#include "syntax/scanner.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <initializer_list>
#include <utility>

#include "base/ascii.hpp"
#include "base/compiler.hpp"
#include "base/utf8.hpp"

namespace charsift::markup {
namespace {

// Longer than any delimiter, and than any tag name that changes the state.
constexpr std::size_t lookahead = 16;

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

// https://html.spec.whatwg.org/#parsing-main-inforeign
bool leaves_foreign_content(std::string_view name) {
  return is_one_of(name,
                   {"b",     "big",   "blockquote", "body",   "br",   "center", "code",  "dd", "div",  "dl",   "dt",
                    "em",    "embed", "h1",         "h2",     "h3",   "h4",     "h5",    "h6", "head", "hr",   "i",
                    "img",   "li",    "listing",    "menu",   "meta", "nobr",   "ol",    "p",  "pre",  "ruby", "s",
                    "small", "span",  "strong",     "strike", "sub",  "sup",    "table", "tt", "u",    "ul",   "var"});
}

// A set of bytes below `?`, which has all that delimit a tag's parts.
class Delimiters {
 public:
  consteval explicit Delimiters(std::string_view besides_space) {
    for (const char c : ascii_whitespace) bits_ |= std::uint64_t{1} << c;
    for (const char c : besides_space) bits_ |= std::uint64_t{1} << c;
  }

  constexpr bool operator()(unsigned char c) const { return c < '?' && (bits_ >> c & 1) != 0; }

  // Passes over letters eight at a time, so that the length of a name costs no branch.
  [[nodiscard]] std::size_t find_in(std::string_view bytes, std::size_t at = 0) const {
    constexpr std::uint64_t ones = 0x0101010101010101;
    for (std::uint64_t word = 0; std::endian::native == std::endian::little && at + sizeof word < bytes.size();) {
      std::memcpy(&word, bytes.data() + at, sizeof word);
      at += std::countr_zero((word - ones * '?') & ~word & ones << 7) / 8;
      if ((*this)(bytes[at])) return at;
      ++at;
    }
    while (at < bytes.size() && !(*this)(bytes[at])) ++at;
    return at;
  }

 private:
  std::uint64_t bits_ = 0;
};

constexpr Delimiters ends_name("/>"), ends_attribute_name("/>="), ends_unquoted_value(">");

// Tells most other tags, by their first three letters, from those that matter outside foreign content.
bool may_steer(std::string_view name) {
  constexpr auto bit_of = [](const char* letters) {
    return std::uint64_t{1} << ((((letters[0] | 0x20) + (letters[1] | 0x20)) * 6 + (letters[2] | 0x20)) & 63);
  };
  constexpr std::uint64_t steering = [bit_of] {
    std::uint64_t bits = 0;
    for (const char* known :
         {"svg", "math", "script", "style", "title", "textarea", "xmp", "iframe", "noembed", "noframes", "plaintext"})
      bits |= bit_of(known);
    return bits;
  }();
  return name.size() >= 3 && (steering & bit_of(name.data())) != 0;
}

template <typename Predicate>
std::size_t length_until(std::string_view bytes, Predicate stops, std::size_t from = 0) {
  return std::find_if(bytes.begin() + from, bytes.end(), stops) - bytes.begin();
}

std::size_t length_until(std::string_view bytes, char stop, std::size_t from = 0) {
  return std::min(bytes.find(stop, from), bytes.size());
}

}  // namespace

// Tests on the coming bytes. A test that more input could change fails and marks the answer as `unsure`.
class Scanner::Ahead {
 public:
  Ahead(std::string_view coming, bool last) : bytes(coming), last_(last) {}

  bool has(std::size_t size) {
    unsure = unsure || (bytes.size() < size && !last_);
    return !unsure && bytes.size() >= size;
  }

  bool is(std::string_view word, std::size_t at = 0, bool any_case = false) {
    const std::string_view seen = bytes.substr(std::min(at, bytes.size()), word.size());
    const std::string_view start = word.substr(0, seen.size());
    return (any_case ? equals_any_case(seen, start) : seen == start) && has(at + word.size());
  }

  bool is_tag(std::string_view opener, std::string_view name) {
    const std::size_t size = opener.size() + name.size();
    return is(opener) && is(name, opener.size(), true) && has(size + 1) && ends_name(bytes[size]);
  }

  const std::string_view bytes;
  bool unsure = false;

 private:
  bool last_;
};

// Takes the steps that most pieces need, with no look ahead and no call.
CHARSIFT_FLATTEN std::optional<Piece> Scanner::next(std::string_view& in, bool last) {
  if (in.size() < 3 || !carry_.empty() || server_code_ != ServerCode::none) return next_with_care(in, last);
  const State before = state_;
  Cut found;
  if (before >= State::tag_name) {
    found = cut_tag(in);
  } else if (before == State::data) {
    Ahead ahead(in, last);
    found = cut_text_or_tag_open(ahead);
  }
  const bool begins = fresh_;
  if (found.size == 0) {
    fresh_ = begins || state_ != before;
    return next_with_care(in, last);
  }
  fresh_ = state_ != before;
  const std::string_view bytes(in.data(), found.size);
  in.remove_prefix(found.size);
  return Piece{found.part, bytes, std::exchange(offset_, offset_ + found.size), begins};
}

bool Scanner::can_skip_tag(std::string_view name) const noexcept {
  return state_ == State::data && carry_.empty() && server_code_ == ServerCode::none &&
         (dialect_ == Dialect::xml || (foreign_depth_ == 0 && !may_steer(name)));
}

CHARSIFT_NOINLINE std::optional<Piece> Scanner::next_with_care(std::string_view& in, bool last) {
  std::string_view bytes = in;
  if (!carry_.empty()) {
    std::size_t borrowed = std::min(in.size(), lookahead);
    while (borrowed < std::min(in.size(), lookahead + 3) && is_utf8_trail(in[borrowed])) ++borrowed;
    joined_.assign(carry_).append(in.substr(0, borrowed));
    bytes = joined_;
    last = last && borrowed == in.size();
  }
  if (bytes.empty()) return std::nullopt;

  Cut found;
  bool begins = false;
  while (found.size == 0 && !found.waits) {
    const State before = state_;
    begins = fresh_;
    found = server_code_ == ServerCode::none ? cut(bytes, last) : cut_around_code(bytes, last);
    const bool interrupts = found.waits || (found.part == Part::server_code && state_ != State::value);
    if (!interrupts) fresh_ = state_ != before;
  }
  if (found.waits) {
    carry_ = bytes;
    in = {};
    return std::nullopt;
  }
  const std::size_t from_carry = std::min(found.size, carry_.size());
  carry_.erase(0, from_carry);
  in.remove_prefix(found.size - from_carry);
  return Piece{found.part, bytes.substr(0, found.size), std::exchange(offset_, offset_ + found.size), begins,
               found.part == Part::server_code && state_ == State::value};
}

Scanner::Cut Scanner::cut_around_code(std::string_view bytes, bool last) {
  if (!code_) {
    // The search resumes where it stopped, or it would pass over the same bytes for each piece.
    const std::size_t known = std::min<std::uint64_t>(std::max(code_free_until_, offset_) - offset_, bytes.size());
    const CodeStart start = find_code_start(server_code_, bytes.substr(known), last);
    const std::size_t free = known + start.offset;
    code_free_until_ = offset_ + free;
    if (free > 0) return cut(bytes.substr(0, free), last || start.certain);
    if (!start.certain) return {.waits = true};
    if (state_ == State::before_value) {
      quote_ = 0;
      return enter(State::value);
    }
    code_.emplace(server_code_);
  }
  const std::size_t size = code_->take(bytes);
  if (code_->done()) code_.reset();
  return {size, Part::server_code};
}

Scanner::Cut Scanner::cut(std::string_view bytes, bool last) {
  Ahead ahead(bytes, last);
  switch (state_) {
    case State::data: {
      const Cut found = cut_text_or_tag_open(ahead);
      return found.size > 0 ? found : cut_markup_start(ahead);
    }
    case State::element_text:
      return cut_element_text(ahead);
    case State::plaintext:
      return {bytes.size(), Part::raw_text};
    case State::comment:
      return cut_comment(ahead);
    case State::delimited:
      return cut_delimited(ahead);
    case State::xml_declaration:
      return cut_xml_declaration(bytes);
    default:
      return cut_tag(bytes);
  }
}

Scanner::Cut Scanner::enter(State state, Part part, std::size_t size) {
  state_ = state;
  return {size, part};
}

Scanner::Cut Scanner::enter_delimited(Part part, std::size_t size, std::string_view terminator) {
  content_ = part;
  terminator_ = terminator;
  return enter(State::delimited, part, size);
}

Scanner::Cut Scanner::cut_text_or_tag_open(Ahead& ahead) {
  if (ahead.bytes[0] != '<') return {length_until(ahead.bytes, '<'), Part::text};
  if (ahead.has(2)) {
    const bool closes = ahead.bytes[1] == '/';
    const std::size_t size = closes ? 2 : 1;
    const char first = ahead.has(size + 1) ? ahead.bytes[size] : ' ';
    if (is_alpha(first) || (dialect_ == Dialect::xml && (first == '_' || first == ':' || (first & 0x80) != 0))) {
      end_tag_ = closes;
      self_closing_ = false;
      tag_name_size_ = 0;
      return enter(State::tag_name, Part::tag_open, size);
    }
  }
  return {};
}

Scanner::Cut Scanner::cut_markup_start(Ahead& ahead) {
  const bool html = dialect_ == Dialect::html;
  if (html && ahead.is("<!-->")) return {5, Part::comment};
  if (html && ahead.is("<!--->")) return {6, Part::comment};
  if (ahead.is("<!--")) return enter(State::comment, Part::comment, 4);
  if ((!html || foreign_depth_ > 0) && ahead.is("<![CDATA[")) return enter_delimited(Part::cdata, 9, "]]>");
  if (ahead.is("<?")) return enter_delimited(Part::instruction, 2, html ? ">" : "?>");
  if (html && ahead.is("<!doctype", 0, true)) return enter_delimited(Part::declaration, 2, ">");
  if (html && (ahead.is("<!") || (ahead.is("</") && ahead.has(3)))) return enter_delimited(Part::comment, 2, ">");
  if (ahead.is("<!")) {
    quote_ = 0;
    return enter(State::xml_declaration, Part::declaration, 2);
  }
  return ahead.unsure ? Cut{.waits = true} : Cut{1, Part::text};
}

// Inside an element that only its own end tag ends.
Scanner::Cut Scanner::cut_element_text(Ahead& ahead) {
  const bool script = content_ == Part::script;
  const bool escaped = script_escape_ != ScriptEscape::none;
  if (ahead.is_tag("</", tag_name())) {
    if (script_escape_ != ScriptEscape::twice) return enter(State::data);
    script_escape_ = ScriptEscape::single;
  } else if (script && !escaped && ahead.is("<!--")) {
    script_escape_ = ScriptEscape::single;
    return {2, content_};  // The dashes can also begin "-->".
  } else if (escaped && ahead.is_tag("<", "script")) {
    script_escape_ = ScriptEscape::twice;
  } else if (escaped && ahead.is("-->")) {
    script_escape_ = ScriptEscape::none;
  }
  if (ahead.unsure) return {.waits = true};
  if (!escaped) return {length_until(ahead.bytes, '<', 1), content_};
  return {length_until(ahead.bytes, [](char c) { return c == '<' || c == '-'; }, 1), content_};
}

Scanner::Cut Scanner::cut_comment(Ahead& ahead) {
  if (ahead.is("-->")) return enter(State::data, Part::comment, 3);
  if (dialect_ == Dialect::html && ahead.is("--!>")) return enter(State::data, Part::comment, 4);
  return ahead.unsure ? Cut{.waits = true} : Cut{length_until(ahead.bytes, '-', 1), Part::comment};
}

Scanner::Cut Scanner::cut_delimited(Ahead& ahead) {
  if (ahead.is(terminator_)) return enter(State::data, content_, terminator_.size());
  return ahead.unsure ? Cut{.waits = true} : Cut{length_until(ahead.bytes, terminator_[0], 1), content_};
}

// Ends at '>' or at the '[' of an internal subset, whose own declarations and comments are then scanned as usual.
Scanner::Cut Scanner::cut_xml_declaration(std::string_view bytes) {
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const char c = bytes[i];
    if (quote_ != 0) {
      if (c == quote_) quote_ = 0;
    } else if (c == '"' || c == '\'') {
      quote_ = c;
    } else if (c == '>' || c == '[') {
      return enter(State::data, Part::declaration, i + 1);
    }
  }
  return {bytes.size(), Part::declaration};
}

// https://html.spec.whatwg.org/#tag-name-state and the attribute states after it, which well-formed XML also fits.
// A name or value whose end is in sight goes on to the next state at once, which saves a step.
Scanner::Cut Scanner::cut_tag(std::string_view bytes) {
  const char c = bytes[0];
  const auto run_of = [&](Part part, std::size_t size, State then) {
    return size < bytes.size() ? enter(then, part, size) : Cut{size, part};
  };
  if (state_ == State::tag_name) {
    const std::size_t size = ends_name.find_in(bytes);
    add_to_tag_name(bytes, size);
    return run_of(Part::tag_name, size, State::between_attributes);
  }
  if (state_ == State::between_attributes) {
    if (c == '>') {
      state_ = State::data;
      if (dialect_ == Dialect::html && (foreign_depth_ > 0 || may_steer(tag_name()))) finish_html_tag();
      return {1, Part::tag_close};
    }
    self_closing_ = c == '/';
    if (!ends_name(c)) return enter(State::attribute_name);
    if (bytes.size() == 1 || ends_name(bytes[1])) return {1, Part::tag_filler};
    self_closing_ = false;
    return enter(State::attribute_name, Part::tag_filler, 1);
  }
  if (state_ == State::attribute_name) {
    // A leading '=' belongs to the name.
    return run_of(Part::attribute_name, ends_attribute_name.find_in(bytes, fresh_ ? 1 : 0),
                  State::after_attribute_name);
  }
  if (state_ == State::after_attribute_name) {
    if (c == '=') return enter(State::before_value, Part::tag_filler, 1);
    return is_space(c) ? Cut{1, Part::tag_filler} : enter(State::between_attributes);
  }
  if (state_ == State::before_value) {
    if (is_space(c)) return {1, Part::tag_filler};
    quote_ = c == '"' || c == '\'' ? c : '\0';
    return enter(State::value, Part::tag_filler, quote_ != 0 ? 1 : 0);
  }
  if (quote_ == 0) return run_of(Part::attribute_value, ends_unquoted_value.find_in(bytes), State::between_attributes);
  if (c == quote_) return enter(State::between_attributes, Part::tag_filler, 1);
  return {length_until(bytes, quote_), Part::attribute_value};
}

// Adds the first `size` of `bytes`. A copy of fixed size needs no loop.
void Scanner::add_to_tag_name(std::string_view bytes, std::size_t size) {
  std::array<char, lookahead> letters{};
  if (bytes.size() >= lookahead) {
    std::memcpy(letters.data(), bytes.data(), lookahead);
  } else {
    bytes.copy(letters.data(), lookahead);
  }
  for (char& letter : letters) letter = to_lower(letter);
  std::ranges::copy(letters, tag_name_.begin() + tag_name_size_);
  tag_name_size_ = std::min(tag_name_size_ + size, lookahead);
}

// The little of tree construction that steers the tokenizer.
CHARSIFT_NOINLINE void Scanner::finish_html_tag() {
  const std::string_view name = tag_name();
  const bool foreign_root = name == "svg" || name == "math";
  const bool holds_html = foreign_depth_ > 0 && is_one_of(name, {"foreignobject", "desc", "title", "mtext"});
  if (end_tag_) {
    if (foreign_root && foreign_depth_ > 0) --foreign_depth_;
    if (foreign_root || holds_html) in_integration_point_ = false;
    return;
  }
  if (foreign_root || in_foreign_content()) {
    if (leaves_foreign_content(name)) foreign_depth_ = 0;
    if (self_closing_) return;
    if (foreign_root) ++foreign_depth_;
    in_integration_point_ = holds_html;
    return;
  }

  script_escape_ = ScriptEscape::none;
  state_ = State::element_text;
  if (name == "script") {
    content_ = Part::script;
  } else if (name == "style") {
    content_ = Part::style;
  } else if (name == "title" || name == "textarea") {
    content_ = Part::text;
  } else if (is_one_of(name, {"xmp", "iframe", "noembed", "noframes"})) {
    content_ = Part::raw_text;
  } else {
    state_ = name == "plaintext" ? State::plaintext : State::data;
  }
}

}  // namespace charsift::markup
