#include "text/repair/settings.hpp"

#include <stdexcept>
#include <utility>

namespace charsift::repair {

Settings checked(Settings settings) {
  RepairOptions& options = settings.options;
  if (options.form && settings.normalize == nullptr) {
    throw std::invalid_argument("RepairOptions::form needs ICU; link charsift::charsift in place of charsift::core");
  }
  if (!options.legacy) return settings;
  const Encoding given = *std::exchange(options.legacy, read_as(*options.legacy));
  if (is_legacy_extension_of_ascii(*options.legacy)) return settings;
  throw std::invalid_argument(std::string(name(given)) + " is not a legacy encoding that can be mixed with UTF-8");
}

bool is_legacy_extension_of_ascii(Encoding encoding) noexcept {
  return encoding > Encoding::utf_8 && encoding < Encoding::replacement && encoding != Encoding::iso_2022_jp;
}

}  // namespace charsift::repair
