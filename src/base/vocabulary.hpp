#pragma once

#include <string_view>

namespace charsift {

/// What one front end calls the options that a warning may advise.
struct Vocabulary {
  std::string_view from, trust_bytes;
};

inline constexpr Vocabulary cpp_vocabulary{"SniffOptions::from", "Trust::bytes"};
inline constexpr Vocabulary command_vocabulary{"--from", "--trust bytes"};
/// Of Python and C.
inline constexpr Vocabulary binding_vocabulary{"the option encoding", "trust=\"bytes\""};

}  // namespace charsift
