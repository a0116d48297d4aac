#include "base/tables/indexes.hpp"

namespace charsift::index {
namespace {

// In the order of the enumeration, from IBM866. ISO-8859-8-I shares ISO-8859-8's index.
constexpr SingleByte web_single_byte[] = {
    {
#include "base/tables/index_ibm866.inc"
    },
    {
#include "base/tables/index_iso_8859_2.inc"
    },
    {
#include "base/tables/index_iso_8859_3.inc"
    },
    {
#include "base/tables/index_iso_8859_4.inc"
    },
    {
#include "base/tables/index_iso_8859_5.inc"
    },
    {
#include "base/tables/index_iso_8859_6.inc"
    },
    {
#include "base/tables/index_iso_8859_7.inc"
    },
    {
#include "base/tables/index_iso_8859_8.inc"
    },
    {
#include "base/tables/index_iso_8859_8.inc"
    },
    {
#include "base/tables/index_iso_8859_10.inc"
    },
    {
#include "base/tables/index_iso_8859_13.inc"
    },
    {
#include "base/tables/index_iso_8859_14.inc"
    },
    {
#include "base/tables/index_iso_8859_15.inc"
    },
    {
#include "base/tables/index_iso_8859_16.inc"
    },
    {
#include "base/tables/index_koi8_r.inc"
    },
    {
#include "base/tables/index_koi8_u.inc"
    },
    {
#include "base/tables/index_macintosh.inc"
    },
    {
#include "base/tables/index_windows_874.inc"
    },
    {
#include "base/tables/index_windows_1250.inc"
    },
    {
#include "base/tables/index_windows_1251.inc"
    },
    {
#include "base/tables/index_windows_1252.inc"
    },
    {
#include "base/tables/index_windows_1253.inc"
    },
    {
#include "base/tables/index_windows_1254.inc"
    },
    {
#include "base/tables/index_windows_1255.inc"
    },
    {
#include "base/tables/index_windows_1256.inc"
    },
    {
#include "base/tables/index_windows_1257.inc"
    },
    {
#include "base/tables/index_windows_1258.inc"
    },
    {
#include "base/tables/index_x_mac_cyrillic.inc"
    },
};

constexpr const SingleByte& web(Encoding encoding) {
  return web_single_byte[static_cast<std::size_t>(encoding) - static_cast<std::size_t>(Encoding::ibm866)];
}

// An ISO page is its Windows superset with C1 controls at 80-9F.
constexpr SingleByte with_c1_controls(SingleByte table) {
  for (char16_t pointer = 0; pointer < 0x20; ++pointer) table[pointer] = static_cast<char16_t>(0x80 + pointer);
  return table;
}

// In the order of the enumeration, from x-user-defined.
constexpr SingleByte derived_single_byte[] = {
    [] {
      SingleByte x_user_defined{};
      for (char16_t pointer = 0; pointer < 0x80; ++pointer) {
        x_user_defined[pointer] = static_cast<char16_t>(0xF780 + pointer);
      }
      return x_user_defined;
    }(),
    {},  // US-ASCII
    with_c1_controls(web(Encoding::windows_1252)),
    with_c1_controls(web(Encoding::windows_1254)),
    with_c1_controls(web(Encoding::windows_874)),
    [] {
      SingleByte tis_620 = web(Encoding::windows_874);
      for (std::size_t pointer = 0; pointer <= 0x20; ++pointer) tis_620[pointer] = 0;
      return tis_620;
    }(),
};

}  // namespace

const SingleByte& web_upper_half(Encoding encoding) noexcept {
  if (encoding < Encoding::x_user_defined) return web(encoding);
  return derived_single_byte[static_cast<std::size_t>(encoding) - static_cast<std::size_t>(Encoding::x_user_defined)];
}

constinit const std::array<char32_t, 126 * 157> big5 = {
#include "base/tables/index_big5.inc"
};

constinit const std::array<char16_t, 126 * 190> euc_kr = {
#include "base/tables/index_euc_kr.inc"
};

constinit const std::array<char16_t, 126 * 190> gb18030 = {
#include "base/tables/index_gb18030.inc"
};

constinit const std::array<char16_t, 60 * 188> jis0208 = {
#include "base/tables/index_jis0208.inc"
};

constinit const std::array<char16_t, 94 * 94> jis0212 = {
#include "base/tables/index_jis0212.inc"
};

constinit const std::array<char16_t, 63> iso_2022_jp_katakana = {
#include "base/tables/index_iso_2022_jp_katakana.inc"
};

constinit const std::array<Range, 207> gb18030_ranges = {{
#include "base/tables/index_gb18030_ranges.inc"
}};

}  // namespace charsift::index
