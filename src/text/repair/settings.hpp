#pragma once

#include <span>
#include <string>
#include <string_view>

#include "charsift/repair.hpp"

namespace charsift::repair {

struct Remnant;

/// Is told what the restoring of lost characters needs, before the changes there. Ranges count the input's bytes.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void on_remnant(ByteRange range, const Remnant& remnant) = 0;
  /// In order: the values of JSON, or those of some columns, that may have lost characters.
  virtual void on_selected(ByteRange range) = 0;
};
struct Weights;

/// The public options, and what only the library's own callers choose.
struct Settings {
  RepairOptions options;
  /// Serves `options.form`. The core has no normalization, so the full library passes `charsift::normalize` in.
  std::string (*normalize)(std::string_view, Form) = nullptr;
  Observer* observer = nullptr;

  // For the fitting tool and the benchmark. They must outlive the repairer.
  const Weights* weights = nullptr;    ///< In place of the fitted ones.
  std::span<const Encoding> left_out;  ///< Encodings that the search is not to know.
};

/// Throws `std::invalid_argument` for settings that cannot be followed.
[[nodiscard]] Settings checked(Settings settings);

/// Whether text in `encoding` can stand in one file with UTF-8: it has no modes, and ASCII is itself in it.
[[nodiscard]] bool is_legacy_extension_of_ascii(Encoding encoding) noexcept;

}  // namespace charsift::repair
