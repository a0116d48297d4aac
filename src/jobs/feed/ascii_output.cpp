#include "jobs/feed/ascii_output.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "text/escape/reference.hpp"

namespace charsift::feed {
namespace {

// How an ASCII character is spelt in text or a value; empty if it can stand for itself.
std::string_view escaped(char c, const article::Run& run) {
  const bool in_value = run.part == markup::Part::attribute_value;
  switch (c) {
    case '&':
      return "&amp;";
    case '<':
      return "&lt;";
    case '>':
      return "&gt;";
    case '\r':
      return "&#13;";
    // An entity's value may hold tags, in either kind of quotes.
    case '"':
      return in_value && run.quote != '\'' ? "&quot;" : "";
    case '\'':
      return in_value && run.quote != '"' ? "&apos;" : "";
    case '%':
      return run.in_doctype ? "&#37;" : "";
    case '\t':
      return in_value ? "&#9;" : "";
    case '\n':
      return in_value ? "&#10;" : "";
    default:
      return {};
  }
}

}  // namespace

void AsciiOutput::start(const char* block) noexcept {
  given_ = std::min<std::size_t>(text_.size(), 2);
  text_.erase(0, text_.size() - given_);
  copied_ = block;
}

std::string_view AsciiOutput::finish(const char* block_end) {
  copy_until(block_end);
  return std::string_view(text_).substr(given_);
}

void AsciiOutput::drop(std::string_view source) {
  copy_until(source.data());
  copied_ = source.data() + source.size();
}

void AsciiOutput::write(char32_t character, const article::Run& run) {
  if (!is_ascii(character) || (in_section() && character == '\r')) return write_reference(character);
  const auto c = static_cast<char>(character);
  if (in_section()) {
    resume_section();
    if (c == '>' && ends_in_brackets()) text_ += "]]><![CDATA[";
    text_ += c;
  } else if (const std::string_view reference = escaped(c, run); !reference.empty()) {
    text_ += reference;
  } else {
    text_ += c;
  }
}

void AsciiOutput::open_section(std::string_view opener) {
  drop(opener);
  section_ = Section::unopened;
}

void AsciiOutput::close_section(std::string_view closer) {
  drop(closer);
  if (section_ == Section::unopened) resume_section();
  if (section_ == Section::open) text_ += closer;
  section_ = Section::none;
}

void AsciiOutput::guard_closer(std::string_view sign, const article::Run& run) {
  copy_until(sign.data());
  if (!ends_in_brackets()) return;
  drop(sign);
  write('>', run);
}

void AsciiOutput::copy_until(const char* end) {
  if (end == copied_) return;
  resume_section();
  text_.append(copied_, static_cast<std::size_t>(end - copied_));
  copied_ = end;
}

void AsciiOutput::resume_section() {
  if (section_ != Section::unopened && section_ != Section::interrupted) return;
  text_ += "<![CDATA[";
  section_ = Section::open;
}

void AsciiOutput::write_reference(char32_t character) {
  if (section_ == Section::open) text_ += "]]>";
  if (in_section()) section_ = Section::interrupted;
  char spelt[escaping::max_numeric_size];
  text_.append(spelt, escaping::write_numeric(character, false, spelt));
}

}  // namespace charsift::feed
