#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/repair.hpp"
#include "text/repair/blobs.hpp"
#include "text/repair/shortcut.hpp"
#include "text/repair/strays.hpp"
#include "text/repair/suspicion.hpp"

namespace charsift::repair {

inline constexpr std::size_t window_size = 256 << 10;

/// Replaces the bytes of a window from `begin` to `end`.
struct Patch {
  std::size_t begin, end;
  std::size_t text_begin, text_end;  ///< In `Mended::text`.
  Story story;
};

/// The outcome for the start of a window. Each list is in order.
struct Mended {
  std::size_t size = 0;  ///< How many bytes it covers. The next window starts there.
  std::vector<Patch> patches;
  std::string text;
  std::vector<ByteRange> lost, blobs;  ///< Of blobs, those that start here.

  [[nodiscard]] std::string_view replacement(const Patch& patch) const noexcept {
    return std::string_view(text).substr(patch.text_begin, patch.text_end - patch.text_begin);
  }
};

/// Repairs a stream window by window, and carries the evidence from each to the next.
class Mender {
 public:
  explicit Mender(const RepairOptions& options) : options_(options), strays_(options.legacy) {}

  /// `window` has `window_size` bytes unless it is the last. The result is valid until the next call.
  const Mended& mend(std::string_view window, bool last);

 private:
  /// Deeper misreadings are undone too, but without evidence.
  static constexpr std::size_t counted_depths = 3;
  using Evidence = std::array<Counts, counted_depths>;

  void mask_blobs(bool well_formed);
  void keep_new_blobs();
  void mend_passages(std::size_t limit);
  std::size_t next_trouble(std::size_t from, std::size_t limit);
  std::size_t mend_passage(std::size_t begin, std::size_t end);
  bool take_shortcut(std::size_t begin, std::size_t end);
  void count_verdict(std::size_t depth, Verdict verdict);
  void undo_misreadings(bool cut);
  [[nodiscard]] bool is_credible(Verdict verdict, const Leaning& leaning) const noexcept;
  bool respell();
  [[nodiscard]] bool starts_field(std::size_t offset) const noexcept;
  void record(std::size_t count, std::size_t end);
  bool weigh_evidence(Evidence& total);

  RepairOptions options_;
  SqlBlobs sql_blobs_;
  StrayReader strays_;
  Suspicion suspicion_;
  Judge judge_;
  Shortcut shortcut_;
  Evidence earlier_{}, here_{};
  std::array<Leaning, counted_depths> leanings_{};

  std::string_view window_;
  std::string masked_;
  bool starts_in_blob_ = false;
  bool last_ = false, starts_field_ = true, has_strays_ = false;
  bool took_shortcut_ = false;  // If so, the next line is likely to take it too.
  std::size_t valid_end_ = 0;   // Where the well-formed UTF-8 that is being scanned ends.
  Passage passage_;
  std::string utf8_;
  Mended mended_;
};

}  // namespace charsift::repair
