#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "charsift/stage.hpp"

// The format of PHP's serialize(). A string states its length in bytes, as in `s:5:"café";`, and has no escapes, so any
// change of encoding breaks it.
namespace charsift::php {

/// What the stated lengths of a value count. An export that converts the text leaves the numbers as they were.
enum class Lengths : std::uint8_t {
  bytes,         ///< The value is intact.
  characters,    ///< It was converted to UTF-8 from a single-byte encoding.
  double_bytes,  ///< It was converted to UTF-8 from an encoding with two bytes for all but ASCII.
  unreliable,    ///< Anything else: a string ends where the structure goes on.
};

enum class Layout : std::uint8_t {
  value,    ///< One value, or a session's `name|value` pairs.
  payload,  ///< What `C:` holds: values between the separators that PHP's own classes write.
  quoted,   ///< One value, up to the `";` of the string that holds it.
};

/// A part of a value whose length is stated. All that lies between two of them is ASCII.
struct CountedString {
  std::size_t digits_begin, digits_end;
  std::size_t begin, end;
  Layout layout;           ///< Of the content, if that is serialized too.
  std::size_t key_of = 0;  ///< Of a key, and only then: the offset at which the items of its array or object start.
  std::size_t depth = 0;   ///< Of a key: how many of those are open.
};

/// Reads the strings and class names of one value in order, in linear time. It does not enter them.
class SerializedReader {
 public:
  SerializedReader(std::string_view value, Lengths lengths, Layout layout) noexcept
      : value_(value), lengths_(lengths), layout_(layout), steps_left_(32 * std::uint64_t{value.size()} + 1024) {}

  /// Nothing at the end of the value, or where it breaks the format.
  std::optional<CountedString> next();
  /// Reads the rest, and tells whether all of the value followed the format.
  bool is_well_formed();

 private:
  enum class State : std::uint8_t { reading, complete, failed };
  /// An array or an object.
  struct Container {
    std::uint64_t items_left;  // Keys and values.
    std::size_t start;
  };

  bool take(std::string_view expected) noexcept;
  std::optional<std::uint64_t> take_number() noexcept;
  bool open_container();
  bool start_item();
  std::optional<CountedString> take_item();
  std::optional<CountedString> take_counted(std::string_view opener, std::string_view closer);
  std::optional<std::size_t> measure(std::uint64_t length, Lengths lengths) noexcept;
  std::optional<std::size_t> search_end(std::uint64_t length, std::string_view closer);
  bool can_go_on_at(std::size_t offset) noexcept;
  bool spend(std::uint64_t steps) noexcept;

  std::string_view value_;
  Lengths lengths_;
  Layout layout_;
  State state_ = State::reading;
  std::size_t at_ = 0;
  std::vector<Container> open_;
  bool is_session_ = false;
  std::uint64_t steps_left_;  // Bounds the search for the ends of strings.
  int depth_ = 0;
};

/// Whether `text` starts like a serialized string, array or object. Three bytes decide.
[[nodiscard]] bool starts_as_serialized(std::string_view text) noexcept;
/// Whether it starts like a session, with `name|` and a value.
[[nodiscard]] bool starts_as_session(std::string_view text) noexcept;

/// The first way of counting under which `value` is well-formed. Nothing if it is no serialized value with strings.
[[nodiscard]] std::optional<Lengths> find_lengths(std::string_view value, Layout layout);

// The rest is for text that has serialized strings anywhere in it, also where SQL, JSON or CSV has escaped the quotes.

/// The next such string that holds more than ASCII, from its `s:` to its closing quote.
[[nodiscard]] std::optional<ByteRange> find_non_ascii_string(std::string_view text, std::size_t from = 0) noexcept;

/// Follows whether a stream is inside such a string.
class SerializedStrings {
 public:
  /// For offsets of one window that do not decrease.
  bool is_inside(std::string_view window, std::size_t offset) noexcept {
    if (seen_ < offset) read_until(window, offset);
    return inside_;
  }
  /// The next window starts at `size`.
  void end_window(std::string_view window, std::size_t size) noexcept;

 private:
  void read_until(std::string_view window, std::size_t offset) noexcept;

  std::size_t seen_ = 0;
  bool inside_ = false;
};

}  // namespace charsift::php
