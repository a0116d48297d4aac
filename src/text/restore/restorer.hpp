#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "charsift/repair.hpp"
#include "text/repair/settings.hpp"
#include "text/restore/guess_stage.hpp"
#include "text/restore/offset_map.hpp"

namespace charsift::restore {

class OriginalStage;

/// A repair between the two ways to bring back lost characters: the original goes first, because what the damage left
/// can look like mojibake, and guesses come last. Changes and reports count the bytes of the whole's input.
class Restorer final : public Stage, private GuessStage::Client, private repair::Observer {
 public:
  /// The repair in the middle.
  struct Middle {
    std::unique_ptr<Stage> stage;
    const RepairReport* report;
    std::function<Escapes()> escapes = [] { return Escapes::none; };
    /// Whether guesses are only for the ranges that it tells its observer.
    std::function<bool()> selects = [] { return false; };
  };
  using MakeMiddle = std::function<Middle(const repair::Settings&, Repairer::Listener)>;

  [[nodiscard]] static bool is_needed(const RepairOptions& options) noexcept {
    return options.guess || options.original;
  }

  /// Throws `std::invalid_argument` for a lexicon or an original that cannot be used.
  Restorer(const repair::Settings& settings, Repairer::Listener on_change, const MakeMiddle& make_middle);
  Restorer(const Restorer&) = delete;
  Restorer& operator=(const Restorer&) = delete;
  ~Restorer() override;

  Progress run(std::string_view in, std::span<char> out, bool last) override;
  [[nodiscard]] Faults faults() const noexcept override;
  /// Its `binary` is right from the first output on, and all else once the stream has ended.
  [[nodiscard]] const RepairReport& report() const noexcept { return report_; }
  /// Whether a change has put UTF-8 beyond ASCII into the output.
  [[nodiscard]] bool has_written_utf8() const noexcept { return has_written_utf8_; }

 private:
  void tell(const Change& change);
  void on_repair(const Change& change);
  void finish_report();

  [[nodiscard]] bool is_binary() const override { return middle_.report->binary; }
  [[nodiscard]] Escapes escapes() const override { return middle_.escapes(); }
  [[nodiscard]] bool may_change(ByteRange range) const override;
  void on_guess(const Change& change, bool resizes_serialized_string) override;
  void on_lost(ByteRange range, std::uint64_t line) override;
  void on_progress(std::uint64_t offset) override;
  void on_remnant(ByteRange range, const repair::Remnant& remnant) override;
  void on_selected(ByteRange range) override;

  Repairer::Listener on_change_;
  Middle middle_;  // Its stage has moved to `chain_`, which owns the other two as well.
  const Stage* repair_ = nullptr;
  const OriginalStage* original_ = nullptr;
  GuessStage* guesses_ = nullptr;
  std::optional<Chain> chain_;

  OffsetMap before_original_, before_repair_;
  std::map<std::uint64_t, repair::Remnant> remnants_;  // By their offset in the repair's input, until they are changed.
  std::deque<ByteRange> selected_;
  Passage replacement_;
  RepairReport report_;
  Faults faults_;
  bool is_finished_ = false, has_written_utf8_ = false;
};

}  // namespace charsift::restore
