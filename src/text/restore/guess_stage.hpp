#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <string_view>

#include "base/position.hpp"
#include "charsift/backlog.hpp"
#include "charsift/repair.hpp"
#include "syntax/php_serialized.hpp"
#include "text/restore/guesser.hpp"

namespace charsift::restore {

/// Guesses lost characters in repaired text. It reads `lookahead` bytes ahead, to learn the words that are intact.
class GuessStage final : public Stage {
 public:
  static constexpr std::size_t passage_size = 64 << 10, lookahead = 8 << 20;

  /// What the stage asks and tells. Ranges count the bytes of its input.
  class Client {
   public:
    virtual ~Client() = default;
    /// These two are first asked once there is input.
    [[nodiscard]] virtual bool is_binary() const = 0;
    [[nodiscard]] virtual Escapes escapes() const = 0;
    [[nodiscard]] virtual bool may_change(ByteRange range) const = 0;
    virtual void on_guess(const Change& change, bool resizes_serialized_string) = 0;
    virtual void on_lost(ByteRange range, std::uint64_t line) = 0;
    /// Nothing before `offset` will be named again.
    virtual void on_progress(std::uint64_t offset) = 0;
  };

  /// Throws as `Lexicon` does.
  GuessStage(std::string_view lexicon, bool lists_alternatives, Client& client);

  /// Learns the words of well-formed text from elsewhere.
  void learn(std::string_view text, Escapes escapes);
  /// Before the input at that offset is given. Offsets increase.
  void add_remnant(const PlacedRemnant& remnant) { remnants_.push_back(remnant); }

  Progress run(std::string_view in, std::span<char> out, bool last) override;

 private:
  void take_passage(std::string_view bytes);
  void write(std::string_view bytes, const Guesser::Findings& findings);

  Client& client_;
  Guesser guesser_;
  Passage passage_;
  std::string unlearned_;            // Less than a passage and a byte.
  std::deque<std::string> learned_;  // Passages.
  std::size_t learned_size_ = 0;
  std::deque<PlacedRemnant> remnants_;
  std::uint64_t offset_ = 0;  // Of the first passage.
  PositionCounter lines_;
  php::SerializedStrings serialized_;
  detail::Backlog backlog_;
};

}  // namespace charsift::restore
