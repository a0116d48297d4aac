#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/encoding.hpp"
#include "charsift/normalize.hpp"
#include "charsift/stage.hpp"

// Undoes encoding damage, such as `cafÃ©`, and leaves correct text as it is.
namespace charsift {
namespace repair {
struct Access;
struct Settings;
}  // namespace repair
namespace restore {
class Restorer;
}

struct RepairOptions {
  /// The encoding of the bytes that are not UTF-8; detected if empty. ASCII must be itself in it.
  std::optional<Encoding> legacy;
  /// Also expand HTML character references that end in `;`, however often they were escaped.
  bool references = false;
  /// Also turn curly quotes, dashes, ellipses, Latin ligatures and special spaces into ASCII.
  bool typography = false;
  /// Also normalize. This needs the full library.
  std::optional<Form> form;
  /// Also restore characters that became U+FFFD or `?`, where a guess is likely enough. It holds 8 MiB more of the
  /// text.
  bool guess = false;
  /// The bytes of an older, intact copy, from which lost characters are put back; `legacy` names its encoding too.
  /// They must outlive the repairer, which holds up to six times as much of the text.
  std::optional<std::string_view> original;
  /// For `guess`, the bytes of lexicon.bin, which must outlive the repairer. The full library has its own.
  std::string_view lexicon;
  /// Name the misreading: the encoding that the text was written in, and the one that it was wrongly read in. Then no
  /// other is undone, and this one needs less proof. The search finds a side that is left empty.
  std::optional<Encoding> written, read_as;
};

/// Another guess.
struct Alternative {
  std::string text;
  double confidence = 0;
};

/// A run of text that was changed. The views are valid only during the call that passes it.
struct Change {
  ByteRange range;
  std::uint64_t line = 0;  ///< Counted from 1.
  std::string_view before, after;
  std::string_view story;  ///< Such as "UTF-8 read as windows-1252, twice".
  /// Of a guess, and only then: the chance that it is right. A guess may change what an earlier change has written.
  std::optional<double> confidence;
  std::span<const Alternative> alternatives;  ///< The best first.
};

/// Places in the input, of which only the first is kept.
struct Places {
  std::uint64_t count = 0;
  std::uint64_t first_offset = 0, first_line = 0;
};

struct RepairReport {
  struct Story {
    std::string text;
    Places places;
  };
  std::vector<Story> stories;  ///< The changes, by what had happened.
  Places lost;                 ///< Characters that cannot be recovered: U+FFFD, or a remnant that was left.
  Places resized;              ///< Changes to the length of a string that PHP serialized.
  Places blobs;                ///< Binary data among the text, which was copied.
  bool binary = false;         ///< The input is not text, and was copied.
  Places unaligned;            ///< Runs of lost characters that `RepairOptions::original` says nothing about.

  /// Text that looks garbled and was left as it is, or bytes that were decoded although their encoding is unsure.
  struct Suspicion {
    std::string story;      ///< The likeliest explanation; empty if none fits.
    std::string runner_up;  ///< For the first place: the next likeliest that gives other text, if there is one.
    bool was_decoded = false;
    std::string text, reading;  ///< Unless `was_decoded`: the first place, and what `story` would make of it.
    Places places;
  };
  std::vector<Suspicion> suspicions;  ///< One for each story.
};

/// Any bytes in; UTF-8 out, but for binary data. It holds up to 256 KiB, because the text around a doubtful run is
/// evidence. Input with the byte order mark of UTF-16 or UTF-32 is decoded first, and positions count the decoded text.
class Repairer final : public Stage {
 public:
  using Listener = std::function<void(const Change&)>;

  /// Throws `std::invalid_argument` if an encoding in `options` has modes or does not extend ASCII (`written` and
  /// `read_as` may be UTF-16), or if `options.form` is set and only the core is linked; also if the lexicon or the
  /// original cannot be used.
  explicit Repairer(RepairOptions options = {}, Listener on_change = {});
  Repairer(Repairer&&) noexcept;
  Repairer& operator=(Repairer&&) noexcept;
  ~Repairer() override;

  Progress run(std::string_view in, std::span<char> out, bool last) override;
  /// The characters that cannot be recovered.
  [[nodiscard]] Faults faults() const noexcept override;
  [[nodiscard]] const RepairReport& report() const noexcept;

 private:
  friend struct repair::Access;
  Repairer(const repair::Settings& settings, Listener on_change, repair::Access);

  class State;
  std::unique_ptr<State> state_;
  std::unique_ptr<restore::Restorer> restorer_;  // In its place, if lost characters are to be restored.
};

Result fix(std::string_view bytes, const RepairOptions& options = {});

}  // namespace charsift
