#include "jobs/sql/values.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/drain.hpp"
#include "base/families.hpp"
#include "base/simd/scan.hpp"
#include "base/utf8.hpp"
#include "base/whole_text.hpp"
#include "charsift/decoder.hpp"
#include "charsift/encoder.hpp"
#include "document/fix/escapes.hpp"
#include "document/fix/key_guard.hpp"
#include "syntax/json_scanner.hpp"

namespace charsift::sql {
namespace {

constexpr std::size_t piece_size = 1 << 17;
constexpr int deepest_value = 16;

bool has_high_bytes(std::string_view bytes, int fewest) noexcept {
  for (int count = 0; count < fewest; ++count) {
    bytes.remove_prefix(simd::ascii_prefix(bytes));
    if (bytes.empty()) return false;
    bytes.remove_prefix(1);
  }
  return true;
}

/// Bit n is set if the byte n, below 32, is there.
std::uint32_t controls_in(std::string_view bytes) noexcept {
  std::uint32_t controls = 0;
  for (const char c : bytes) controls |= static_cast<std::uint8_t>(c) < 32 ? 1U << c : 0;
  return controls;
}

/// All but NUL, which PHP puts into names; backspace to CR; Ctrl-Z; and escape.
constexpr std::uint32_t controls_not_in_text = ~(1U | 0x3FU << 8 | 1U << 0x1A | 1U << 0x1B);

/// Appends nothing and returns false if `bytes` are malformed.
bool append_decoded(std::string_view bytes, Encoding encoding, std::string& out) {
  const std::size_t size = out.size();
  Decoder decoder(encoding, {OnError::fail, Bom::keep});
  if (run_appending(decoder, bytes, out, true) == Status::input_empty) return true;
  out.resize(size);
  return false;
}

/// The well-formed UTF-8 that latin1 stores `text` as; else empty. It must have more than one pair of bytes beyond
/// ASCII, since right text such as CAFÉ® has that much by chance.
std::string utf8_behind_latin1(std::string_view text) {
  Result stored = encode(text, Encoding::windows_1252);
  return stored.ok() && has_high_bytes(stored.text, 3) && is_valid_utf8(stored.text) ? std::move(stored.text) : "";
}

/// The bytes that delimit something in arrays, records, XML, comments or code.
std::string punctuation_of(std::string_view text) {
  std::string found(text);
  std::erase_if(found,
                [](char c) { return std::string_view("\"'\\,{}()<>]$*/\n\r").find(c) == std::string_view::npos; });
  return found;
}

bool may_be_json(std::string_view value) noexcept {
  if (value.size() <= 2 || (value[0] != '{' && value[0] != '[' && value[0] != '"')) return false;
  // White space may follow the closer, also in its escaped form.
  const char closer = value[0] == '{' ? '}' : value[0] == '[' ? ']' : '"';
  return trim_end(value, " \t\r\n\\nrt").ends_with(closer);
}

void add_story(std::vector<std::string_view>& stories, std::string_view story) {
  if (std::ranges::find(stories, story) == stories.end()) stories.push_back(story);
}

repair::Settings repair_settings(std::optional<Encoding> claim) {
  const bool is_usable = claim && repair::is_legacy_extension_of_ascii(read_as(*claim));
  return {.options = {.legacy = is_usable ? claim : std::nullopt}};
}

}  // namespace

std::size_t first_piece_size(std::string_view text) noexcept {
  if (text.size() <= 2 * piece_size) return text.size();
  // None of these is ever the first or second byte of a character, and no escape goes on behind one.
  const std::size_t last = text.find_first_of(" \n!#$%&()*,./", piece_size);
  return last == std::string_view::npos ? text.size() : last + 1;
}

bool may_have_structure(std::string_view value) noexcept {
  return php::starts_as_serialized(value) || may_be_json(value) || php::starts_as_session(value);
}

ValueConverter::ValueConverter(const Settings& settings)
    : settings_(settings), repairer_(repair_settings(settings.claim)) {}

std::string_view ValueConverter::stored_bytes(std::string_view value, std::string& buffer) const {
  if (!settings_.undoes_latin1 || is_all_ascii(value)) return value;
  Result stored = encode(value, Encoding::windows_1252);
  if (!stored.ok()) return value;
  return buffer = std::move(stored.text);
}

std::optional<Encoding> ValueConverter::choose_encoding(std::string_view value, Decoding decoding) const {
  if (!decoding.encoding || is_wide(*decoding.encoding)) return decoding.encoding;
  // The schema may spell the same name in another encoding, and both must come to the repair as the same text.
  if (settings_.remembers && decoding.is_binding) return decoding.encoding;
  if (!is_valid_utf8(value)) {
    // Where the two are mixed in one value, only the repair can tell them apart.
    const bool has_claim = repair_settings(decoding.encoding).options.legacy && settings_.claim == decoding.encoding;
    return !decoding.is_binding && has_claim && 2 * not_utf8_ < sampled_ ? std::nullopt : decoding.encoding;
  }
  // A few legacy characters may be well-formed UTF-8 by chance, above all where each has two bytes. Many are not.
  const bool is_column_legacy = is_single_byte(*decoding.encoding) ? decoding.is_binding
                                : decoding.is_binding              ? 4 * not_utf8_ >= sampled_ || sampled_ < 8
                                                                   : 4 * not_utf8_ > 3 * sampled_;
  return is_column_legacy && !has_high_bytes(value, 13) ? decoding.encoding : std::nullopt;
}

// The repair would come to the same for nearly all values, but the schema also settles rare words and names.
bool ValueConverter::stores_utf8_as_latin1() const noexcept {
  return utf8_as_latin1_ >= 8 && 8 * utf8_as_latin1_ >= sampled_;
}

// In the words that the repair has for it.
void ValueConverter::add_label_story(Encoding label, ValueOutcome& outcome) {
  auto& [once, twice] = label_stories_[label];
  if (once.empty()) twice = once.append("UTF-8 read as ").append(name(label)) + ", twice";
  const auto same = std::ranges::find(outcome.stories, once);
  if (same == outcome.stories.end()) return outcome.stories.push_back(once);
  outcome.stories.erase(same);
  add_story(outcome.stories, twice);
}

// Random bytes have a control among every ten. A short value may have none, but then its column gives it away.
bool ValueConverter::is_binary(std::string_view text) const noexcept {
  const bool column_is_binary = settings_.may_be_binary
                                    ? 4 * with_controls_ > sampled_
                                    : 2 * with_controls_ > sampled_ && std::popcount(controls_) >= 12;
  return column_is_binary || std::popcount(controls_in(text) & controls_not_in_text) >= 3;
}

void ValueConverter::learn(std::span<const std::string> sample, Decoding decoding) {
  if (decoding.encoding && is_wide(*decoding.encoding)) return;
  std::vector<std::string> texts;
  for (const std::string& value : sample) {
    std::string buffer;
    const std::string& bytes = texts.emplace_back(stored_bytes(value, buffer));
    const bool is_utf8 = is_valid_utf8(bytes);
    const bool minds_nul = settings_.may_be_binary && !is_utf8 && !php::starts_as_serialized(bytes);
    const std::uint32_t controls = controls_in(bytes) & (controls_not_in_text | (minds_nul ? 1U : 0U));
    ++sampled_;
    not_utf8_ += is_utf8 ? 0 : 1;
    with_controls_ += controls != 0 ? 1 : 0;
    controls_ |= controls;
  }
  std::erase_if(texts, [this](const std::string& text) { return is_binary(text); });
  std::vector<std::pair<std::string*, std::string>> undone;
  for (std::string& text : texts) {
    const auto encoding = choose_encoding(text, decoding);
    if (std::string decoded; encoding && append_decoded(text, *encoding, decoded)) text = std::move(decoded);
    // A long value that is UTF-8 under the label latin1 has not been decoded.
    const bool is_undone = decoding.is_binding && !encoding;
    std::string stored = settings_.is_latin1 && !is_undone ? utf8_behind_latin1(text) : "";
    utf8_as_latin1_ += settings_.is_latin1 && (is_undone || !stored.empty()) ? 1 : 0;
    if (!stored.empty()) undone.emplace_back(&text, std::move(stored));
  }
  if (stores_utf8_as_latin1()) {
    for (auto& [text, stored] : undone) *text = std::move(stored);
  }
  repairer_.learn(std::vector<std::string_view>(texts.begin(), texts.end()));
}

// `text` is UTF-8, unless its encoding is unknown.
bool ValueConverter::append_repaired(std::string_view text, std::string& out, ValueOutcome& outcome) {
  const repair::Repairs& repairs = repairer_.repair(text);
  if (repairs.empty()) return false;
  if (is_binary(text)) {
    outcome.is_binary = true;
    return false;
  }
  outcome.has_lost |= !repairs.lost.empty();
  outcome.is_doubtful |= !repairs.doubts.empty();
  std::size_t copied = 0;
  for (const repair::Patch& patch : repairs.patches) {
    const std::string_view before = text.substr(patch.begin, patch.end - patch.begin),
                           after = repairs.replacement(patch);
    if (settings_.keeps_punctuation && punctuation_of(before) != punctuation_of(after)) {
      outcome.is_doubtful = true;
      if (is_valid_utf8(before)) continue;
    }
    out.append(text.substr(copied, patch.begin - copied)).append(after);
    copied = patch.end;
    add_story(outcome.stories, patch.story);
  }
  if (copied > 0) out += text.substr(copied);
  return copied > 0;
}

bool ValueConverter::append_changed_piece(std::string_view bytes, std::optional<Encoding> encoding, std::string& out,
                                          ValueOutcome& outcome) {
  constexpr std::size_t longest_remembered = 1024, most_remembered = 50000;
  if (is_all_ascii(bytes)) return false;
  std::string_view text = bytes;
  decoded_.clear();
  bool is_decoded = encoding && append_decoded(bytes, *encoding, decoded_);
  if (is_decoded) {
    text = decoded_;
    outcome.decoded_from = encoding;
  }
  if (std::string stored = may_undo_latin1_ ? utf8_behind_latin1(text) : ""; !stored.empty()) {
    text = decoded_ = std::move(stored);
    is_decoded = has_undone_latin1_ = true;
  }
  const bool is_utf8 = is_decoded || is_valid_utf8(bytes);
  const std::size_t start = out.size();
  bool is_repaired = false;
  if ((is_decoded || !is_utf8) && is_binary(bytes)) {
    outcome.is_binary = true;
  } else if (!settings_.remembers || text.size() > longest_remembered) {
    is_repaired = append_repaired(text, out, outcome);
  } else {
    auto found = remembered_.find(std::string(text));
    if (found == remembered_.end()) {
      if (remembered_.size() == most_remembered) remembered_.clear();
      found = remembered_.try_emplace(std::string(text)).first;
      outcome.stories.swap(found->second.stories);
      append_repaired(text, found->second.text, outcome);
      outcome.stories.swap(found->second.stories);
    }
    for (const std::string_view story : found->second.stories) add_story(outcome.stories, story);
    is_repaired = !found->second.stories.empty();
    out += found->second.text;
  }
  if (!is_utf8 && !(is_repaired && is_valid_utf8(std::string_view(out).substr(start)))) {
    // The repair took it for binary data. As windows-1252 every byte is kept, and can be had back.
    out.resize(start);
    outcome.is_binary = true;
    outcome.decoded_from = Encoding::windows_1252;
    return append_decoded(bytes, Encoding::windows_1252, out);
  }
  if (!is_repaired && is_decoded) out += text;
  return is_repaired || is_decoded;
}

bool ValueConverter::append_serialized(std::string_view value, std::optional<Encoding> encoding, php::Layout layout,
                                       int depth, std::string& out, ValueOutcome& outcome) {
  const auto lengths = php::find_lengths(value, layout);
  if (!lengths) return false;
  std::size_t copied = 0;
  php::SerializedReader reader(value, *lengths, layout);
  fixing::KeyGuard keys;
  while (const auto string = reader.next()) {
    const std::string_view content = value.substr(string->begin, string->end - string->begin);
    if (lengths == php::Lengths::bytes && is_all_ascii(content) && !may_be_json(content)) continue;
    out += value.substr(copied, string->begin - copied);
    const std::size_t start = out.size();
    append_value(content, encoding, string->layout, depth + 1, out, outcome);
    if (string->key_of != 0 &&
        keys.add(string->key_of, string->depth, {}, content, std::string_view(out).substr(start)))
      outcome.has_equal_keys = true;
    const std::string length = std::to_string(out.size() - start);
    const std::string_view stated = value.substr(string->digits_begin, string->digits_end - string->digits_begin);
    if (length != stated) {
      out.replace(start - (string->begin - string->digits_begin), stated.size(), length);
      outcome.is_recounted = true;
    }
    copied = string->end;
  }
  out += value.substr(copied);
  return true;
}

bool ValueConverter::append_json(std::string_view value, std::optional<Encoding> encoding, int depth, std::string& out,
                                 ValueOutcome& outcome) {
  if (!may_be_json(value)) return false;
  // The second byte of a legacy character may look like a backslash, so decoding comes first.
  std::string decoded;
  const bool is_decoded = encoding && !is_all_ascii(value);
  if (is_decoded ? !append_decoded(value, *encoding, decoded) : !is_valid_utf8(value)) return false;
  if (is_decoded) value = decoded;
  json::Scanner trial, scanner;
  for (std::size_t at = 0; const auto token = trial.next(value, at, true);) {
    if (token->kind == json::Token::Kind::malformed) return false;
  }
  if (!trial.is_complete()) return false;
  if (is_decoded) outcome.decoded_from = encoding;
  std::size_t copied = 0;
  std::string text, repaired;
  std::vector<fixing::Escape> escapes;
  fixing::KeyGuard keys;
  std::vector<std::size_t> objects;  // By depth, where the first key of the open one is.
  for (std::size_t at = 0; const auto token = scanner.next(value, at, true);) {
    const bool is_key = token->kind == json::Token::Kind::key;
    if (is_key && token->is_first) objects.resize(token->depth + 1), objects.back() = token->begin;
    if (!token->has_unicode) continue;
    const std::string_view raw = value.substr(token->begin, token->end - token->begin);
    text.clear(), repaired.clear(), escapes.clear();
    fixing::unescape(raw, {}, false, text, &escapes);
    if (std::ranges::any_of(escapes, &fixing::Escape::is_opaque)) continue;
    append_value(text, std::nullopt, php::Layout::value, depth + 1, repaired, outcome);
    if (is_key && keys.add(objects[token->depth], token->depth, {}, text, repaired)) outcome.has_equal_keys = true;
    const auto written = repaired != text ? fixing::write_like(repaired, raw, {}) : std::nullopt;
    if (!written) continue;
    out.append(value.substr(copied, token->begin - copied)).append(*written);
    copied = token->end;
  }
  out += value.substr(copied);
  return true;
}

void ValueConverter::append_value(std::string_view value, std::optional<Encoding> encoding, php::Layout layout,
                                  int depth, std::string& out, ValueOutcome& outcome) {
  if (depth < deepest_value && (append_serialized(value, encoding, layout, depth, out, outcome) ||
                                append_json(value, encoding, depth, out, outcome))) {
    return;
  }
  const std::size_t start = out.size();
  for (std::string_view rest = value; !rest.empty();) {
    const std::string_view piece = rest.substr(0, first_piece_size(rest));
    if (!append_changed_piece(piece, encoding, out, outcome)) out += piece;
    rest.remove_prefix(piece.size());
  }
  outcome.has_stale_lengths |= out.size() - start != value.size() && php::find_non_ascii_string(value);
}

std::string_view ValueConverter::convert(std::string_view value, Decoding decoding, std::string& buffer,
                                         ValueOutcome& outcome) {
  std::string stored;
  std::string_view bytes = stored_bytes(value, stored);
  auto encoding = choose_encoding(bytes, decoding);
  if (encoding && is_wide(*encoding)) {
    Result decoded = decode(bytes, *encoding, {.bom = Bom::keep});
    outcome.has_lost = decoded.faults.count > 0;
    outcome.decoded_from = std::exchange(encoding, std::nullopt);
    bytes = stored = std::move(decoded.text);
  }
  buffer.clear();
  const bool is_mislabelled = decoding.is_binding && !encoding && !outcome.decoded_from && !is_all_ascii(bytes);
  may_undo_latin1_ = stores_utf8_as_latin1() && !is_mislabelled;
  has_undone_latin1_ = false;
  bool is_copied = true;
  if (may_have_structure(bytes) || bytes.size() > piece_size) {
    // Room that is never used takes no memory, while a string that grows holds its text twice.
    buffer.reserve(3 * bytes.size());
    append_value(bytes, encoding, php::Layout::value, 0, buffer, outcome);
  } else if (append_changed_piece(bytes, encoding, buffer, outcome)) {
    outcome.has_stale_lengths = buffer.size() != bytes.size() && php::find_non_ascii_string(bytes);
  } else if (is_copied = bytes.data() != value.data(); is_copied) {
    buffer = bytes;
  }
  if (is_mislabelled || has_undone_latin1_) {
    add_label_story(is_mislabelled ? *decoding.encoding : Encoding::windows_1252, outcome);
  }
  return !is_copied || buffer == value ? value : buffer;
}

}  // namespace charsift::sql
