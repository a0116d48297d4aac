#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "charsift/sniff.hpp"
#include "syntax/scanner.hpp"
#include "syntax/tag_reader.hpp"

namespace charsift::sniffing {

/// Reaches a `Decision` from a growing view of a document, which the caller holds. Where the view's ends fall never
/// changes the outcome, so files, pipes and whole buffers agree.
class Inquiry {
 public:
  /// At most this much is looked at, from the first byte that is not plain ASCII.
  static constexpr std::size_t window_size = std::size_t{1} << 20;

  static constexpr std::uint64_t anywhere = UINT64_MAX;

  struct Effort {
    bool wants_language = true;           ///< Finding the language is most of the work on a page in UTF-8.
    std::uint64_t meta_reach = anywhere;  ///< A meta element counts only if it ends within this many bytes.
  };

  /// `options` must outlive the inquiry.
  Inquiry(const SniffOptions& options, Effort effort) noexcept
      : options_(&options), wants_language_(effort.wants_language), meta_reach_(effort.meta_reach) {}
  explicit Inquiry(const SniffOptions& options) noexcept : Inquiry(options, Effort{}) {}

  /// `view` holds the document from offset `base`, which is at most `needed_from()`, to as far as it has arrived.
  void advance(std::string_view view, std::uint64_t base, bool last);

  /// Whether the document's type is known.
  [[nodiscard]] bool started() const noexcept { return started_; }
  /// Whether the encoding is final.
  [[nodiscard]] bool settled() const noexcept { return settled_; }
  /// Whether the whole decision is.
  [[nodiscard]] bool finished() const noexcept { return finished_; }
  [[nodiscard]] const Decision& decision() const noexcept { return decision_; }
  [[nodiscard]] Decision take_decision() noexcept { return std::move(decision_); }

  /// The document up to here is ASCII, and is its own text whatever is decided.
  [[nodiscard]] std::uint64_t ascii_end() const noexcept;
  /// The size of the byte order mark that decided, if one did.
  [[nodiscard]] std::size_t bom_size() const noexcept;
  [[nodiscard]] std::uint64_t needed_from() const noexcept;

 private:
  void start(std::string_view head);
  void seek_meta(std::string_view view, std::uint64_t base, std::uint64_t until);
  void finish();

  const SniffOptions* options_;
  bool wants_language_;
  std::uint64_t meta_reach_;
  Decision decision_;
  bool started_ = false, settled_ = false, finished_ = false;
  bool seeks_meta_ = false;  // The encoding is tentative, and a real meta element would change it.
  markup::Scanner scanner_{markup::Dialect::html};
  markup::TagReader metas_{"meta"};
  std::uint64_t scanned_ = 0;    // How far `scanner_` has read.
  std::uint64_t telling_ = 0;    // No byte before this tells anything about the encoding.
  std::uint64_t ascii_end_ = 0;  // `telling_` when the encoding was last open.
};

}  // namespace charsift::sniffing
