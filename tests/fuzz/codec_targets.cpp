#include "base/families.hpp"
#include "charsift/decoder.hpp"
#include "charsift/encoder.hpp"
#include "fuzz/target.hpp"

namespace charsift::test {
namespace {

constexpr std::string_view many_scripts =
    "<p class=a>Příliš žluťoučký kůň — съешь же ещё этих булок, καλημέρα κόσμε, שלום עולם, مرحبا, สวัสดี</p>\r\n"
    "いろはにほへと ｶﾀｶﾅ 漢字かな交じり文 ¥‾− 丂 天地玄黄宇宙洪荒日月盈昃 € Ê̄ 다람쥐 헌 쳇바퀴에 타고파 똠 𠮷😀 Việt";

void decoders(FuzzInput input) {
  const Encoding encoding = input.encoding();
  const DecodeOptions options{input.up_to(OnError::fail), input.up_to(Bom::keep)};
  const Schedule schedule = input.schedule();
  const auto make = [&] { return Decoder(encoding, options); };
  const std::string text = require_any_schedule_agrees(make, input.document(), schedule);
  require(is_utf8(text));
  require(run_stage(make(), input.document(), {.target = schedule.target}) == text);
  require(run_stage<std::u16string>(make(), input.document(), schedule) ==
          decode_to_utf16(text, Encoding::utf_8, {.bom = Bom::keep}).text);
}

void encoders(FuzzInput input) {
  const Encoding encoding = input.encoding();
  const EncodeOptions options{input.up_to(OnUnmappable::html), input.flag()};
  const Schedule schedule = input.schedule();
  const auto make = [&] { return Encoder(encoding, options); };
  const std::string bytes = require_any_schedule_agrees(make, input.document(), schedule);
  Encoder whole = make();
  require(run_stage(whole, input.document(), {.target = schedule.target}) == bytes);
  // In TSCII, a vowel sign that has no consonant joins the next one.
  if (options.round_trip && whole.faults().count == 0 && encoding != Encoding::replacement &&
      encoding != Encoding::tscii) {
    require(decode(bytes, encoding, {.bom = Bom::keep}).text == input.document());
  }
}

}  // namespace

std::vector<FuzzTarget> codec_targets() {
  std::vector<std::string> encoded;
  for (const Encoding encoding : all_encodings()) {
    if (is_single_byte(encoding) && encoding > Encoding::ibm437 && encoding != Encoding::ibm037) continue;
    encoded.push_back(encode(many_scripts, encoding, {OnUnmappable::html}).text);
  }
  return {
      {"decoders", decoders, encoded},
      {"encoders", encoders, {std::string(many_scripts), "天地玄黄宇宙洪荒日月盈昃辰宿列張寒来暑往秋収冬蔵", "plain"}}};
}

}  // namespace charsift::test
