#include "jobs/census/census.hpp"

namespace charsift::census {

std::string_view name(Suspicion suspicion) noexcept {
  constexpr std::string_view names[] = {"c1-control", "control",     "replacement-character", "bidi-control",
                                        "invisible",  "private-use", "noncharacter",          "compatibility",
                                        "mojibake",   "not-nfc",     "unknown-entity"};
  return names[static_cast<std::size_t>(suspicion)];
}

}  // namespace charsift::census
