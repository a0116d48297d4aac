#include "text/repair/text_repairer.hpp"

#include <algorithm>
#include <utility>

#include "base/simd/scan.hpp"
#include "text/repair/sequence.hpp"
#include "text/repair/syntax.hpp"

namespace charsift::repair {
namespace {

constexpr std::size_t longest_lead = 512;
/// A survey reads this many passages before the one that called for it, and this many from there on.
constexpr std::size_t surveyed_before = 16, surveyed_after = 24;
constexpr std::size_t longest_surveyed = 400;

bool is_line_end(char byte) noexcept { return byte == '\n' || byte == '\r'; }

bool is_delimiter(char byte) noexcept {
  return byte == '"' || byte == '\'' || byte == ',' || byte == ';' || byte == '|' || byte == '\t';
}

/// A comma counts only where prose would not have it.
bool ends_field(std::string_view bytes, std::size_t at) noexcept {
  return bytes[at] == '\t' || bytes[at] == ';' ||
         (bytes[at] == ',' && at + 1 < bytes.size() && (bytes[at + 1] == '"' || bytes[at + 1] == '\''));
}

/// Whether two fields or more go beyond ASCII.
bool has_several_fields(std::string_view line) noexcept {
  std::size_t at = simd::ascii_prefix(line);
  while (at < line.size() && !ends_field(line, at)) ++at;
  return at + simd::ascii_prefix(line.substr(at)) < line.size();
}

/// The first characters of a well-formed passage from where they matter, in whole words if it can.
std::string_view surveyed_part(std::string_view passage) noexcept {
  const std::size_t plain = simd::ascii_prefix(passage);
  passage.remove_prefix(plain - std::min(plain, longest_surveyed / 4));
  if (passage.size() <= longest_surveyed) return passage;
  const std::size_t space = passage.rfind(' ', longest_surveyed);
  return passage.substr(
      0, space != passage.npos && space > longest_surveyed / 2 ? space : start_of_character(passage, longest_surveyed));
}

/// Drops what was found from `offset` on.
void forget_from(std::size_t offset, Repairs& repairs) {
  while (!repairs.patches.empty() && repairs.patches.back().begin >= offset) repairs.patches.pop_back();
  while (!repairs.lost.empty() && repairs.lost.back().range.begin >= offset) repairs.lost.pop_back();
  while (!repairs.doubts.empty() && repairs.doubts.back().range.begin >= offset) repairs.doubts.pop_back();
  repairs.text.resize(repairs.patches.empty() ? 0 : repairs.patches.back().text_end);
}

}  // namespace

std::size_t TextRepairer::repair(const Text& text, Repairs& out) {
  text_ = text;
  valid_end_ = text.begin + text.valid_size;
  surveyed_end_ = fields_end_ = 0;
  for (Recent& recent : recent_) recent.begin = text.bytes.npos;
  if (!std::exchange(has_started_, true)) has_plain_start_ = text.bytes.empty() || is_ascii(byte_at(text.bytes, 0));
  bool has_doubted_strays = false;
  for (std::size_t done = text.begin, paid = text.begin;;) {
    const std::size_t trouble = done < text.limit ? next_trouble(done) : text.limit;
    const Bounds bounds = bounds_of(done, trouble);
    const bool is_finished = trouble >= text.limit;
    const std::size_t reached = is_finished && text.limit == text.bytes.size() ? text.limit : bounds.begin;
    if (reached > paid) passages_.earn_time(reached - std::exchange(paid, reached));
    if (is_finished) {
      if (reached > 0 && !text.is_value) byte_before_ = text.bytes[reached - 1];
      return reached;
    }

    const PassageRepairer::Request request = request_for(bounds);
    const std::size_t patch_count = out.patches.size(), doubt_count = out.doubts.size();
    const PassageRepairer::Response response = passages_.repair(request, out);
    if (response.size == 0) {
      done = survey_around(bounds, response.has_suspect, out);
      continue;
    }
    // The fields of a record may have each their own past.
    if ((out.doubts.size() > doubt_count || response.is_partial) && bounds.begin >= fields_end_ && !text.is_value &&
        has_several_fields(request.bytes)) {
      forget_from(done = bounds.begin, out);
      fields_end_ = bounds.begin + response.size;
      continue;
    }
    done = bounds.begin + response.size;
    is_inside_bare_line_ = request.may_gain_syntax && bounds.is_cut;
    if (!request.is_well_formed && out.patches.size() > patch_count && !std::exchange(has_doubted_strays, true)) {
      passages_.strays().add_doubt({out.patches[patch_count].begin, out.patches[patch_count].end}, passages_.stories(),
                                   out);
    }
    if (!request.is_well_formed && !request.is_cut && has_doubted_strays && done >= fields_end_)
      done = decode_lines_from(done, response.size, out);
    if (response.is_novel && request.is_well_formed && !request.is_last) {
      if (recent_.size() == surveyed_before) recent_.erase(recent_.begin());
      recent_.push_back({std::string(surveyed_part(request.bytes)), bounds.begin});
      ++since_survey_;
      ++since_glance_;
    }
  }
}

/// Goes on behind a legacy passage of `size` bytes, and returns where it stops. What lies behind a line that needs a
/// closer look is decoded in vain, so it takes no more at once than has come since the last such line.
std::size_t TextRepairer::decode_lines_from(std::size_t from, std::size_t size, Repairs& out) {
  constexpr std::size_t fewest = 512, most = 16384;
  for (legacy_streak_ += size; from < text_.limit && legacy_streak_ >= fewest; from += size) {
    const std::string_view ahead = text_.bytes.substr(from, std::min({legacy_streak_, most, text_.limit - from}));
    size = passages_.decode_lines(ahead, from, out);
    const bool has_stopped = size == 0 || ahead.find('\n', size) != ahead.npos;
    legacy_streak_ = has_stopped ? size : std::min(legacy_streak_ + size, most);
    if (has_stopped) return from + size;
  }
  return from;
}

/// The offset of the next thing that needs a closer look, or the limit if none comes before it.
std::size_t TextRepairer::next_trouble(std::size_t from) {
  const std::string_view bytes = text_.bytes, rest = bytes.substr(from, text_.limit - from);
  if (passages_.options().references) {
    return from +
           (std::ranges::find_if(rest, [](char byte) { return byte == '&' || (byte & 0x80) != 0; }) - rest.begin());
  }
  if (passages_.wants_every_passage() || (text_.has_strays && passages_.strays().expects_accidents())) {
    return from + simd::ascii_prefix(rest);
  }
  if (valid_end_ <= from || is_utf8_trail(bytes[from])) valid_end_ = from + simd::valid_utf8_size(bytes.substr(from));
  // A word that starts before the limit is seen whole.
  const std::size_t end = std::min(valid_end_, start_of_character(bytes, std::min(text_.limit + 256, bytes.size())));
  return std::min(from + passages_.find_trouble(bytes.substr(from, std::max(end, from) - from), 0), text_.limit);
}

/// All between `done` and `trouble` is well-formed.
TextRepairer::Bounds TextRepairer::bounds_of(std::size_t done, std::size_t trouble) const noexcept {
  const std::string_view bytes = text_.bytes;
  const std::size_t floor = std::max(done, trouble - std::min(trouble, longest_lead));
  std::size_t begin = std::max(trouble, done);
  const bool is_by_field = trouble < fields_end_;
  while (begin > floor && !is_line_end(bytes[begin - 1]) && !(is_by_field && ends_field(bytes, begin - 1)) &&
         !(bytes[begin - 1] == '(' && bytes.substr(0, begin).ends_with(row_separator)))
    --begin;
  if (begin == floor && floor > done) {
    const std::size_t space = bytes.substr(0, trouble).find(' ', begin);
    begin = space != bytes.npos ? space : start_of_character(bytes, begin);
  }
  if (trouble >= text_.limit) return {begin, begin, false};

  const std::size_t farthest = std::min(begin + longest_passage, bytes.size());
  std::string_view rest = bytes.substr(trouble, farthest - trouble);
  rest = rest.substr(0, rest.find('\n'));
  rest = rest.substr(0, rest.find('\r'));
  for (std::size_t at = trouble; is_by_field && at < trouble + rest.size(); ++at) {
    if (ends_field(bytes, at)) return {begin, at + 1, false};
  }
  // The rows of a dump have each their own past.
  if (const std::size_t row_end = rest.find(row_separator); row_end != rest.npos)
    return {begin, trouble + row_end + row_separator.size(), false};
  const std::size_t end = trouble + rest.size();
  if (end < farthest) return {begin, end + 1, false};
  return {begin, start_of_character(bytes, end), end < bytes.size()};
}

PassageRepairer::Request TextRepairer::request_for(const Bounds& bounds) {
  const std::string_view bytes = text_.bytes.substr(bounds.begin, bounds.end - bounds.begin);
  const char before = bounds.begin > 0 ? text_.bytes[bounds.begin - 1] : byte_before_;
  const bool is_last = text_.is_last && bounds.end == text_.bytes.size();
  const bool is_utf8 = !text_.has_strays || (is_valid_utf8(bytes) && !passages_.strays().is_utf8_by_accident(bytes));

  // Text that was read as UTF-16 hides its own delimiters. They may come back only on a line that has no others, and
  // that is no cell under a plain title: it starts the input, or holds line ends of its own.
  bool may_gain_syntax = text_.is_value;
  if (!may_gain_syntax && is_utf8 && byte_at(bytes, 0) >= 0xE0 && bytes.substr(0, 3) != "\uFEFF" &&
      (is_line_end(before) || is_inside_bare_line_) && std::ranges::none_of(bytes, is_delimiter)) {
    may_gain_syntax = !has_plain_start_ || is_inside_bare_line_ || hides_line_end(bytes);
  }
  const bool is_past_survey = bounds.begin >= surveyed_end_ && (!is_last || !recent_.empty());
  const std::size_t least_interval = text_.is_value ? std::clamp<std::size_t>(survey_interval_, 1, surveyed_before) : 0;
  return {.bytes = bytes,
          .offset = bounds.begin,
          .is_well_formed = is_utf8,
          .is_cut = bounds.is_cut,
          .starts_field = starts_field(static_cast<std::uint8_t>(before)),
          .may_gain_syntax = may_gain_syntax,
          .is_last = is_last,
          .may_survey = is_past_survey && since_survey_ >= least_interval,
          .may_survey_if_weak = is_past_survey && since_survey_ >= std::max(survey_interval_, least_interval),
          .may_glance = is_past_survey && since_glance_ >= glance_interval_ && !text_.is_value};
}

/// Returns where to go on.
std::size_t TextRepairer::survey_around(const Bounds& bounds, bool has_suspect, Repairs& out) {
  std::vector<std::string_view> sample;
  sample.reserve(recent_.size() + surveyed_after);
  for (const Recent& recent : recent_) sample.push_back(recent.bytes);
  std::size_t end = bounds.begin;
  for (std::size_t count = 0; count < surveyed_after && end < text_.limit; ++count) {
    const std::size_t trouble = end + simd::ascii_prefix(text_.bytes.substr(end, text_.limit - end));
    if (trouble == text_.limit) break;
    const Bounds next = bounds_of(end, trouble);
    const std::string_view passage = text_.bytes.substr(next.begin, next.end - next.begin);
    if (is_valid_utf8(passage)) sample.push_back(surveyed_part(passage));
    end = next.end;
  }
  const bool has_established = passages_.survey(sample, has_suspect);
  since_glance_ = 0;
  glance_interval_ = std::min<std::size_t>(2 * glance_interval_ + surveyed_before, 1024);
  // A glance that finds nothing must not keep a suspect among these passages from its survey.
  if (!has_suspect && !has_established) return bounds.begin;
  surveyed_end_ = std::max(end, bounds.end);
  since_survey_ = 0;
  if (!has_established) {
    survey_interval_ = std::min<std::size_t>(2 * survey_interval_ + 1, 256);
    return bounds.begin;
  }
  survey_interval_ = 0;
  std::size_t start = bounds.begin;
  for (const Recent& recent : recent_) start = std::min(start, recent.begin);
  recent_.clear();
  forget_from(start, out);
  valid_end_ = text_.has_strays ? start : valid_end_;
  return start;
}

void TextRepairer::learn(std::span<const std::string_view> values) {
  constexpr std::size_t most = 2 * (surveyed_before + surveyed_after);
  std::vector<std::string_view> sample;
  std::string strays;
  for (const std::string_view value : values) {
    const std::size_t plain = simd::ascii_prefix(value);
    if (plain == value.size()) continue;
    const std::string_view part =
        value.substr(0, start_of_character(value, std::min(plain + longest_passage, value.size())));
    if (!is_valid_utf8(part)) {
      if (strays.size() < 16 * longest_passage)
        strays.append(part.substr(plain - std::min(plain, longest_lead))) += '\n';
    } else if (sample.size() < most &&
               (passages_.wants_every_passage() || passages_.find_trouble(part, 0) < part.size())) {
      sample.push_back(surveyed_part(part));
    }
  }
  if (!strays.empty()) passages_.strays().survey(strays);
  passages_.survey(sample);
}

void list_lost_characters(std::string_view input, Repairs& repairs) {
  constexpr std::string_view mark = "\uFFFD";
  std::size_t in_input = find_replacement_character(input), in_text = find_replacement_character(repairs.text);
  if (in_input == input.npos && in_text == input.npos) return;
  const std::vector<LostCharacter> patched = std::exchange(repairs.lost, {});
  auto known = patched.begin();
  std::size_t read = 0, written = 0;
  const auto copy_until = [&](std::size_t end) {
    if (in_input < read) in_input = input.find(mark, read);
    for (; in_input < end; in_input = input.find(mark, in_input + 1)) {
      repairs.lost.push_back({{in_input, in_input + mark.size()}, written + in_input - read});
    }
    written += end - read;
  };
  for (const Patch& patch : repairs.patches) {
    copy_until(patch.begin);
    if (in_text < patch.text_begin) in_text = repairs.text.find(mark, patch.text_begin);
    for (; in_text < patch.text_end; in_text = repairs.text.find(mark, in_text + 1)) {
      const bool is_known = known != patched.end() && known->repaired_offset == in_text;
      repairs.lost.push_back(is_known ? *known++ : LostCharacter{{patch.begin, patch.end}});
      repairs.lost.back().repaired_offset = written + in_text - patch.text_begin;
    }
    read = patch.end;
    written += patch.text_end - patch.text_begin;
  }
  copy_until(input.size());
}

}  // namespace charsift::repair
