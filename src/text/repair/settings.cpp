#include "text/repair/settings.hpp"

#include <stdexcept>
#include <utility>

#include "text/repair/catalog.hpp"

namespace charsift::repair {

Settings checked(Settings settings) {
  RepairOptions& options = settings.options;
  if (options.form && settings.normalize == nullptr) {
    throw std::invalid_argument("RepairOptions::form needs ICU; link charsift::charsift in place of charsift::core");
  }
  for (const std::optional<Encoding> named : {options.written, options.read_as}) {
    if (!named || family_of(*named)) continue;
    throw std::invalid_argument("a misreading in " + std::string(name(*named)) +
                                " cannot be undone line by line; convert the text to the encoding that it was read in, "
                                "and decode that as the one that it was written in");
  }
  if (options.written && options.written == options.read_as) {
    throw std::invalid_argument("text that was written and read in " + std::string(name(*options.written)) +
                                " is not garbled; name two encodings");
  }
  if (!options.legacy) return settings;
  const Encoding given = *std::exchange(options.legacy, read_as(*options.legacy));
  if (is_legacy_extension_of_ascii(*options.legacy)) return settings;
  throw std::invalid_argument(std::string(name(given)) + " is not a legacy encoding that can be mixed with UTF-8");
}

bool is_legacy_extension_of_ascii(Encoding encoding) noexcept {
  const std::optional<Family> family = family_of(encoding);
  return family == Family::single_byte || family == Family::double_byte;
}

}  // namespace charsift::repair
