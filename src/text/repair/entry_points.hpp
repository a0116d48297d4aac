#pragma once

#include <utility>

#include "charsift/repair.hpp"
#include "text/repair/settings.hpp"

// The core and the full library each define `Repairer`'s public constructor, `fix` and `settings_for` in an object file
// that holds nothing else: text/repair/core_only and text/unicode/repair. A linker takes the first that it finds, so a
// program that links the full library gets those that can normalize.
namespace charsift::repair {

[[nodiscard]] Settings settings_for(const RepairOptions& options);

struct Access {
  [[nodiscard]] static Repairer make(const Settings& settings, Repairer::Listener on_change = {}) {
    return {settings, std::move(on_change), Access{}};
  }
};

}  // namespace charsift::repair
