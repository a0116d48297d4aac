#include "text/restore/lexicon.hpp"

#include <cmath>
#include <stdexcept>

#include "text/restore/spelling.hpp"

namespace charsift::restore {
namespace {

void require(bool holds) {
  if (!holds) throw std::invalid_argument("the lexicon is damaged, or belongs to another version of charsift");
}

char16_t unit_at(std::string_view bytes, std::size_t index) noexcept {
  return static_cast<char16_t>(byte_at(bytes, 2 * index) | byte_at(bytes, 2 * index + 1) << 8U);
}

std::u16string units_of(std::string_view bytes) {
  std::u16string units;
  for (std::size_t i = 0; i < bytes.size() / 2; ++i) units += unit_at(bytes, i);
  return units;
}

}  // namespace

Lexicon::Lexicon(std::string_view bytes) {
  require(take_prefix(bytes, "charsift words 1"));
  const auto take_part = [&bytes] {
    require(bytes.size() >= 4 && number(bytes, 0, 4) <= bytes.size() - 4);
    const std::string_view part = bytes.substr(4, static_cast<std::size_t>(number(bytes, 0, 4)));
    bytes.remove_prefix(4 + part.size());
    return part;
  };
  tokens_ = units_of(take_part());
  require(tokens_.starts_with(u"\naA0*") && tokens_.size() < 128 && tokens_.back() == mark);
  ascii_tokens_.fill(other_ascii_token);
  for (char32_t c = 0; c < 128; ++c) {
    const char32_t like = is_ascii_digit(c) ? U'0' : c == '[' ? U'(' : c == ']' ? U')' : c;
    const std::size_t at = tokens_.find(static_cast<char16_t>(is_capital(c) ? U'A' : is_letter(c) ? U'a' : like));
    if (at != std::u16string::npos) ascii_tokens_[c] = static_cast<Token>(at);
  }
  const std::string_view pooled_costs = take_part();
  for (std::string_view* part : {&name_owners_, &fill_starts_, &fills_, &bucket_starts_, &words_}) *part = take_part();
  require(bucket_starts_.size() >= 6);

  while (!bytes.empty()) {
    Language& language = languages_.emplace_back();
    language.tag = take_part();
    const std::string_view costs = take_part();
    require(costs.size() == 2);
    language.share = std::exp(-static_cast<Cost>(byte_at(costs, 0)) / 8);
    language.rarest = static_cast<Cost>(byte_at(costs, 1)) / 8;
    language.letters = units_of(take_part());
    language.grams = {take_part(), 2};
    const std::string_view own_costs = take_part(), table = own_costs.empty() ? pooled_costs : own_costs;
    require(table.size() == 4 * tokens_.size() * tokens_.size());
    language.token_costs = {table, tokens_.size()};
    language.weights = {take_part(), 1};
  }
  list_count_ = languages_.size() + name_owners_.size();
  require(languages_.size() >= 2 && list_count_ <= most_languages);
  for (const char owner : name_owners_) require(static_cast<std::uint8_t>(owner) < languages_.size());
}

Token Lexicon::token_of(char32_t c) const noexcept {
  if (is_ascii(c)) return ascii_tokens_[c];
  if (is_letter(c)) return is_capital(c) ? capital_token : small_token;
  return static_cast<Token>(std::find(tokens_.begin(), tokens_.end() - 1, c) - tokens_.begin());
}

bool Lexicon::complete(std::u32string_view pattern, std::uint32_t fill, std::u16string& word) const {
  if (fill + 1 >= fill_starts_.size() / 3) return false;
  std::size_t at = start(fill_starts_, fill);
  const std::size_t end = std::min(start(fill_starts_, fill + 1), fills_.size() / 2);
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (is_ascii(pattern[i])) {
      word += static_cast<char16_t>(pattern[i]);
    } else if (i == 0 || is_ascii(pattern[i - 1])) {
      if (at >= end) return false;
      // A space ends each run.
      for (; at < end && unit_at(fills_, at) != ' '; ++at) {
        if (!is_losable(unit_at(fills_, at))) return false;
        word += unit_at(fills_, at);
      }
      ++at;
    }
  }
  return at == end;
}

}  // namespace charsift::restore
