#include <fmt/format.h>

#include <algorithm>

#include "base/families.hpp"
#include "base/simd/dispatch.hpp"
#include "charsift/decoder.hpp"
#include "peers.hpp"

namespace charsift::bench {
namespace {

// Which of a document's encodings belong to a row.
using Family = bool (*)(const Document&, Encoding);

bool western(const Document& /*document*/, Encoding encoding) { return encoding == Encoding::windows_1252; }
bool iso_2022_jp(const Document& /*document*/, Encoding encoding) { return encoding == Encoding::iso_2022_jp; }
bool other_single_byte(const Document& document, Encoding encoding) {
  return encoding == document.encodings[0] && is_single_byte(encoding) && !western(document, encoding);
}
bool cjk(const Document& document, Encoding encoding) {
  return !is_single_byte(encoding) && !iso_2022_jp(document, encoding);
}
bool russian_or_japanese(const Document& /*document*/, Encoding encoding) {
  return encoding == Encoding::windows_1251 || encoding == Encoding::shift_jis || encoding == Encoding::euc_jp;
}
bool every_encoding(const Document& /*document*/, Encoding /*encoding*/) { return true; }

using Field = std::vector<Contender> (*)(Encoding, Direction);

std::vector<Contender> all_peers(Encoding encoding, Direction direction) {
  return {ours(encoding, direction), encoding_rs(encoding, direction), icu(encoding, direction),
          gnu_iconv(encoding, direction)};
}

std::vector<Contender> portable_path(Encoding encoding, Direction direction) {
  const auto run = [inner = ours(encoding, direction).run](const Input& input, std::span<char> out, bool keep) {
    const simd::Target before = simd::active_target();
    simd::force_target(simd::Target::scalar);
    const std::size_t size = inner(input, out, keep);
    simd::force_target(before);
    return size;
  };
  return {{"charsift", run}, icu(encoding, direction), gnu_iconv(encoding, direction)};
}

auto legacy_cases(const Corpus& corpus, std::string_view kind, Family family, Direction direction,
                  Field field = all_peers) {
  return [=, &corpus] {
    std::vector<Case> cases;
    for (const Document& document : corpus) {
      for (const Encoding encoding : document.encodings) {
        if (document.kind != kind || !family(document, encoding)) continue;
        cases.push_back({fmt::format("{} {}", document.name, name(encoding)),
                         {input_for(document.text, encoding, direction)},
                         field(encoding, direction)});
      }
    }
    return cases;
  };
}

// A validator's output is the part of its input that it accepts.
Contender validator(const std::string& who, std::size_t (*valid_size)(std::string_view)) {
  return {who, [valid_size](const Input& input, std::span<char> out, bool keep) {
            const std::size_t size = valid_size(input.bytes);
            return keep ? input.bytes.copy(out.data(), size) : size;
          }};
}

Case validation(const Document& document, Contender peer) {
  const auto ours = validator("charsift", [](std::string_view in) { return valid_utf8_prefix(in).size(); });
  return {document.name, {document.text}, {ours, std::move(peer)}, false};
}

Case validation_by_simdutf(const Document& document) {
  return validation(document, validator("simdutf", [](std::string_view in) {
                      return simdutf_validate_utf8(in.data(), in.size()) ? in.size() : 0;
                    }));
}

Case validation_by_encoding_rs(const Document& document) {
  return validation(
      document, validator("encoding_rs", [](std::string_view in) { return rs_valid_utf8_size(in.data(), in.size()); }));
}

Case utf8_to_utf16(const Document& document) {
  const auto simdutf = [](const Input& input, std::span<char> out, bool) {
    return 2 * simdutf_convert_utf8_to_utf16le(input.bytes.data(), input.bytes.size(),
                                               reinterpret_cast<char16_t*>(out.data()));
  };
  return {document.name,
          {document.text},
          {ours(Encoding::utf_8, Direction::decode_to_utf16),
           {"simdutf", simdutf},
           encoding_rs(Encoding::utf_8, Direction::decode_to_utf16)}};
}

Case utf16_to_utf8(const Document& document) {
  const auto simdutf = [](const Input& input, std::span<char> out, bool) {
    return simdutf_convert_utf16le_to_utf8(reinterpret_cast<const char16_t*>(input.bytes.data()),
                                           input.bytes.size() / 2, out.data());
  };
  const auto rust = [](const Input& input, std::span<char> out, bool) {
    return rs_utf16_to_utf8(rust_job(input, out));
  };
  return {document.name,
          {input_for(document.text, Encoding::utf_16le, Direction::decode)},
          {ours(Encoding::utf_16le, Direction::decode), {"simdutf", simdutf}, {"encoding_rs", rust}}};
}

}  // namespace

std::function<std::vector<Case>()> for_each_document(const Corpus& corpus, std::string_view kind,
                                                     Case (*make)(const Document&)) {
  return [=, &corpus] {
    std::vector<Case> cases;
    for (const Document& document : corpus) {
      if (document.kind == kind) cases.push_back(make(document));
    }
    return cases;
  };
}

void add_codec_rows(const Corpus& corpus, std::vector<Row>& rows) {
  const struct {
    const char* name;
    Family family;
    Direction direction;
    std::optional<double> html, txt;
  } legacy[] = {
      {"Decode windows-1252", western, Direction::decode, 1.1, 1.3},
      {"Decode other single-byte", other_single_byte, Direction::decode, 2.5, 3.3},
      {"Decode CJK", cjk, Direction::decode, 1.8, 2.8},
      {"Decode ISO-2022-JP", iso_2022_jp, Direction::decode, 1.5, 1.1},
      {"Encode windows-1252", western, Direction::encode, 1, 1},
      {"Encode other single-byte", other_single_byte, Direction::encode, 2.5, 1.7},
      {"Encode CJK", cjk, Direction::encode, 2, 1.7},
      {"Encode ISO-2022-JP", iso_2022_jp, Direction::encode, 1.5, 1.1},
      {"To UTF-16 from windows-1252", western, Direction::decode_to_utf16, {}, {}},
      {"To UTF-16 from other single-byte", other_single_byte, Direction::decode_to_utf16, {}, {}},
      {"To UTF-16 from CJK", cjk, Direction::decode_to_utf16, {}, {}},
  };
  for (const auto& [title, family, direction, html, txt] : legacy) {
    rows.push_back({title, "html", html, legacy_cases(corpus, "html", family, direction)});
    rows.push_back({title, "txt", txt, legacy_cases(corpus, "txt", family, direction)});
  }

  const std::pair<const char*, Case (*)(const Document&)> unicode[] = {{"Validate UTF-8", validation_by_simdutf},
                                                                       {"UTF-8 to UTF-16", utf8_to_utf16},
                                                                       {"UTF-16 to UTF-8", utf16_to_utf8}};
  for (const auto& [title, make] : unicode) {
    for (const char* kind : {"html", "txt"}) rows.push_back({title, kind, 0.8, for_each_document(corpus, kind, make)});
  }

  for (const char* kind : {"html", "txt"}) {
    rows.push_back(
        {"Validate UTF-8, against encoding_rs", kind, {}, for_each_document(corpus, kind, validation_by_encoding_rs)});
  }
  rows.push_back({"Decode Russian and Japanese, each", "txt", 1.7,
                  legacy_cases(corpus, "txt", russian_or_japanese, Direction::decode), true});
  for (const char* kind : {"html", "txt"}) {
    rows.push_back({"Portable decoders, each", kind, 0.6,
                    legacy_cases(corpus, kind, every_encoding, Direction::decode, portable_path), true});
  }
}

}  // namespace charsift::bench
