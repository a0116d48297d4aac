#include "text/detect/hints.hpp"

#include "base/ascii.hpp"
#include "base/families.hpp"
#include "text/detect/languages.hpp"

namespace charsift::detection {
namespace {

constexpr int language_hint_weight = model::nats(6), domain_weight = model::nats(4);

// Domains, then their languages. Those that are mostly sold abroad, such as .co, .me and .tv, say nothing.
constexpr std::string_view domain_languages =
    "ru su рф xn--p1ai kz kg tj uz=ru;ua укр xn--j1amh=uk ru;by бел xn--90ais=be ru;bg бг xn--90ae=bg;"
    "rs срб xn--90a3ac=sr hr;mk мкд xn--d1alf=mk;ba=bs hr sr;hr=hr;si=sl;pl=pl;cz=cs;sk=sk;hu=hu;ro=ro;md=ro ru;"
    "lt=lt;lv=lv;ee=et;gr ελ xn--qxam=el;cy=el tr;tr az=tr;il=he;ir=fa;pk=ur;af=fa;"
    "sa ae eg jo kw qa bh om sy iq ye lb ps sd=ar;ma dz tn=ar fr;th ไทย xn--o3cw4h=th;vn=vi;"
    "cn 中国 xn--fiqs8s=zh-Hans;sg=zh-Hans en;tw hk mo 台灣 香港 xn--kpry57d xn--j6w193g=zh-Hant;jp=ja;"
    "kr kp 한국 xn--3e0b707e=ko;de at li=de;ch=de fr it;fr=fr;be=nl fr;lu=fr de;nl=nl;it=it;pt br=pt;"
    "es=es ca gl eu;mx ar cl pe ve uy ec bo py cu=es;cat ad=ca;gal=gl;eus=eu;se=sv;no=no;dk=da;fi=fi sv;is=is;fo=fo;"
    "al=sq;mt=mt en;ie=en ga;uk=en cy;za=en af;ca=en fr;us au nz gov edu mil=en";

std::string_view top_level_domain(std::string_view url) noexcept {
  url = trim(url);
  if (const std::size_t slashes = url.find("//"); slashes != url.npos && slashes == url.find('/')) {
    url.remove_prefix(slashes + 2);
  }
  std::string_view host = take_until(url, "/\\?#");
  host.remove_prefix(host.rfind('@') + 1);
  host = trim_end(take_until(host, ":"), ".");
  return host.substr(host.rfind('.') + 1);
}

/// Removes and returns the first item of a list.
std::string_view take_item(std::string_view& list, std::string_view separator) noexcept {
  const std::string_view item = take_until(list, separator);
  take_prefix(list, separator);
  return item;
}

std::string_view languages_of_domain(std::string_view domain) {
  if (domain.empty() || domain.find_first_of(" =;") != domain.npos) return {};
  const std::string wanted = lowercase(domain);
  constexpr std::string_view table = domain_languages;
  for (std::size_t at = table.find(wanted); at != table.npos; at = table.find(wanted, at + 1)) {
    std::string_view rest = table.substr(at + wanted.size());
    const bool is_whole =
        (at == 0 || table[at - 1] == ' ' || table[at - 1] == ';') && (rest.starts_with(' ') || rest.starts_with('='));
    if (!is_whole) continue;
    take_until(rest, "=;");
    if (take_prefix(rest, "=")) return take_until(rest, ";");  // Else it was a language.
  }
  return {};
}

void favour(std::string_view tag, int weight, model::Costs& costs) noexcept {
  // The detector's Norwegian stands for both written standards.
  auto found = model::find_language(tag);
  if (!found) return;
  if (std::string_view(model::language_tags[*found]) == "nn") found = model::find_language("no");
  // Hebrew is there twice, in logical and in visual order.
  for (model::Language language = 0; language < model::common_language_count; ++language) {
    if (std::string_view(model::language_tags[language]) == model::language_tags[*found]) {
      costs.by_language[language] = static_cast<std::int16_t>(costs.by_language[language] - weight);
    }
  }
}

}  // namespace

model::Costs hint_costs(const DetectOptions& options) {
  model::Costs costs = model::Costs::zero();
  if (!options.language.empty()) favour(trim(options.language), language_hint_weight, costs);
  if (!options.url.empty()) {
    for (std::string_view tags = languages_of_domain(top_level_domain(options.url)); !tags.empty();) {
      favour(take_item(tags, " "), domain_weight, costs);
    }
  }
  return costs;
}

Encoding decoder_of(Encoding encoding) noexcept {
  if (encoding == Encoding::gb18030) return Encoding::gbk;
  return encoding == Encoding::iso_8859_8_i ? Encoding::iso_8859_8 : read_as(encoding);
}

std::optional<Encoding> allowed_name(Encoding encoding, const DetectOptions& options) noexcept {
  if (std::ranges::none_of(options.candidates, is_detectable)) {
    return !is_beyond_web(encoding) || options.dos ? std::optional(encoding) : std::nullopt;
  }
  const auto found = std::ranges::find(options.candidates, decoder_of(encoding), decoder_of);
  return found == options.candidates.end() ? std::nullopt : std::optional(read_as(*found));
}

}  // namespace charsift::detection
