#include "jobs/feed/characters.hpp"

#include <array>
#include <cstring>
#include <vector>

#include "base/utf8.hpp"
#include "charsift/normalize.hpp"
#include "charsift/percent.hpp"
#include "text/unicode/properties.hpp"

namespace charsift::feed {
namespace {

using escaping::is_xml_character;
using mapping::Fate;

constexpr auto needs_a_look = [] {
  std::array<bool, 256> table{};
  for (char32_t byte = 0; byte < table.size(); ++byte) {
    table[byte] = !is_ascii(byte) || !is_xml_character(byte) || byte == '&' || byte == '>';
  }
  return table;
}();

std::size_t plain_size(std::string_view text) {
  // Eight bytes at a time: the top bit of a byte is set if it is beyond ASCII, below the space, `&` or `>`.
  constexpr std::uint64_t ones = 0x0101010101010101;
  std::size_t size = 0;
  for (std::uint64_t word = 0; size + sizeof word <= text.size(); size += sizeof word) {
    std::memcpy(&word, text.data() + size, sizeof word);
    const std::uint64_t signs =
        word | (word - ' ' * ones) | ((word ^ '&' * ones) - ones) | ((word ^ '>' * ones) - ones);
    if ((signs & 0x80 * ones) != 0) break;
  }
  while (size < text.size() && !needs_a_look[byte_at(text, size)]) ++size;
  return size;
}

bool is_predefined(std::string_view reference) {
  return reference == "&amp;" || reference == "&lt;" || reference == "&gt;" || reference == "&quot;" ||
         reference == "&apos;";
}

}  // namespace

void Characters::rewrite(const article::Run& run) {
  run_ = &run;
  for (std::string_view rest = run.text;;) {
    const std::size_t plain = plain_size(rest);
    if (plain == rest.size()) return;
    // A combining mark may change the letter before it.
    const std::string_view base = plain == 0 ? rest.substr(0, 0) : rest.substr(plain - 1, 1);
    rest.remove_prefix(plain);

    const Unit unit = read_unit(rest);
    std::size_t size = unit.source.size();
    look_for_mojibake(unit);
    const std::string_view url = is_ascii(unit.first) ? std::string_view() : inner_.url_from(unit.source);
    if (const std::size_t in_url = url.empty() ? 0 : rewrite_url(url); in_url > 0) {
      size = in_url;
    } else if (!unit.is_character) {
      pass_entity(unit.source);
    } else if (const mapping::Rule& rule = mapper_.rule(unit.first);
               rule.starts_segment && rule.is_nfc && unit.second == 0 && !continues_segment(rest.substr(size))) {
      rewrite_alone(unit);
    } else {
      size = rewrite_segment(rest, rule.starts_segment ? base.substr(base.size()) : base);
    }
    rest.remove_prefix(size);
  }
}

void Characters::check(std::string_view text, std::string_view where) {
  for (text.remove_prefix(plain_size(text)); !text.empty(); text.remove_prefix(plain_size(text))) {
    const char* place = text.data();
    const char32_t character = take_code_point(text);
    if (!is_xml_character(character)) {
      report(rule::illegal, character, place);
    } else if (!is_ascii(character)) {
      report(rule::no_reference, character, place, where);
    }
  }
}

Characters::Unit Characters::read_unit(std::string_view rest) const {
  if (const auto inner = rest[0] == '&' ? article::Walker::inner_reference(rest, *run_) : escaping::Reference();
      inner.resolved)
    return {rest.substr(0, inner.size), inner.first, inner.second, true, true};
  if (rest[0] != '&' || !run_->has_references()) {
    std::string_view after = rest;
    const char32_t character = take_code_point(after);
    return {rest.substr(0, rest.size() - after.size()), character};
  }
  const escaping::Reference reference = walker_.reference(rest, run_->part);
  const std::string_view source = rest.substr(0, reference.size);
  if (!reference.resolved) return {.source = source, .is_character = false};
  if (reference.spelling == escaping::Spelling::named) {
    return {source, reference.first, reference.second, true, is_predefined(source)};
  }
  if (!is_scalar_value(reference.number)) return {.source = source, .is_character = false};
  const bool one_number = source.find(';') == source.size() - 1;
  // HTML reads 0 as U+FFFD, which would hide it.
  const char32_t character = reference.number == 0 ? 0 : reference.first;
  return {source, character, 0, true, character == reference.number && one_number && source[2] != 'X'};
}

bool Characters::continues_segment(std::string_view rest) {
  if (rest.empty() || !needs_a_look[byte_at(rest, 0)]) return false;
  const Unit next = read_unit(rest);
  return next.is_character && !mapper_.rule(next.first).starts_segment;
}

// Once `â€™` has been mapped to `âEUR(TM)`, nothing can repair it.
void Characters::look_for_mojibake(const Unit& unit) {
  const std::string_view shape = watch_.add(unit.first, unit.source);
  if (shape.empty() || writing_.mojibake || !article::judge_garble(run_->text, shape)) return;
  writing_.mojibake = locator_.at(shape.data());
}

void Characters::pass_entity(std::string_view source) {
  const escaping::Reference reference = walker_.reference(source, run_->part);
  if (reference.resolved) return report(rule::illegal, reference.number, source.data());
  if (reference.spelling != escaping::Spelling::named) {
    return report(rule::not_well_formed, 0, source.data(),
                  "& starts no reference that ends in a semicolon; write &amp; for the character itself");
  }
  check(source, "in a name");
  if (reference.error == escaping::ReferenceError::none) return;
  if (walker_.entities().more_elsewhere) return note(writing_.unverified, '&', source.data());
  report(rule::unknown_entity, 0, source.data(), source);
}

// Mapping or normalizing would make it another address. Returns how much of `url` is one.
std::size_t Characters::rewrite_url(std::string_view url) {
  std::vector<Unit> units;
  bool is_held = true;
  std::size_t size = 0;
  while (size < url.size()) {
    const Unit unit = read_unit(url.substr(size));
    const bool may_be_prose = !is_ascii(unit.first) && !inner_.url_stands_alone();
    if (!unit.is_character || !is_xml_character(unit.first) || unit.second != 0 ||
        (may_be_prose && unicode::properties(unit.first).script == "Common")) {
      if (may_be_prose) inner_.end_url(unit.source.data());
      break;
    }
    size += unit.source.size();
    is_held = is_held && mapper_.rule(unit.first).fate == Fate::kept;
    if (!is_ascii(unit.first) || unit.source.size() > 1) units.push_back(unit);
  }
  for (const Unit& unit : units) {
    if (is_held || is_ascii(unit.first)) {
      rewrite_alone(unit);
      continue;
    }
    std::string character;
    append_utf8(character, unit.first);
    output_.drop(unit.source);
    for (const char c : percent_encode(character)) output_.write(c, *run_);
  }
  return size;
}

void Characters::rewrite_alone(const Unit& unit) {
  if (unit.source == ">") {
    if (run_->part != markup::Part::attribute_value) output_.guard_closer(unit.source, *run_);
    return;
  }
  if (unit.is_xml && mapper_.rule(unit.first).fate == Fate::kept) return;
  output_.drop(unit.source);
  write(unit.first, unit.source.data());
}

// `base` is the plain character in front of `rest`, or is empty there. Returns how much of `rest` the segment takes.
std::size_t Characters::rewrite_segment(std::string_view rest, std::string_view base) {
  std::string text(base);
  std::size_t size = 0;
  do {
    const Unit unit = read_unit(rest.substr(size));
    append_utf8(text, unit.first);
    if (unit.second != 0) append_utf8(text, unit.second);
    size += unit.source.size();
  } while (continues_segment(rest.substr(size)));

  const std::string normal = normalize(text, Form::nfc);
  std::string_view characters = normal;
  // A base that is unchanged keeps its spelling, which matters for white space.
  const char* begin = take_prefix(characters, base) ? rest.data() : base.data();
  output_.drop({begin, rest.data() + size});
  while (!characters.empty()) write(take_code_point(characters), begin);
  return size;
}

void Characters::write(char32_t character, const char* place) {
  const mapping::Rule& rule = mapper_.rule(character);
  if (rule.fate == Fate::replaced) {
    note(writing_.mapped, character, place);
    for (const char32_t replacing : rule.replacement) {
      const std::string_view escape = inner_.html_escape(replacing);
      if (escape.empty()) output_.write(replacing, *run_);
      for (const char c : escape) output_.write(c, *run_);
    }
    return;
  }
  if (rule.fate == Fate::illegal) return report(rule::illegal, character, place);
  if (rule.fate == Fate::unmapped) {
    if (unmapped_ == Unmapped::fail)
      return report(rule::unmapped, character, place, name(mapper_.repertoire().encoding()));
    note(writing_.escaped, character, place);
  }
  output_.write(character, *run_);
}

void Characters::note(Occurrences& occurrences, char32_t character, const char* place) {
  if (occurrences.count++ == 0) occurrences = {1, character, locator_.at(place)};
}

void Characters::report(std::string_view broken_rule, char32_t character, const char* place, std::string_view detail) {
  writing_.problems.add(broken_rule, character, detail, locator_.at(place));
}

}  // namespace charsift::feed
