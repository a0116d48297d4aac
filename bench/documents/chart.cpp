#include "chart.hpp"

#include <fmt/format.h>
#include <fmt/os.h>

#include <algorithm>

namespace charsift::bench {

// On a background of its own, so that it reads on dark pages too.
void write_chart(std::span<const Bar> bars, const std::filesystem::path& path) {
  double longest = 1;
  for (const Bar& bar : bars) longest = std::max(longest, bar.ours / bar.peer);

  constexpr int width = 820, left = 330, top = 64, bar_height = 16, row_height = 26;
  const double scale = (width - left - 130) / longest;
  const int bottom = top + static_cast<int>(bars.size()) * row_height;

  auto file = fmt::output_file(path.string());
  file.print(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
             R"(font-family="sans-serif" font-size="12" fill="#222">)"
             "\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n"
             R"(<text x="16" y="26" font-size="15" font-weight="bold">)"
             "Speed of decode_document on a stream of real pages</text>\n"
             R"(<text x="16" y="45" fill="#666">The peer is encoding_rs behind a plain search for a label, )"
             "and compact_enc_det where there is none.</text>\n",
             width, bottom + 26);
  int y = top;
  for (const Bar& bar : bars) {
    const double ratio = bar.ours / bar.peer;
    file.print(R"(<text x="{}" y="{}" text-anchor="end">{}</text>)"
               "\n",
               left - 8, y + 12, bar.name);
    file.print(R"(<rect x="{}" y="{}" width="{:.1f}" height="{}" fill="#1f6fb2"/>)"
               R"(<text x="{:.1f}" y="{}">{:.1f}× <tspan fill="#666">{:.1f} GB/s</tspan></text>)"
               "\n",
               left, y, ratio * scale, bar_height, left + std::max(ratio, 1.0) * scale + 5, y + 12, ratio, bar.ours);
    y += row_height;
  }
  file.print(R"(<path d="M{0:.1f} {1}V{2}" stroke="#222" stroke-dasharray="3 3"/>)"
             R"(<text x="{0:.1f}" y="{3}" text-anchor="middle">the peer</text>)"
             "\n</svg>\n",
             left + scale, top - 4, bottom, bottom + 14);
}

}  // namespace charsift::bench
