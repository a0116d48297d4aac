#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

#include "base/simd/text_set.hpp"
#include "charsift/backlog.hpp"
#include "charsift/stage.hpp"

// The streaming loop of the stages that copy most text and rewrite short pieces of it.
namespace charsift::escaping {

/// What a stage makes of the start of its input.
struct Piece {
  std::size_t size = 0;  ///< Of the input that it stands for; 0 if that depends on input still to come.
  Status status = Status::input_empty;
  bool faulty = false;
  /// With a size of 0, this may be a shorter spelling to keep in place of the input.
  std::array<char, 40> bytes;
  std::size_t length = 0;

  static Piece need_more() noexcept { return of(0, ""); }
  static Piece of(std::size_t size, std::string_view text) noexcept {
    Piece piece;
    piece.size = size;
    piece.add(text);
    return piece;
  }
  static Piece fault(std::size_t size, Status status) noexcept {
    Piece piece = of(size, "");
    piece.status = status;
    piece.faulty = true;
    return piece;
  }

  void add(std::string_view text) noexcept { length += text.copy(bytes.data() + length, bytes.size() - length); }
  [[nodiscard]] std::string_view text() const noexcept { return {bytes.data(), length}; }
};

/// `kernel(in, out)` takes what it can, as a `simd::TextRun`. Wherever it stops, `rule(text, at_end)` gives one
/// `Piece`.
template <typename Kernel, typename Rule>
Progress rewrite(detail::Rewriting& state, std::string_view in, std::span<char> out, bool last, Kernel kernel,
                 Rule rule) {
  constexpr std::size_t lookahead = 256;
  std::size_t read = 0, written = 0;
  while (state.backlog.bytes.empty() || state.backlog.drain(out, written)) {
    const std::size_t carried = state.carry.size();
    if (carried == 0) {
      const simd::TextRun run = kernel(in.substr(read), out.subspan(written));
      read += run.read;
      written += run.written;
      state.offset += run.read;
    }
    if (read == in.size() && (carried == 0 || !last)) return {Status::input_empty, read, written};

    const std::string_view fresh = in.substr(read, carried == 0 ? in.size() : lookahead);
    const std::string_view text = carried == 0 ? fresh : state.carry.append(fresh);
    const Piece piece = rule(text, last && read + fresh.size() == in.size());
    if (piece.size == 0) {
      read += fresh.size();
      if (piece.length > 0) state.elided += text.size() - piece.length;
      if (piece.length > 0 || carried == 0) state.carry = piece.length > 0 ? piece.text() : text;
      continue;
    }

    const ByteRange where{state.offset, state.offset + piece.size + state.elided};
    state.offset = where.end;
    state.elided = 0;
    if (piece.size >= carried) read += piece.size - carried;
    if (carried > 0) state.carry.erase(carried).erase(0, piece.size);
    if (piece.faulty) state.faults.add(where);
    if (piece.status != Status::input_empty) return {piece.status, read, written};
    if (piece.length <= out.size() - written) {
      written += piece.text().copy(out.data() + written, piece.length);
    } else {
      state.backlog.bytes = piece.text();
    }
  }
  return {Status::output_full, read, written};
}

}  // namespace charsift::escaping
