#include <algorithm>
#include <utility>

#include "base/whole_text.hpp"
#include "document/fix/value_finder.hpp"

namespace charsift::fixing {
namespace {

class MarkupFinder final : public ValueFinder {
 public:
  MarkupFinder(const FinderOptions& options, markup::Scanner scanner, bool is_xhtml)
      : scanner_(std::move(scanner)), asks_more_(options.asks_more()), is_xhtml_(is_xhtml) {}

  std::size_t find(std::string_view window, std::size_t /*at*/, bool last, Found& found) override {
    if (!last) {
      const std::size_t tag = window.rfind('<');
      const bool has_late_tag = tag != window.npos && tag >= window.size() / 2;
      window = window.substr(0, has_late_tag ? tag : find_cut(window, {Escaping::Kind::references}));
    }
    // The scanner may give one value in several pieces.
    Value value{0, 0};
    const auto finish_value = [&] {
      const std::string_view raw = window.substr(value.begin, value.end - value.begin);
      if (raw.find('&') != raw.npos || (asks_more_ && !is_all_ascii(raw))) {
        found.values.push_back(value);
      }
    };
    for (std::string_view rest = window; const auto piece = scanner_.next(rest, last);) {
      const bool is_value = piece->part == markup::Part::text || piece->part == markup::Part::attribute_value;
      if (!is_value && !(asks_more_ && piece->part == markup::Part::cdata)) continue;
      // What the scanner has held back belongs to the last window.
      const auto place = [this](std::uint64_t at) { return static_cast<std::size_t>(std::max(at, offset_) - offset_); };
      if (!is_value) {
        if (found.cdata.empty() || found.cdata.back().end != place(piece->offset))
          found.cdata.push_back({place(piece->offset), 0});
        found.cdata.back().end = place(piece->offset + piece->bytes.size());
        continue;
      }
      if (place(piece->offset) != value.end || value.begin == value.end) {
        finish_value();
        value.begin = place(piece->offset);
        value.escaping = {.kind = Escaping::Kind::references, .context = context_of(*piece), .is_xhtml = is_xhtml_};
      }
      value.end = place(piece->offset + piece->bytes.size());
    }
    finish_value();
    offset_ += window.size();
    return window.size();
  }

 private:
  [[nodiscard]] Context context_of(const markup::Piece& piece) const noexcept {
    const bool is_xml = scanner_.dialect() == markup::Dialect::xml;
    if (piece.part == markup::Part::text) return is_xml ? Context::xml : Context::text;
    return is_xml ? Context::xml_attribute : scanner_.quote() != 0 ? Context::attribute : Context::unquoted;
  }

  markup::Scanner scanner_;
  bool asks_more_, is_xhtml_;
  std::uint64_t offset_ = 0;  // Of the window.
};

}  // namespace

std::unique_ptr<ValueFinder> make_markup_finder(const FinderOptions& options, markup::Scanner scanner, bool is_xhtml) {
  return std::make_unique<MarkupFinder>(options, std::move(scanner), is_xhtml);
}

}  // namespace charsift::fixing
