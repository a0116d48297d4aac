#pragma once

#include <cstring>
#include <limits>
#include <optional>

#include "charsift/encoding.hpp"
#include "text/codec/big5.hpp"
#include "text/codec/euc_jp.hpp"
#include "text/codec/euc_kr.hpp"
#include "text/codec/gb18030.hpp"
#include "text/codec/iso_2022_jp.hpp"
#include "text/codec/shift_jis.hpp"
#include "text/codec/single_byte.hpp"
#include "text/codec/utf.hpp"

namespace charsift::codec {

/// Calls `action` with the handler of one of the web's encodings, a subset, or UTF-32. See also beyond_web.hpp.
template <typename Action>
decltype(auto) with_handler(Encoding encoding, std::uint8_t mode, Action action) {
  switch (encoding) {
    case Encoding::utf_8:
      return action(Utf8{});
    case Encoding::utf_16be:
    case Encoding::utf_16le:
      return action(Utf16{{encoding == Encoding::utf_16be}});
    case Encoding::utf_32be:
    case Encoding::utf_32le:
      return action(Utf32{{encoding == Encoding::utf_32be}});
    case Encoding::gbk:
    case Encoding::gb18030:
      return action(Gb18030{encoding == Encoding::gbk});
    case Encoding::big5:
      return action(Big5{});
    case Encoding::euc_jp:
      return action(EucJp{});
    case Encoding::iso_2022_jp:
      return action(Iso2022Jp{mode});
    case Encoding::shift_jis:
      return action(ShiftJis{});
    case Encoding::euc_kr:
      return action(EucKr{});
    case Encoding::replacement:
      return action(Replacement{{}, mode != 0});
    default:
      return action(SingleByte{encoding});
  }
}

template <typename Handler>
constexpr std::uint8_t mode_of(const Handler& handler) noexcept {
  if constexpr (requires { handler.mode; }) return handler.mode;
  return 0;
}

/// Keeps what `handler` must remember in the state of a decoder or an encoder.
template <typename Handler, typename CodecState>
void save_state(const Handler& handler, CodecState& state) noexcept {
  state.mode = mode_of(handler);
  if constexpr (requires { handler.state; }) {
    static_assert(sizeof handler.state <= sizeof state.memory);
    std::memcpy(state.memory.data(), &handler.state, sizeof handler.state);
  }
}

/// `(size + carried) * factor + extra`, unless that overflows.
constexpr std::optional<std::size_t> worst_case(std::size_t size, std::size_t carried, std::size_t factor,
                                                std::size_t extra = 0) noexcept {
  if (size > (std::numeric_limits<std::size_t>::max() - extra) / factor - carried) return std::nullopt;
  return (size + carried) * factor + extra;
}

}  // namespace charsift::codec
