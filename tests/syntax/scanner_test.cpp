#include "syntax/scanner.hpp"

#include <gtest/gtest.h>

#include "support/property.hpp"
#include "syntax/prescan.hpp"
#include "syntax/tag_reader.hpp"

namespace charsift::test {
namespace {

using markup::Dialect;
using markup::ServerCode;

// One letter for each byte's part, in capitals where a name or value begins.
std::string label(Dialect dialect, std::string_view document, std::size_t chunk, ServerCode code = ServerCode::none) {
  constexpr std::string_view letters = "tsyrcdip$<n_av>";
  markup::Scanner scanner(dialect, code);
  std::string labels;
  for (bool last = false; !last;) {
    last = document.empty();
    std::string_view in = document.substr(0, chunk);
    document.remove_prefix(in.size());
    while (const auto piece = scanner.next(in, last)) {
      EXPECT_EQ(piece->offset, labels.size());
      const char letter = letters[static_cast<std::size_t>(piece->part)];
      labels.append(piece->bytes.size(), letter);
      if (piece->begins && (letter == 'a' || letter == 'v')) labels[piece->offset] = letter == 'a' ? 'A' : 'V';
    }
  }
  return labels;
}

TEST(Scanner, LabelsEveryByteWhereverChunksEnd) {
  const struct {
    Dialect dialect;
    std::string_view document, labels;
  } cases[] = {
      {Dialect::html, "a<b xy='1>' z=2/ =q>c</b>", "t<n_Aa__Vv__A_Vv_Aa>t<<n>"},
      {Dialect::html, "1 < 2 <é", "ttttttttt"},
      {Dialect::html, "<!--><!-- > --!>a<!x>b<?p>c", "cccccccccccccccctcccctiiiit"},
      {Dialect::html, "<TITLE><b></title >a", "<nnnnn>ttt<<nnnnn_>t"},
      {Dialect::html, "<style></styles></style>", "<nnnnn>yyyyyyyyy<<nnnnn>"},
      {Dialect::html, "<script><!--<script></script>--></script>", "<nnnnnn>ssssssssssssssssssssssss<<nnnnnn>"},
      {Dialect::html, "<script><!--</script>a", "<nnnnnn>ssss<<nnnnnn>t"},
      {Dialect::html, "<xmp><b></xmp><plaintext></plaintext>", "<nnn>rrr<<nnn><nnnnnnnnn>rrrrrrrrrrrr"},
      {Dialect::html, "<![CDATA[>a<svg><![CDATA[>]]>", "cccccccccct<nnn>ddddddddddddd"},
      {Dialect::html, "<svg><style>a</style></svg><style>a", "<nnn><nnnnn>t<<nnnnn><<nnn><nnnnn>y"},
      {Dialect::html, "<svg><p><style>a", "<nnn><n><nnnnn>y"},
      {Dialect::html, "<!DOCTYPE html>a<", "ppppppppppppppptt"},
      {Dialect::xml, "<?x >?><é/><script>a<![CDATA[]]]>", "iiiiiii<nn_><nnnnnn>tddddddddddddd"},
      {Dialect::xml, "<!DOCTYPE a [<!ENTITY b '>'>]>", "pppppppppppppppppppppppppppptt"},
  };
  for (const auto& [dialect, document, labels] : cases) {
    for (std::size_t chunk = 1; chunk <= document.size(); ++chunk) {
      EXPECT_EQ(label(dialect, document, chunk), labels) << document << ", chunks of " << chunk;
    }
  }
}

TEST(Scanner, PassesOverServerCodeWhereverItStands) {
  const struct {
    ServerCode code;
    std::string_view document, labels;
  } cases[] = {
      {ServerCode::php, "a<?php $b->c ?><i>", "t$$$$$$$$$$$$$$<n>"},
      {ServerCode::php, "<a b='<?='>'?>x' c>", "<n_A__$$$$$$$$v__A>"},
      {ServerCode::php, "<a b=<?=1?> <?=2?> c>", "<n_A_$$$$$$_$$$$$$_A>"},
      {ServerCode::php, "<style><?='</style>'?>a", "<nnnnn>$$$$$$$$$$$$$$$y"},
      {ServerCode::php, "<!--<?='-->'?>-->a", "cccc$$$$$$$$$$ccct"},
      {ServerCode::php, "<?xml ?><?'\\'?>\\\\'?>a", "iiiiiiii$$$$$$$$$$$$t"},
      {ServerCode::php, "<?/*?>*/ //'?>a<?#[A('?>')]", "$$$$$$$$$$$$$$t$$$$$$$$$$$$"},
      {ServerCode::php, "<?<<<'E'\nE2'?>\n E?>a", "$$$$$$$$$$$$$$$$$$$t"},
      {ServerCode::percent, "<a b=\"<%=\"x\"%>\"><?a>", "<n_A__$$$$$$$$_>iiii"},
      {ServerCode::ssi, "<a b=\"<!--#c=\"x\"-->\"><!--a-->", "<n_A__$$$$$$$$$$$$$_>cccccccc"},
  };
  for (const auto& [code, document, labels] : cases) {
    for (std::size_t chunk = 1; chunk <= document.size(); ++chunk) {
      EXPECT_EQ(label(Dialect::html, document, chunk, code), labels) << document << ", chunks of " << chunk;
    }
  }
}

TEST(Scanner, DependsOnNoSplit) {
  EXPECT_TRUE(rc::check([] {
    constexpr std::string_view atoms[] = {"<",  "</", ">",     "<!--", "-->", "-",      "!",       "<![CDATA[", "]]>",
                                          "<?", "?>", " ",     "=",    "\"",  "script", "title",   "svg",       "/",
                                          "é",  "a",  "<?xml", "<%",   "%>",  "#",      "textarea"};
    std::string document;
    for (std::size_t count = any_between(0, 60); count > 0; --count) document += any_of(atoms);
    const Dialect dialect = any_of(std::array{Dialect::html, Dialect::xml});
    const ServerCode code = any_of(std::array{ServerCode::none, ServerCode::php, ServerCode::percent, ServerCode::ssi});
    const std::string whole = label(dialect, document, document.size(), code);
    RC_ASSERT(whole.size() == document.size());
    RC_ASSERT(label(dialect, document, any_between(1, 20), code) == whole);
  }));
}

TEST(Prescan, SeesNoMetaInAQuotedValue) {
  const auto metas_in = [](const std::string& start) {
    int count = 0;
    markup::prescan_metas(start + "<meta a>", [&count](const markup::Tag&) { return ++count, false; });
    return count;
  };
  for (const char* start : {"<a b=\">", "<a b= '>", "<a b\"c=\">", "<a b=\"'\" c='\">", "<a b='x' c=\"y'>"}) {
    EXPECT_EQ(metas_in(start), 0) << start;
  }
  for (const char* start : {"<a>", "<a b=\"x\">", "<a b=\"x=\">", "<a b='>' c=d'>", "<a=\">"}) {
    EXPECT_EQ(metas_in(start), 1) << start;
  }
}

TEST(TagReader, TakesWholeTagsAsItAssemblesThem) {
  const auto describe = [](Dialect dialect, const std::string& document, bool takes_whole) {
    markup::Scanner scanner(dialect);
    markup::TagReader reader = markup::TagReader::for_text(document);
    std::string seen;
    for (std::string_view rest = document; !rest.empty();) {
      const markup::Tag* tag = takes_whole ? reader.take_whole(scanner, rest, rest.size()) : nullptr;
      if (tag == nullptr) {
        const markup::Piece piece = scanner.next(rest, true).value();
        if (piece.part < markup::Part::tag_open) seen += testing::PrintToString(std::pair(piece.part, piece.offset));
        tag = reader.add(piece);
      }
      if (tag == nullptr) continue;
      seen += testing::PrintToString(std::tuple(tag->name, tag->closes, tag->range.begin, tag->range.end));
      for (const markup::Attribute& one : tag->attributes)
        seen += testing::PrintToString(std::tuple(one.name, one.value, one.value_offset));
    }
    return seen;
  };
  EXPECT_TRUE(rc::check([&] {
    constexpr std::string_view atoms[] = {"<a", "<b ", "</p", ">", ">",    " ",       " ",        "=",    "=\"", "\"",
                                          "'",  "/",   "x",   "é", "<!--", "<TITLE>", "</title>", "<svg", "<",   "-->"};
    std::string document;
    for (std::size_t count = any_between(0, 200); count > 0; --count) document += any_of(atoms);
    const Dialect dialect = any_of(std::array{Dialect::html, Dialect::xml});
    RC_ASSERT(describe(dialect, document, true) == describe(dialect, document, false));
  }));
}

TEST(TagReader, KeepsServerCodeInValues) {
  std::string_view document = "<a <?=1?> href=\"<?=\">\"?>/x\" id=y>";
  markup::Scanner scanner(Dialect::html, ServerCode::php);
  markup::TagReader reader = markup::TagReader::for_text(document);
  const markup::Tag* tag = nullptr;
  while (const auto piece = scanner.next(document, true)) tag = reader.add(*piece);
  ASSERT_NE(tag, nullptr);
  EXPECT_EQ(tag->find("href")->value_range(), (ByteRange{16, 26}));
  EXPECT_TRUE(tag->find("href")->has_code);
  EXPECT_FALSE(tag->find("id")->has_code);
}

TEST(TagReader, KeepsDuplicatesAndOffsets) {
  std::string_view document = "x<META Charset=a charset='B' flag>";
  markup::Scanner scanner(Dialect::html);
  markup::TagReader reader = markup::TagReader::for_stream("meta");
  const markup::Tag* tag = nullptr;
  while (const auto piece = scanner.next(document, true)) tag = reader.add(*piece);
  ASSERT_NE(tag, nullptr);
  EXPECT_EQ(tag->name, "META");
  EXPECT_EQ(tag->range, (ByteRange{1, 34}));
  ASSERT_EQ(tag->attributes.size(), 3U);
  EXPECT_EQ(tag->find("charset")->value, "a");
  EXPECT_EQ(tag->attributes[1].value_range(), (ByteRange{26, 27}));
}

}  // namespace
}  // namespace charsift::test
