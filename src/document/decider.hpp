#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/sniff.hpp"
#include "document/claims.hpp"
#include "syntax/page_directive.hpp"
#include "syntax/scanner.hpp"
#include "syntax/tag_reader.hpp"

namespace charsift::loading {

/// What a job adds to its user's options: what else it knows, and which work it has no use for.
struct LoadContext {
  std::vector<Claim> claims;
  bool wants_language = true;  ///< Finding the language is most of the work on a page in UTF-8.
  /// Whether to go on once the encoding is settled, and check a declaration against the bytes.
  bool wants_warnings = true;
  bool wants_places = false;              ///< Of a stream: whether `StreamLoader::locate` will be called.
  std::uint64_t meta_reach = UINT64_MAX;  ///< A meta element counts only if it ends within this many bytes.
  /// Whether a few characters of valid UTF-8 that make no sense may be read as GBK or the like. A job that overwrites
  /// the document turns this off.
  bool doubts_utf8 = true;
};

/// Reaches a `Decision` from a growing view of a document, which the loader holds. Where the view's ends fall never
/// changes the outcome, so files, pipes and whole buffers agree.
class Decider {
 public:
  /// At most this much is looked at, from the first byte that is not plain ASCII.
  static constexpr std::size_t window_size = std::size_t{1} << 20;

  /// Both arguments must outlive the decider.
  Decider(const SniffOptions& options, const LoadContext& context) noexcept : options_(options), context_(context) {}

  /// `view` holds the document from offset `base`, which is at most `needed_from()`, to as far as it has arrived.
  void advance(std::string_view view, std::uint64_t base, bool last);

  /// Optional, before `advance`: goes only as far as the start of a whole document, which settles most.
  void read_start(std::string_view view);
  /// Optional, before `advance`: finds how far a whole document is UTF-8, and copies that much in the same pass.
  void copy_utf8(std::string_view view, char* copy) noexcept;
  /// Says that the whole document has been decoded in the settled encoding with no error, which spares doing it again.
  void take_as_well_formed() noexcept { is_well_formed_ = true; }

  /// Whether the document's type is known.
  [[nodiscard]] bool started() const noexcept { return started_; }
  /// Whether the encoding is final.
  [[nodiscard]] bool settled() const noexcept { return settled_; }
  /// Whether the whole decision is.
  [[nodiscard]] bool finished() const noexcept { return finished_; }
  [[nodiscard]] const Decision& decision() const noexcept { return decision_; }
  [[nodiscard]] Decision take_decision() noexcept { return std::move(decision_); }

  [[nodiscard]] markup::ServerCode server_code() const noexcept { return server_code_; }

  /// The document up to here is ASCII, and is its own text whatever is decided.
  [[nodiscard]] std::uint64_t ascii_end() const noexcept;
  /// The document up to here has been found to be valid UTF-8.
  [[nodiscard]] std::uint64_t utf8_end() const noexcept { return utf8_end_; }
  /// The size of the byte order mark that decided, if one did.
  [[nodiscard]] std::size_t bom_size() const noexcept;
  [[nodiscard]] std::uint64_t needed_from() const noexcept;

 private:
  struct Tokens {
    markup::Scanner scanner;
    markup::TagReader metas = markup::TagReader::for_stream("meta");
    markup::DirectiveReader directives;
  };

  void start(std::string_view head);
  void seek_meta(std::string_view view, std::uint64_t base, std::uint64_t until, bool last);
  /// Returns whether they settle what the document declares.
  bool read_tokens(std::string_view bytes);
  void end_search();
  [[nodiscard]] std::uint64_t window_start() const noexcept;
  void check_window(std::string_view bytes, std::uint64_t begin, bool ends_document);
  void finish();

  const SniffOptions& options_;
  const LoadContext& context_;
  Decision decision_;
  bool started_ = false, settled_ = false, finished_ = false;
  bool seeks_meta_ = false;  // The encoding is tentative, and a real meta element would change it.
  bool is_well_formed_ = false;
  markup::ServerCode server_code_ = markup::ServerCode::none;
  std::unique_ptr<Tokens> tokens_;       // Null until there is a reason to tokenize.
  std::string code_;                     // The page's first server code in its place, with spaces for the rest.
  std::uint64_t scanned_ = 0;            // How far a meta element has been looked for.
  std::uint64_t first_informative_ = 0;  // No byte before this tells anything about the encoding.
  std::uint64_t ascii_end_ = 0;          // `first_informative_` when the encoding was last open.
  std::uint64_t utf8_end_ = 0;
};

}  // namespace charsift::loading
