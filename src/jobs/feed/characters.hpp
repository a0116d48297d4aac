#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/position.hpp"
#include "document/blocks/garble.hpp"
#include "document/blocks/walker.hpp"
#include "jobs/feed/ascii_output.hpp"
#include "jobs/feed/inner_syntax.hpp"
#include "jobs/feed/write_report.hpp"
#include "jobs/mapping/mapper.hpp"

namespace charsift::feed {

/// What to do with a character that neither the repertoire nor the mapping covers.
enum class Unmapped : std::uint8_t { fail, escape };

/// Works on the characters of a block's runs: resolves references, applies NFC, maps, and writes what has changed.
class Characters {
 public:
  Characters(mapping::Mapper& mapper, Unmapped unmapped, const article::Walker& walker, PositionFinder& locator,
             InnerSyntax& inner, AsciiOutput& output, WriteReport& writing) noexcept
      : mapper_(mapper),
        unmapped_(unmapped),
        walker_(walker),
        locator_(locator),
        inner_(inner),
        output_(output),
        writing_(writing) {}

  /// Text, an attribute value, or the inside of a CDATA section.
  void rewrite(const article::Run& run);
  /// Text in which no reference can stand; `where` is as "in a comment".
  void check(std::string_view text, std::string_view where);

 private:
  /// One character or reference of the source.
  struct Unit {
    std::string_view source;
    char32_t first = 0, second = 0;
    bool is_character = true;  ///< If not, it is an entity or a faulty reference.
    bool is_xml = false;       ///< It is a reference that XML, or the HTML in it, reads as we do.
  };

  [[nodiscard]] Unit read_unit(std::string_view rest) const;
  [[nodiscard]] bool continues_segment(std::string_view rest);
  void look_for_mojibake(const Unit& unit);
  void pass_entity(std::string_view source);
  std::size_t rewrite_url(std::string_view url);
  void rewrite_alone(const Unit& unit);
  std::size_t rewrite_segment(std::string_view rest, std::string_view base);
  void write(char32_t character, const char* place);
  void note(Occurrences& occurrences, char32_t character, const char* place);
  void report(std::string_view broken_rule, char32_t character, const char* place, std::string_view detail = {});

  mapping::Mapper& mapper_;
  Unmapped unmapped_;
  const article::Walker& walker_;
  PositionFinder& locator_;
  InnerSyntax& inner_;
  AsciiOutput& output_;
  WriteReport& writing_;
  const article::Run* run_ = nullptr;
  article::GarbleWatch watch_;
};

}  // namespace charsift::feed
