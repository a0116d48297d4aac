#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

#include "base/edit.hpp"
#include "charsift/sniff.hpp"
#include "syntax/declarations.hpp"
#include "syntax/scanner.hpp"
#include "syntax/tag_reader.hpp"

namespace charsift::transcoding {

/// Makes the real declarations in a stream of text name one encoding. Text that only looks like one is left alone.
class Declarer {
 public:
  Declarer(DocumentType type, markup::ServerCode server_code, Encoding encoding);

  /// Returns the text that is now final, valid until the next call.
  std::string_view rewrite(std::string_view text, bool last);

  /// Where recent output stood in the input.
  [[nodiscard]] std::uint64_t input_offset(std::uint64_t output_offset) const noexcept;

 private:
  /// Text waits for this long, because an edit is found only at the end of its tag.
  static constexpr std::size_t lag = 2 * markup::TagReader::longest_tag;
  /// From `output` on, the output is the input from `input` on.
  struct Alignment {
    std::uint64_t output, input;
  };

  void edit_start(std::string_view head);
  void edit_xml_declaration(std::string_view head);
  void scan(std::string_view text, bool last);
  void edit_meta(const markup::Tag& meta);
  void relabel(std::string_view label, std::uint64_t offset);
  void release(std::uint64_t until);

  DocumentType type_;
  Encoding encoding_;
  std::string label_;
  markup::Scanner scanner_;
  markup::TagReader tags_ = markup::TagReader::for_stream("meta");

  bool started_ = false;
  bool has_meta_ = false;  // This and the next, as far as the first `longest_tag` bytes show.
  markup::MetaPlace meta_place_;

  std::deque<Edit> edits_;
  std::deque<Alignment> alignments_{{0, 0}};
  std::string held_, output_;
  std::uint64_t held_offset_ = 0, written_ = 0;
};

}  // namespace charsift::transcoding
