#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/repair.hpp"
#include "text/repair/blobs.hpp"
#include "text/repair/repairs.hpp"
#include "text/repair/settings.hpp"
#include "text/repair/shortcut.hpp"
#include "text/repair/strays.hpp"
#include "text/repair/suspicion.hpp"

namespace charsift::repair {

inline constexpr std::size_t window_size = 256 << 10;

/// The outcome for the start of a window.
struct Mended : Repairs {
  std::size_t size = 0;          ///< How many bytes it covers. The next window starts there.
  std::vector<ByteRange> blobs;  ///< Those that start here.
};

/// Repairs a stream window by window, and carries the evidence from each to the next.
class Mender {
 public:
  explicit Mender(const Settings& settings)
      : options_(settings.options), normalize_(settings.normalize), strays_(options_.legacy) {}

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

  std::string_view tell(Story story);

  RepairOptions options_;
  decltype(Settings::normalize) normalize_;
  std::map<Story, std::string> stories_;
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
