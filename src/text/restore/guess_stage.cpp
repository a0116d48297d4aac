#include "text/restore/guess_stage.hpp"

#include <algorithm>

#include "text/restore/spelling.hpp"

namespace charsift::restore {
namespace {

/// It ends behind a line if it can, else behind a word, and at worst behind a character.
std::string_view first_passage(std::string_view bytes) noexcept {
  if (bytes.size() <= GuessStage::passage_size) return bytes;
  constexpr std::size_t half = GuessStage::passage_size / 2;
  for (const std::string_view stops : {"\r\n", "\t ", ",<>\"'()"}) {
    const std::size_t stop = bytes.substr(half, half).find_last_of(stops);
    if (stop != bytes.npos) return bytes.substr(0, half + stop + 1);
  }
  std::size_t size = GuessStage::passage_size;
  while (size + 3 > GuessStage::passage_size && is_utf8_trail(bytes[size])) --size;
  return bytes.substr(0, size);
}

}  // namespace

GuessStage::GuessStage(std::string_view lexicon, bool lists_alternatives, Client& client)
    : client_(client), guesser_(lexicon, lists_alternatives) {}

void GuessStage::learn(std::string_view text, Escapes escapes) {
  while (!text.empty()) {
    const std::string_view bytes = first_passage(text);
    text.remove_prefix(bytes.size());
    if (!may_hold_more_than_ascii(bytes, escapes)) continue;
    passage_.read(bytes, escapes);
    guesser_.learn(passage_.text());
  }
}

Progress GuessStage::run(std::string_view in, std::span<char> out, bool last) {
  std::size_t read = 0, written = 0;
  while (backlog_.drain(out, written)) {
    const std::string_view taken = in.substr(read, passage_size + 1 - unlearned_.size());
    unlearned_ += taken;
    read += taken.size();
    const bool ends = last && read == in.size();
    if (learned_size_ > lookahead || (ends && unlearned_.empty() && !learned_.empty())) {
      take_passage(learned_.front());
      learned_size_ -= learned_.front().size();
      learned_.pop_front();
    } else if (unlearned_.size() > passage_size || (ends && !unlearned_.empty())) {
      const std::string& bytes = learned_.emplace_back(first_passage(unlearned_));
      unlearned_.erase(0, bytes.size());
      learned_size_ += bytes.size();
      if (!client_.is_binary()) learn(bytes, client_.escapes());
    } else {
      return {Status::input_empty, read, written};
    }
  }
  return {Status::output_full, read, written};
}

void GuessStage::take_passage(std::string_view bytes) {
  const Escapes escapes = client_.escapes();
  const bool may_have_marks = bytes.find('?') != bytes.npos || bytes.find("\uFFFD") != bytes.npos ||
                              (escapes != Escapes::none && may_hold_more_than_ascii(bytes, escapes));
  const bool guesses = may_have_marks && !client_.is_binary();
  if (guesses) passage_.read(bytes, escapes);
  for (; !remnants_.empty() && remnants_.front().offset < offset_ + bytes.size(); remnants_.pop_front()) {
    if (guesses)
      passage_.add_remnant(static_cast<std::size_t>(remnants_.front().offset - offset_), remnants_.front().remnant);
  }
  if (guesses) {
    write(bytes, guesser_.guess(passage_));
  } else {
    backlog_.bytes = bytes;
    lines_.advance(bytes);
  }
  serialized_.end_window(bytes, bytes.size());
  client_.on_progress(offset_ += bytes.size());
}

void GuessStage::write(std::string_view bytes, const Guesser::Findings& findings) {
  std::size_t copied = 0, counted = 0, searched = 0;
  const auto range_of = [this](std::size_t begin, std::size_t end) {
    return ByteRange{offset_ + passage_.offset_of(begin), offset_ + passage_.offset_of(end)};
  };
  const auto line_of = [&](std::size_t index) {
    const std::size_t from = std::exchange(counted, passage_.offset_of(index));
    lines_.advance(bytes.substr(from, counted - from));
    return lines_.line();
  };
  auto question_mark = findings.lost_question_marks.begin();
  const auto tell_lost_until = [&](std::size_t end) {
    for (; searched < end; ++searched) {
      const bool is_listed = question_mark != findings.lost_question_marks.end() && *question_mark == searched;
      if (is_listed) ++question_mark;
      if (!is_listed && passage_.text()[searched] != mark) continue;
      const ByteRange range = range_of(searched, searched + 1);
      if (client_.may_change(range)) client_.on_lost(range, line_of(searched));
    }
  };
  std::vector<Alternative> alternatives;
  for (const Guess& guess : findings.guesses) {
    const ByteRange range = range_of(guess.begin, guess.end);
    if (!client_.may_change(range)) continue;
    tell_lost_until(guess.begin);
    searched = guess.end;
    const std::size_t begin = passage_.offset_of(guess.begin);
    const std::string_view before = bytes.substr(begin, static_cast<std::size_t>(range.size()));
    const std::string after = passage_.spell(guess.choice.text, guess.begin, guess.end);
    backlog_.bytes.append(bytes.substr(copied, begin - copied)).append(after);
    copied = begin + before.size();
    alternatives.clear();
    for (const Choice& other : guess.alternatives) {
      alternatives.push_back({passage_.spell(other.text, guess.begin, guess.end), other.confidence});
    }
    client_.on_guess({range, line_of(guess.begin), before, after, guessed_story, guess.choice.confidence, alternatives},
                     before.size() != after.size() && serialized_.is_inside(bytes, begin));
  }
  tell_lost_until(passage_.text().size());
  backlog_.bytes.append(bytes.substr(copied));
  lines_.advance(bytes.substr(counted));
}

}  // namespace charsift::restore
