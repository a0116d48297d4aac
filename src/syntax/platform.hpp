#pragma once

#include <cstdint>

namespace charsift {

/// What runs a file on the server.
enum class Platform : std::uint8_t {
  none,
  php,
  perl,
  jsp,
  asp,       ///< Classic ASP.
  dotnet,    ///< ASP.NET.
  other,     ///< An interpreter whose directives are not known here.
  compiled,  ///< It is built beforehand, so the server never sees the source.
};

/// Whether the server decodes each source file, and encodes the page anew. PHP and Perl pass bytes through.
constexpr bool decodes_sources(Platform platform) noexcept {
  return platform == Platform::jsp || platform == Platform::asp || platform == Platform::dotnet;
}

}  // namespace charsift
