#include "text/repair/mender.hpp"

#include <algorithm>

#include "base/simd/scan.hpp"
#include "base/simd/validate.hpp"
#include "base/utf8.hpp"
#include "text/repair/cost.hpp"
#include "text/repair/respell.hpp"
#include "text/repair/screen.hpp"
#include "text/repair/sequence.hpp"

namespace charsift::repair {
namespace {

// A passage is a line. In a long line it starts a little before the trouble, and overlaps with the next passage, since
// its end may cut through a garbled character.
constexpr std::size_t longest_lead = 1024, longest_passage = 4096, overlap = 48;
/// Each round shortens the text or makes it read better, so only text that was built to reach this does.
constexpr int most_rounds = 64;

bool is_line_end(char byte) noexcept { return byte == '\n' || byte == '\r'; }

std::size_t line_size(std::string_view bytes) noexcept {
  bytes = bytes.substr(0, bytes.find('\n'));
  return std::min(bytes.find('\r'), bytes.size());
}

/// Those that have more than ASCII.
double count_passages(std::string_view bytes) noexcept {
  double count = 0;
  while (true) {
    bytes.remove_prefix(simd::ascii_prefix(bytes));
    if (bytes.empty()) return count;
    ++count;
    const std::string_view passage = bytes.substr(0, longest_passage);
    bytes.remove_prefix(std::min(passage.find('\n'), passage.size()));
  }
}

}  // namespace

const Mended& Mender::mend(std::string_view window, bool last) {
  window_ = window;
  last_ = last;
  // Passages start before the limit, and so are never cut short by the end of the window.
  const std::size_t limit = last ? window.size() : start_of_character(window, window.size() - longest_passage - 4);
  std::size_t valid_size = simd::valid_utf8_size(window);
  const std::size_t whole_size = last ? window.size() : window.size() - 3;
  mask_blobs(valid_size >= whole_size);
  if (!mended_.blobs.empty()) valid_size = simd::valid_utf8_size(window_);
  has_strays_ = valid_size < whole_size;
  if (has_strays_) strays_.survey(window_);

  Evidence total;
  for (int pass = 0; pass < 3; ++pass) {
    valid_end_ = valid_size;
    mend_passages(limit);
    if (!weigh_evidence(total)) break;
  }
  earlier_ = total;
  starts_field_ = starts_field(mended_.size);
  keep_new_blobs();
  return mended_;
}

/// From here on, the window shows digits in place of binary data.
void Mender::mask_blobs(bool well_formed) {
  std::vector<ByteRange>& blobs = mended_.blobs;
  const auto mask = [&] {
    if (blobs.empty()) return;
    if (window_.data() != masked_.data()) window_ = masked_.assign(window_);
    for (const ByteRange& blob : blobs) std::fill_n(&masked_[blob.begin], blob.size(), '0');
  };
  blobs.clear();
  sql_blobs_.find(window_, well_formed, blobs);
  mask();
  if (well_formed) return;
  find_binary_lines(window_, starts_in_blob_ && (blobs.empty() || blobs.front().begin > 0), blobs);
  mask();
  std::ranges::sort(blobs, {}, &ByteRange::begin);
}

void Mender::keep_new_blobs() {
  const std::size_t size = mended_.size;
  sql_blobs_.advance(size);
  const bool started_in_blob = std::exchange(
      starts_in_blob_,
      std::ranges::any_of(mended_.blobs, [size](ByteRange blob) { return blob.begin < size && blob.end > size; }));
  std::erase_if(mended_.blobs,
                [&](ByteRange blob) { return blob.begin >= size || (blob.begin == 0 && started_in_blob); });
}

/// Returns whether the window should be read again in the light of what it showed.
bool Mender::weigh_evidence(Evidence& total) {
  total = {};
  if (mended_.patches.empty() && earlier_[0].passages == 0) return false;
  here_[0].passages = count_passages(window_.substr(0, mended_.size));
  bool is_news = false;
  for (std::size_t depth = 0; depth < counted_depths; ++depth) {
    // Earlier windows fade as new text comes, since a file may be several files joined.
    const double kept = here_[0].passages > 50 ? 0.5 : 1;
    const Counts &earlier = earlier_[depth], &here = here_[depth];
    total[depth].passages = kept * earlier.passages + here.passages;
    for (std::size_t i = 0; i < misreading_count; ++i) {
      total[depth].sure[i] = kept * earlier.sure[i] + here.sure[i];
      total[depth].weak[i] = kept * earlier.weak[i] + here.weak[i];
    }
    const Leaning leaning(total[depth]);
    is_news |= leaning.is_far_from(leanings_[depth]);
    leanings_[depth] = leaning;
  }
  return is_news;
}

void Mender::mend_passages(std::size_t limit) {
  mended_.patches.clear();
  mended_.text.clear();
  mended_.lost.clear();
  here_ = {};
  for (std::size_t done = 0;;) {
    const std::size_t trouble = done < limit ? next_trouble(done, limit) : limit;
    const std::size_t floor = std::max(done, trouble - std::min(trouble, longest_lead));
    std::size_t begin = std::max(trouble, done);
    while (begin > floor && !is_line_end(window_[begin - 1])) --begin;
    if (begin == floor && floor > done) {
      // All between `done` and the trouble is well-formed.
      const std::size_t space = window_.substr(0, trouble).find(' ', begin);
      begin = space != window_.npos ? space : start_of_character(window_, begin);
    }
    if (trouble >= limit) {
      mended_.size = last_ ? window_.size() : begin;
      return;
    }
    const std::size_t farthest = std::min(begin + longest_passage, window_.size());
    std::size_t end = trouble;
    if (end < farthest) end += line_size(window_.substr(end, farthest - end));
    done = mend_passage(begin, end < farthest ? end + 1 : start_of_character(window_, end));
  }
}

/// The offset of the next thing that needs a closer look, or `limit` if none comes before it.
std::size_t Mender::next_trouble(std::size_t from, std::size_t limit) {
  const std::string_view rest = window_.substr(from, limit - from);
  if (options_.references) {
    return from +
           (std::ranges::find_if(rest, [](char byte) { return byte == '&' || (byte & 0x80) != 0; }) - rest.begin());
  }
  if (options_.typography || options_.form || took_shortcut_ || leanings_[0].assumed != 0 ||
      (has_strays_ && strays_.is_mostly_legacy())) {
    return from + simd::ascii_prefix(rest);
  }
  if (valid_end_ <= from || is_utf8_trail(window_[from]))
    valid_end_ = from + simd::valid_utf8_size(window_.substr(from));
  // A word that starts before the limit is seen whole.
  const std::size_t end = std::min(valid_end_, start_of_character(window_, std::min(limit + 256, window_.size())));
  return std::min(from + suspicion_.find(window_.substr(from, std::max(end, from) - from), 0), limit);
}

/// Returns where to go on.
std::size_t Mender::mend_passage(std::size_t begin, std::size_t end) {
  const std::string_view bytes = window_.substr(begin, end - begin);
  const bool cut = !is_line_end(bytes.back()) && !(last_ && end == window_.size());
  const bool may_be_legacy = has_strays_ && (strays_.is_mostly_legacy() || !is_well_formed(bytes));
  const std::size_t whole_words = cut ? bytes.rfind(' ') + 1 : bytes.size();
  took_shortcut_ = !may_be_legacy && whole_words > bytes.size() / 2 && take_shortcut(begin, begin + whole_words);
  if (took_shortcut_) return begin + whole_words;
  if (may_be_legacy) {
    strays_.read(bytes, begin, passage_);
  } else {
    passage_.clear();
    passage_.add(bytes, begin);
  }
  undo_misreadings(cut);

  std::size_t count = passage_.text().size();
  if (cut) {
    // The next passage starts behind a space if one is near, and never among characters that came from the same bytes.
    std::size_t kept = count - std::min(count / 2, overlap);
    if (const std::size_t space = passage_.text().rfind(' ', kept); space != bytes.npos && space > kept / 2)
      kept = space;
    while (kept > 0 && passage_.origin(kept).offset == passage_.origin(kept - 1).offset) --kept;
    if (kept > 0) end = passage_.origin(count = kept).offset;
  }
  record(count, end);
  return end;
}

bool Mender::take_shortcut(std::size_t begin, std::size_t end) {
  if (options_.references || options_.typography || options_.form) return false;
  if (!shortcut_.undo(window_.substr(begin, end - begin))) return false;
  const std::string_view text = shortcut_.text();
  const std::vector<std::size_t>& layers = shortcut_.layers();
  // What lies beneath may need more work.
  if (layers.size() < counted_depths && (leanings_[layers.size()].assumed & ~(1U << layers.back())) != 0) return false;
  if (text.find("\uFEFF") != text.npos || suspicion_.find(text, 0) < text.size()) return false;

  Story story;
  for (std::size_t depth = 0; depth < layers.size(); ++depth) {
    story = story.then(misread(layers[depth]));
    count_verdict(depth, {layers[depth], true});
  }
  const std::size_t base = mended_.text.size();
  mended_.text += text;
  for (const Shortcut::Run& run : shortcut_.runs()) {
    mended_.patches.push_back(
        {begin + run.begin, begin + run.end, base + run.text_begin, base + run.text_end, tell(story)});
  }
  return true;
}

std::string_view Mender::tell(Story story) {
  std::string& text = stories_[story];
  if (text.empty()) text = story.tell();
  return text;
}

void Mender::count_verdict(std::size_t depth, Verdict verdict) {
  if (depth < counted_depths) ++(verdict.sure ? here_[depth].sure : here_[depth].weak)[verdict.misreading];
  if (depth + 1 < counted_depths) ++here_[depth + 1].passages;
}

void Mender::undo_misreadings(bool cut) {
  static const Leaning no_leaning;
  std::size_t depth = 0;
  for (int round = 0; round < most_rounds; ++round) {
    const Leaning& leaning = depth < counted_depths ? leanings_[depth] : no_leaning;
    const Signs signs = all_signs(passage_.text());
    Suspects suspects = suspects_for(signs);
    if ((suspects & ~leaning.assumed) != 0) {
      utf8_.clear();
      append_text(utf8_, passage_.text());
      if (suspicion_.find(utf8_, 0) == utf8_.size()) suspects = 0;
    }
    const auto verdict = judge_.decide(passage_.text(), cut, suspects | leaning.assumed, leaning);
    if (verdict && is_credible(*verdict, leaning)) {
      passage_.apply(judge_.pieces(), misread(verdict->misreading));
      count_verdict(depth++, *verdict);
      if (verdict->sure) {
        for (const Piece& piece : judge_.pieces()) shortcut_.learn(verdict->misreading, piece.character);
      }
      continue;
    }
    const auto controls = (signs & sign::control) != 0 ? replace_controls(passage_.text()) : std::vector<Piece>{};
    if (!controls.empty()) {
      passage_.apply(controls, Cause::controls);
    } else if (!respell()) {
      return;
    }
  }
}

/// Where correct passages stand among garbled ones, a weak verdict counts only if its passage is like the garbled ones:
/// garbled from end to end, and in characters that sure repairs gave too.
bool Mender::is_credible(Verdict verdict, const Leaning& leaning) const noexcept {
  const std::size_t index = verdict.misreading;
  if (verdict.sure || index >= single_byte_count || leaning.discount[index] > nats(misreadings[index].threshold))
    return true;
  const std::u32string_view text = passage_.text();
  std::size_t at = 0;
  for (const Piece& piece : judge_.pieces()) {
    if (!std::ranges::all_of(text.substr(at, piece.begin - at), is_ascii)) return false;
    if (piece.character >= 0x100 && !shortcut_.is_familiar(index, piece.character)) return false;
    at = piece.end;
  }
  return std::ranges::all_of(text.substr(at), is_ascii);
}

/// Makes the first sort of change that the options ask for and the passage needs.
bool Mender::respell() {
  const auto apply = [this](const std::vector<Piece>& pieces, Cause cause) {
    if (!pieces.empty()) passage_.apply(pieces, cause);
    return !pieces.empty();
  };
  const std::u32string_view text = passage_.text();
  return (options_.references && apply(expand_references(text), Cause::references)) ||
         (options_.typography && apply(fold_typography(text), Cause::typography)) ||
         (options_.form && apply(normalize_runs(text, *options_.form, normalize_), Cause::normalization));
}

/// Whether a file may have started here before it was pasted into another.
bool Mender::starts_field(std::size_t offset) const noexcept {
  if (offset == 0) return starts_field_;
  const std::string_view before = window_.substr(0, offset);
  return std::string_view("\n\r\t\"',;|>").find(before.back()) != before.npos || before.ends_with("\uFEFF");
}

/// Notes the changes to the first `count` characters of the passage, whose bytes reach to `end`.
void Mender::record(std::size_t count, std::size_t end) {
  const std::u32string_view text = passage_.text().substr(0, count);
  const auto offset = [&](std::size_t index) { return index < count ? passage_.origin(index).offset : end; };
  const auto story = [&](std::size_t index) { return index < count ? passage_.origin(index).story : Story{}; };
  for (std::size_t first = 0, next = 0; first < count; first = next) {
    next = first + 1;
    const Story told = story(first);
    if (told.empty() && offset(next) != offset(first)) continue;
    // A run goes on across a single space.
    while (next < count && (story(next) == told || offset(next) == offset(next - 1) ||
                            (text[next] == ' ' && story(next).empty() && story(next + 1) == told))) {
      ++next;
    }
    std::u32string_view run = text.substr(first, next - first);
    // A garbled byte order mark marks nothing any more.
    while (run.starts_with(U'\uFEFF') && starts_field(offset(first))) run.remove_prefix(1);
    const std::size_t text_begin = mended_.text.size();
    append_text(mended_.text, run);
    const Patch patch{offset(first), offset(next), text_begin, mended_.text.size(), tell(told)};
    if (mended_.replacement(patch) != window_.substr(patch.begin, patch.end - patch.begin))
      mended_.patches.push_back(patch);
  }
  for (std::size_t i = 0; i < count; ++i) {
    // "â€" is what is left of a closing quote whose undefined last byte was dropped.
    const bool is_remnant = text[i] == U'€' && i > 0 && text[i - 1] == U'â';
    if (text[i] == replacement_character || is_remnant)
      mended_.lost.push_back({{offset(is_remnant ? i - 1 : i), offset(i + 1)}});
  }
}

}  // namespace charsift::repair
