#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/sniff.hpp"
#include "charsift/stage.hpp"

// What passes between JavaScript and an export. JavaScript sets the options and fills the input; the export replies
// with a row of values.
namespace charsift::js {

/// Memory that is kept from call to call, and never cleared.
template <typename Unit>
class Scratch {
 public:
  /// What it held before is lost if it has to grow.
  std::span<Unit> reserve(std::size_t size) {
    if (size > size_) {
      units_.reset();
      size_ = 0;
      units_ = std::make_unique_for_overwrite<Unit[]>(size);
      size_ = size;
    }
    return {units_.get(), size};
  }

 private:
  std::unique_ptr<Unit[]> units_;
  std::size_t size_ = 0;
};

[[nodiscard]] std::string_view input(std::size_t size);
[[nodiscard]] std::span<char16_t> text_room(std::size_t units);

/// The last value that was given for `name`.
[[nodiscard]] std::optional<std::string_view> option(std::string_view name);
[[nodiscard]] std::vector<std::string> option_values(std::string_view name);
[[nodiscard]] inline bool is_on(std::string_view name) { return option(name) == "true"; }
[[nodiscard]] SniffOptions source_options();

/// What a decoder does with malformed bytes.
enum class Errors : std::uint8_t { replace, strict, ignore };
[[nodiscard]] Errors errors_option();
constexpr OnError on_error_for(Errors errors) { return errors == Errors::replace ? OnError::replace : OnError::fail; }

void reply_text(std::u16string_view text);
/// It overwrites `text_room`. Returns false if U+FFFD had to stand for ill-formed bytes.
bool reply_text(std::string_view utf8);
void reply_bytes(std::string_view bytes);
void reply_number(double number);
void reply_flag(bool flag);
/// Their count and the first one's range, as a list.
void reply_faults(const Faults& faults);
void reply_decision(const Decision& decision);

/// The values that are replied while it lives form one list.
class ReplyList {
 public:
  ReplyList();
  ReplyList(const ReplyList&) = delete;
  ReplyList& operator=(const ReplyList&) = delete;
  ~ReplyList();
};

/// Throws a RangeError in JavaScript. No destructor runs on the way there.
[[noreturn]] void throw_to_host(std::string_view message);

}  // namespace charsift::js
