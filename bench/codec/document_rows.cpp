// What deciding the encoding adds to decoding. The peer is our own bare decoder.

#include <fmt/format.h>

#include "charsift/document.hpp"
#include "peers.hpp"

namespace charsift::bench {
namespace {

enum class Declared { in_header, in_meta };

// A page in `encoding`, with its meta element changed to match.
std::string saved_page(std::string text, Encoding encoding) {
  constexpr std::string_view original = "<meta charset=\"UTF-8\"";
  text.replace(text.find(original), original.size(), fmt::format("<meta charset=\"{}\"", name(encoding)));
  return input_for(text, encoding, Direction::decode);
}

auto page_cases(const Corpus& corpus, Declared where, bool check, bool as_utf8) {
  return [=, &corpus] {
    std::vector<Case> cases;
    for (const Document& document : corpus) {
      if (document.kind != "html" || document.encodings.empty()) continue;
      const Encoding encoding = as_utf8 ? Encoding::utf_8 : document.encodings[0];
      const std::string header =
          where == Declared::in_header ? fmt::format("text/html; charset={}", name(encoding)) : "text/html";
      const auto whole_job = [=](const Input& input, std::span<char> out, bool) {
        return DocumentDecoder({.content_type = header, .detect = check}).run(input.bytes, out, true).written;
      };
      Contender bare = ours(encoding, Direction::decode);
      bare.name = "bare decoder";
      const Input page{saved_page(document.text, encoding)};
      cases.push_back({fmt::format("{} {}", document.name, name(encoding)), page, {{"charsift", whole_job}, bare}});
    }
    return cases;
  };
}

}  // namespace

void add_document_rows(const Corpus& corpus, std::vector<Row>& rows) {
  constexpr double target = 1 / 1.15;
  using enum Declared;
  rows.push_back({"Whole job, by header", "html", target, page_cases(corpus, in_header, false, false)});
  rows.push_back({"Whole job, by meta", "html", target, page_cases(corpus, in_meta, false, false)});
  rows.push_back({"Whole job, UTF-8 by header", "html", target, page_cases(corpus, in_header, false, true)});
  rows.push_back({"Whole job with the check", "html", {}, page_cases(corpus, in_header, true, false)});
  rows.push_back({"Whole job with the check, UTF-8", "html", {}, page_cases(corpus, in_header, true, true)});
}

}  // namespace charsift::bench
