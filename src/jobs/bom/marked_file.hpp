#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "charsift/encoding.hpp"
#include "charsift/sniff.hpp"
#include "os/file.hpp"

// Finding, removing and adding byte order marks. No other byte is ever changed.
namespace charsift::bom {

struct Mark {
  enum class Kind : std::uint8_t {
    leading,
    inner,    ///< U+FEFF behind the start, as joining files leaves it.
    misread,  ///< The text `ï»¿`: a UTF-8 mark that was read as windows-1252 and saved again.
  };
  Kind kind;
  std::uint64_t offset, line;
};

[[nodiscard]] std::string_view name(Mark::Kind kind) noexcept;

/// What to remove besides the marks at the start.
struct StripOptions {
  bool inner = false, misread = false;
};

struct MarkChanges {
  std::uint64_t removed = 0;
  std::optional<Mark> first_removed;
  /// Set if the work stopped here because the file, against first appearances, is not valid in its encoding.
  std::optional<std::uint64_t> malformed_at;
};

/// Reads the start of a file to judge it. One of `list`, `strip`, `add` and `copy` then streams the whole.
class MarkedFile {
 public:
  using Sink = std::function<void(std::string_view)>;

  MarkedFile(os::File& file, const SniffOptions& options);

  [[nodiscard]] Encoding encoding() const noexcept { return decision_.encoding; }
  [[nodiscard]] bool is_binary() const noexcept { return decision_.binary; }
  [[nodiscard]] bool has_leading_mark() const noexcept { return decision_.source == Source::bom; }
  /// Whether nothing but its leading mark tells how to read the file. `strip` keeps such a mark.
  [[nodiscard]] bool needs_its_mark() const noexcept;
  /// Whether `strip` could find anything to remove.
  [[nodiscard]] bool may_strip(StripOptions options) const;

  /// Each is a phrase, or empty: why no mark may be added, what one would break, and what removing it would.
  [[nodiscard]] std::string obstacle_to_adding() const;
  [[nodiscard]] std::string_view risk_of_adding() const noexcept;
  [[nodiscard]] std::string risk_of_stripping() const;

  void list(const std::function<void(const Mark&)>& report);
  MarkChanges strip(StripOptions options, const Sink& sink);
  /// Needs a file with no leading mark and no obstacle.
  MarkChanges add(const Sink& sink);
  void copy(const Sink& sink);

 private:
  std::optional<std::uint64_t> read(bool validate, const std::function<void(std::string_view, bool last)>& take);
  std::optional<std::uint64_t> scan(bool validate, const std::function<bool(const Mark&)>& removes, const Sink& sink);

  os::File& file_;
  std::string head_;
  bool ended_ = false;  // `head_` is the whole file.
  Decision decision_;
};

}  // namespace charsift::bom
