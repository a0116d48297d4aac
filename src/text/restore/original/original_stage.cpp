#include "text/restore/original/original_stage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "base/drain.hpp"
#include "base/families.hpp"
#include "base/utf8.hpp"
#include "base/whole_text.hpp"
#include "charsift/detect.hpp"
#include "syntax/declarations.hpp"
#include "syntax/prescan.hpp"
#include "text/codec/bom.hpp"
#include "text/repair/settings.hpp"
#include "text/restore/offset_map.hpp"
#include "text/restore/original/aligner.hpp"

namespace charsift::restore {
namespace {

constexpr std::size_t room_for_edits = 4 << 20;
/// `ï¿½` has six bytes, and can stand for one.
constexpr std::size_t most_growth = 6;
/// Below the first, the user must name the encoding. From the second on, the bytes overrule a declaration.
constexpr double least_detection_confidence = 0.7, conclusive_confidence = 0.99;

std::size_t window_size_for(std::string_view original) noexcept {
  return room_for_edits + most_growth * std::min(original.size(), largest_original);
}

std::optional<Encoding> declared_encoding(std::string_view document) {
  std::optional<Encoding> found;
  if (const auto label = markup::xml_declaration_label(document)) return encoding_for_label(*label);
  markup::prescan_metas(document, [&](const markup::Tag& meta) {
    for (const markup::Label& each : markup::meta_labels(meta)) {
      const ByteRange label = each.range;
      if (!found)
        found = encoding_for_label(
            document.substr(static_cast<std::size_t>(label.begin), static_cast<std::size_t>(label.size())));
    }
    return found.has_value();
  });
  return found;
}

Encoding encoding_of_original(std::string_view original) {
  if (const auto wide = codec::marked_wide_form(original)) return *wide;
  if (is_valid_utf8(original)) return Encoding::utf_8;
  const Detection detection = detect(original, {.dos = true});
  if (detection.binary) throw std::invalid_argument("the original is binary data, not text");
  const Candidate& best = detection.candidates.front();
  const std::optional<Encoding> declared = declared_encoding(original);
  if (declared && repair::is_legacy_extension_of_ascii(*declared) &&
      (best.confidence < conclusive_confidence || *declared == best.encoding)) {
    return *declared;
  }
  if (best.confidence >= least_detection_confidence) return best.encoding;
  const std::string_view second = detection.candidates.size() > 1 ? name(detection.candidates[1].encoding) : "another";
  throw std::invalid_argument(
      fmt::format("the encoding of the original is unsure: it may be {} or {}", name(best.encoding), second));
}

}  // namespace

OriginalStage::OriginalStage(std::string_view original, std::optional<Encoding> encoding, Repairer::Listener on_change)
    : original_(original), on_change_(std::move(on_change)) {
  if (original.size() > largest_original) {
    throw std::invalid_argument(fmt::format("the original has more than {} MiB", largest_original >> 20));
  }
  encoding_ = encoding ? *encoding : encoding_of_original(original);
  story_ = fmt::format("lost, and restored from the original in {}", name(encoding_));
  if (encoding_ == Encoding::utf_8 || repair::is_legacy_extension_of_ascii(encoding_)) return;
  original_ = decoded_original_ = decode(original, std::exchange(encoding_, Encoding::utf_8)).text;
}

std::optional<Encoding> OriginalStage::wide_form() const noexcept {
  return decoder_ ? std::optional(decoder_->encoding()) : std::nullopt;
}

std::string OriginalStage::original_start() const {
  return decode(original_.substr(0, room_for_edits), encoding_).text;
}

Progress OriginalStage::run(std::string_view in, std::span<char> out, bool last) {
  const std::size_t window_size = window_size_for(original_);
  std::size_t read = 0, written = 0;
  while (backlog_.drain(out, written)) {
    std::string_view taken = in.substr(read, window_size + 1 - std::min(held_.size(), window_size + 1));
    read += taken.size();
    const bool ends = last && read == in.size();
    if (decoder_) {
      run_appending(*decoder_, taken, held_, ends);
    } else {
      held_ += taken;
    }
    if (held_.size() <= window_size && (!ends || held_.empty())) {
      if (read == in.size()) return {Status::input_empty, read, written};
    } else if (const auto wide = std::exchange(is_started_, true) ? std::nullopt : codec::marked_wide_form(held_)) {
      const std::string bytes = std::exchange(held_, {});
      std::string_view rest = bytes;
      run_appending(decoder_.emplace(*wide), rest, held_, ends);
    } else {
      take_window(held_.size() <= window_size);
    }
  }
  return {Status::output_full, read, written};
}

void OriginalStage::take_window(bool is_last) {
  std::string_view window = std::string_view(held_).substr(0, window_size_for(original_));
  if (!is_last) {
    const std::size_t half = window.size() / 2;
    const std::size_t line_end = window.substr(half).find_last_of("\r\n"),
                      blank = window.substr(half).find_last_of(" ,;");
    if (std::min(line_end, blank) != window.npos)
      window = window.substr(0, half + (line_end != window.npos ? line_end : blank) + 1);
  }
  const Restorations found = align_with_original(window, original_, encoding_);
  PositionCounter lines = lines_;
  if (unaligned_.count == 0 && !found.unaligned.empty()) {
    lines.advance(window.substr(0, found.unaligned[0]));
    unaligned_ = {0, offset_ + found.unaligned[0], lines.line()};
  }
  unaligned_.count += found.unaligned.size();

  std::size_t copied = 0;
  std::string after;
  for (const Restorations::Entry& entry : found.entries) {
    const std::string_view before = window.substr(entry.begin, entry.end - entry.begin);
    std::string_view bytes = original_.substr(entry.old_begin, entry.old_end - entry.old_begin);
    Decoder decoder(encoding_, {.bom = Bom::keep});
    after.clear();
    run_appending(decoder, bytes, after, true);
    if (after == before) continue;
    const std::string_view kept = window.substr(copied, entry.begin - copied);
    lines_.advance(kept);
    backlog_.bytes.append(kept).append(after);
    copied = entry.end;
    on_change_({{offset_ + entry.begin, offset_ + entry.end}, lines_.line(), before, after, story_});
    lines_.advance(before);
  }
  lines_.advance(window.substr(copied));
  backlog_.bytes.append(window.substr(copied));
  offset_ += window.size();
  held_.erase(0, window.size());
}

}  // namespace charsift::restore
