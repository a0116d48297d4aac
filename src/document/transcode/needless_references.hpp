#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "base/edit.hpp"
#include "charsift/encoding.hpp"
#include "charsift/escape.hpp"
#include "syntax/scanner.hpp"

namespace charsift::transcoding {

/// Finds the references in a stream of HTML or XML that can be written as their characters with no change to what a
/// parser reads. Those for ASCII, spaces and invisible characters are needed, to keep markup apart or to be seen.
class NeedlessReferences {
 public:
  using Listener = std::function<void(Edit)>;

  /// References to characters that `target` lacks are needed too.
  NeedlessReferences(markup::Dialect dialect, markup::ServerCode server_code, Encoding target) noexcept
      : scanner_(dialect, server_code), target_(target) {}

  /// The edits come in order, each within a few bytes of the reference's end.
  void read(std::string_view text, bool last, const Listener& on_edit);

 private:
  void read_pending(bool ends_part, const Listener& on_edit);
  [[nodiscard]] bool is_plain(char32_t character) const;

  markup::Scanner scanner_;
  Encoding target_;
  std::string doctype_;
  Context context_ = Context::text;
  std::string pending_;  // The end of a text or value, from a reference that may be unfinished.
  std::uint64_t pending_offset_ = 0;
  std::uint64_t part_offset_ = 0;  // Where that text or value starts.
  bool in_part_ = false;
};

}  // namespace charsift::transcoding
