#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "charsift/sniff.hpp"
#include "document/transcode/stream_editor.hpp"
#include "syntax/declarations.hpp"
#include "syntax/page_directive.hpp"
#include "syntax/scanner.hpp"
#include "syntax/tag_reader.hpp"

namespace charsift::transcoding {

/// Makes the real declarations in a stream of text name one encoding. Text that only looks like one is left alone.
class Declarer {
 public:
  Declarer(const Decision& source, markup::ServerCode server_code, Encoding encoding);

  /// Returns the text that is now final, valid until the next call.
  std::string_view rewrite(std::string_view text, bool last);

  /// Where recent output stood in the input.
  [[nodiscard]] std::uint64_t input_offset(std::uint64_t output_offset) const noexcept {
    return editor_.input_offset(output_offset);
  }

 private:
  void edit_start(std::string_view head);
  void edit_xml_declaration(std::string_view head);
  void scan(std::string_view text, bool last);
  void edit_meta(const markup::Tag& meta);
  void edit_directive(const markup::Label& label);
  void relabel(std::string_view label, std::uint64_t offset);

  DocumentType type_;
  Encoding encoding_;
  std::string label_;
  markup::Scanner scanner_;
  markup::TagReader tags_ = markup::TagReader::for_stream("meta");
  markup::DirectiveReader directives_;
  bool lacks_visual_style_;  // The page is visual Hebrew, and has yet to be told to stay so.

  bool started_ = false;
  bool has_meta_ = false;  // This and the next, as far as the first `longest_tag` bytes show.
  markup::MetaPlace meta_place_;

  StreamEditor editor_;
};

}  // namespace charsift::transcoding
