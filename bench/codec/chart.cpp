#include <fmt/format.h>
#include <fmt/os.h>

#include <algorithm>
#include <cmath>

#include "row.hpp"

namespace charsift::bench {

// A pair of bars for each operation, on a background of its own so that it reads on dark pages too.
void write_chart(const std::vector<Outcome>& outcomes, const std::filesystem::path& path) {
  std::vector<Outcome> bars;
  std::ranges::copy_if(outcomes, std::back_inserter(bars), [](const Outcome& outcome) { return outcome.row->charted; });
  double longest = 1;
  for (const Outcome& bar : bars) longest = std::max(longest, bar.first_pass.ratio());

  constexpr int width = 820, left = 200, top = 64, bar_height = 13, pair_height = 34;
  constexpr const char* colours[] = {"#1f6fb2", "#e08a1e"};
  const double scale = (width - left - 130) / longest;
  const int bottom = top + static_cast<int>(bars.size() + 1) / 2 * pair_height;

  auto file = fmt::output_file(path.string());
  file.print(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
             R"(font-family="sans-serif" font-size="12" fill="#222">)"
             "\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n"
             R"(<text x="16" y="26" font-size="15" font-weight="bold">)"
             "Speed of charsift, as a multiple of the fastest other library's</text>\n",
             width, bottom + 26);
  for (const int kind : {0, 1}) {
    file.print(R"(<rect x="{}" y="40" width="11" height="11" fill="{}"/><text x="{}" y="50">{}</text>)"
               "\n",
               left + 70 * kind, colours[kind], left + 70 * kind + 16, kind == 0 ? "HTML" : "Plain text");
  }
  for (int i = 0; i < static_cast<int>(bars.size()); ++i) {
    const Outcome& bar = bars[i];
    const int y = top + i / 2 * pair_height + i % 2 * (bar_height + 1);
    const double length = bar.first_pass.ratio() * scale;
    if (i % 2 == 0) {
      file.print("<text x=\"{}\" y=\"{}\" text-anchor=\"end\">{}</text>\n", left - 8, y + 18, bar.row->name);
    }
    file.print(R"(<rect x="{}" y="{}" width="{:.1f}" height="{}" fill="{}"/>)"
               R"(<text x="{:.1f}" y="{}" font-size="11">{:.1f}× <tspan fill="#666">{:.1f} GB/s</tspan></text>)"
               "\n",
               left, y, length, bar_height, colours[i % 2], left + std::max(length, scale) + 5, y + 11,
               bar.first_pass.ratio(), bar.first_pass.ours);
  }
  file.print(R"(<path d="M{0:.1f} {1}V{2}" stroke="#222" stroke-dasharray="3 3"/>)"
             R"(<text x="{0:.1f}" y="{3}" text-anchor="middle">fastest peer</text>)"
             "\n</svg>\n",
             left + scale, top - 4, bottom, bottom + 14);
}

}  // namespace charsift::bench
