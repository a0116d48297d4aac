#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "charsift/repair.hpp"
#include "charsift/stage.hpp"

// Undoes encoding damage inside JSON, CSV, HTML and XML, and changes no other byte.
namespace charsift {
namespace repair {
/// Not for callers. The core and the full library each define it, and the inline code below leaves that choice to the
/// program's own link.
Settings settings_for(const RepairOptions& options);
}  // namespace repair

/// `json` includes JSON Lines, and `csv` any usual separator.
enum class Syntax : std::uint8_t { automatic, text, json, csv, html, xml };

struct SyntaxOptions {
  /// If automatic, it comes from the extension of `file_name`, else from the content.
  Syntax type = Syntax::automatic;
  std::string file_name;
  /// If any, only these are repaired. In JSON: keys at any depth, or paths such as `user.name`, with all that they
  /// hold. In CSV: the titles of columns, or their numbers from 1.
  std::vector<std::string> fields;
};

struct RepairWarning {
  std::string_view code;  ///< In static storage, and the same in every release. The manual lists the codes.
  std::string sentence;
};

/// A `Repairer` that reads through escapes and references, writes each repair as the damage was written, and takes each
/// key or column as its own evidence. It holds up to 1 MiB of input. Changes are given as they stand in the document.
class DocumentRepairer final : public Stage {
 public:
  /// Throws as `Repairer` does, and `std::invalid_argument` for fields in a type that has none.
  explicit DocumentRepairer(const RepairOptions& options = {}, SyntaxOptions syntax = {},
                            Repairer::Listener on_change = {})
      : DocumentRepairer(&repair::settings_for, options, std::move(syntax), std::move(on_change)) {}
  DocumentRepairer(DocumentRepairer&&) noexcept;
  DocumentRepairer& operator=(DocumentRepairer&&) noexcept;
  ~DocumentRepairer() override;

  Progress run(std::string_view in, std::span<char> out, bool last) override;
  /// The characters that cannot be recovered.
  [[nodiscard]] Faults faults() const noexcept override;

  /// Its `binary` is right from the first output on, and all else once the stream has ended.
  [[nodiscard]] const RepairReport& report() const noexcept;
  /// What the user must know beyond the repairs, once the stream has ended.
  [[nodiscard]] std::vector<RepairWarning> warnings() const;
  /// What the input is read as; `automatic` until its start has been seen.
  [[nodiscard]] Syntax syntax() const noexcept;

 private:
  DocumentRepairer(repair::Settings (*settings_for)(const RepairOptions&), const RepairOptions& options,
                   SyntaxOptions syntax, Repairer::Listener on_change);

  class State;
  std::unique_ptr<Stage> stage_;  // The state, or what restores lost characters around it.
  const State* state_ = nullptr;
  const RepairReport* report_ = nullptr;
};

}  // namespace charsift
