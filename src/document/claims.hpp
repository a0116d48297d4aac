#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "charsift/encoding.hpp"
#include "text/detect/guess.hpp"

// What speaks for an encoding besides the bytes, and how far the bytes must go to overcome it.
namespace charsift::loading {

/// Strongest first.
enum class Claimant : std::uint8_t {
  declaration,  ///< The document itself, its header, its server's configuration, or the user.
  using_pages,  ///< The pages of its own site that include it, or load it as a script or style sheet.
  hint,         ///< A page that links to it, a misspelt label, or one that its code may print.
  neighbours,   ///< The files beside it.
  preference,   ///< The user's default.
};

struct Claim {
  Encoding encoding;
  Claimant claimant;
  double share = 1;  ///< Of the pages or files that make it.
};

/// The detector's head start for each encoding. Of equally strong claims, the earlier one leads.
[[nodiscard]] std::vector<detection::Claim> weigh_claims(std::span<const Claim> claims);

}  // namespace charsift::loading
