#include <algorithm>

#include "charsift/escape.hpp"
#include "charsift/normalize.hpp"
#include "charsift/percent.hpp"
#include "charsift/repair.hpp"
#include "charsift/url.hpp"
#include "fuzz/target.hpp"

namespace charsift::test {
namespace {

void references(FuzzInput input) {
  const EscapeOptions options{input.up_to(Context::xhtml), input.up_to(ReferenceStyle::named), input.flag()};
  const std::string_view text = input.document();
  const Schedule schedule = input.schedule();
  const std::string read = require_any_schedule_agrees([&] { return Unescaper(options.context); }, text, schedule);
  require(is_utf8(read) || !is_utf8(text));
  require_any_schedule_agrees([&] { return Escaper(options); }, text, schedule);
  if (const Result escaped = escape(text, options); escaped.ok() && !text.empty()) {
    require(unescape(escaped.text, options.context).text == text);
  }
}

void percent_encoding(FuzzInput input) {
  const PercentSet set = input.up_to(PercentSet::strict);
  const Encoding chosen = input.up_to(Encoding::x_user_defined);
  const Encoding encoding = input.flag() || set == PercentSet::mailto ? Encoding::utf_8 : chosen;
  const bool flag = input.flag();
  const std::string_view text = input.document();
  const Schedule schedule = input.schedule();
  require_any_schedule_agrees([&] { return PercentEncoder({set, encoding, flag}); }, text, schedule);
  require_any_schedule_agrees([&] { return PercentDecoder(set); }, text, schedule);
  require_any_schedule_agrees([&] { return PercentDecoder(set, encoding); }, text, schedule);
  require_any_schedule_agrees([&] { return UrlEncoder({encoding, flag}); }, text, schedule);
  require_any_schedule_agrees([] { return DataUrlDecoder(); }, text, schedule);
  require(percent_decode(percent_encode(text)) == text);
  if (const auto value = parse_extended_value(text)) {
    require(parse_extended_value(serialize_extended_value(*value)).value().text == value->text);
  }
}

void normalization(FuzzInput input) {
  const Form form = input.up_to(Form::nfkd);
  const std::string text =
      require_any_schedule_agrees([&] { return Normalizer(form); }, input.document(), input.schedule());
  require(text == normalize(input.document(), form) && is_normalized(text, form));
  require(is_normalized(input.document(), form) == (text == input.document()));
}

void repairing(FuzzInput input) {
  const std::string_view bytes = input.document();
  const bool asks_more = input.number(4) == 0;
  const RepairOptions options{.references = asks_more, .typography = asks_more};
  const std::string text = require_any_schedule_agrees([&] { return Repairer(options); }, bytes, input.schedule());

  // The list of changes is complete, and only binary data is left malformed.
  std::string replayed;
  std::size_t copied = 0;
  Repairer repairer(options, [&](const Change& change) {
    replayed.append(bytes.substr(copied, change.range.begin - copied)).append(change.after);
    copied = change.range.end;
  });
  run_stage(repairer, bytes);
  require(is_utf8(text) || repairer.report().binary || repairer.report().blobs.count > 0);
  const bool is_wide = bytes.starts_with("\xFF\xFE") || bytes.substr(0, 4).find("\xFE\xFF") != bytes.npos;
  if (is_wide) return;
  require(replayed.append(bytes.substr(copied)) == text);
  if (asks_more) return;
  for (const char syntax : std::string_view("\"',;\t\r\n")) {
    require(std::ranges::count(text, syntax) == std::ranges::count(bytes, syntax));
  }
}

}  // namespace

std::vector<FuzzTarget> text_targets() {
  return {{"references",
           references,
           {"a &amp; b &notin; &notit; &#146; &#x1F600 &#0; &#xD800; &ampx=1 &nvlt; <é \"'`\r\n"}},
          {"percent_encoding",
           percent_encoding,
           {" https://ü:p@例え.jp/a b/%zz%41?q=日本 €&x=%82%A0+#é\r\n", "data:text/html;charset=x;base64,PHA+ 6Q%3D=#a",
            "UTF-8'en'%E2%82%AC%20rates"}},
          {"normalization",
           normalization,
           {"e\u0301\u0323 Việt ﬁ ㌀ 각 \u1100\u1161\u11A8 \u0F73\u0344 Å \U0001D15E plain text"}},
          {"repairing",
           repairing,
           {"ï»¿Itâ€™s a cafÃƒÂ©, voilÃ  \u0093so\u0094 \xED\xA0\xBD\xED\xB8\x80 &amp;eacute;\r\n",
            "Ïðèâåò, ìèð; РџСЂРёРІРµС‚ рТЙЧЕФ 鏃犳硶鎵撳紑 縺薙ｓ縺ｫ縺｡縺ｯ ÄãºÃÊÀ½ç\n",
            "INSERT INTO t VALUES ('\x95\\\\\x8E\xA6\x82\xB7\x82\xE9',_binary '\xFF\x01','s:5:\"caf\xE9\";');\n"}}};
}

}  // namespace charsift::test
