#include "jobs/feed/rewrite.hpp"

#include <optional>

#include "base/ascii.hpp"
#include "document/transcode/declarer.hpp"
#include "jobs/feed/structure.hpp"

namespace charsift::feed {
namespace {

using markup::Part;

// An editor that saves as UTF-8 leaves the declaration as it was. Following that would send mojibake.
bool is_mislabelled(const Decision& decision) {
  const bool declared = decision.source == Source::xml_declaration || decision.source == Source::header;
  return decision.contradicted && declared && !decision.alternatives.empty() &&
         decision.alternatives.front().encoding == Encoding::utf_8;
}

std::string_view place_of(const article::Run& run) {
  if (run.in_doctype) return "in the document type declaration";
  if (run.part == Part::comment) return "in a comment";
  return run.part == Part::instruction ? "in a processing instruction" : "in a name";
}

class Rewriter {
 public:
  Rewriter(mapping::Mapper& mapper, Unmapped unmapped, WriteReport& writing)
      : mapper_(mapper), unmapped_(unmapped), writing_(writing) {}

  /// Returns the block's output.
  std::string_view rewrite(const article::Block& block) {
    Characters characters(mapper_, unmapped_, walker_, block.locator, inner_, output_, writing_);
    const auto report_structure = [&](const char* place) {
      writing_.problems.add(rule::not_well_formed, 0, structure_->fault(), block.locator.at(place));
    };
    std::string_view text = block.text;
    output_.start(text.data());
    if (block.first) declare(text, characters);
    walker_.walk(text, [&](const article::Run& run) {
      if (!structure_->add(run)) report_structure(run.text.data());
      inner_.start(run);
      if (run.part == Part::cdata) {
        rewrite_section(run, characters);
      } else {
        run.has_references() ? characters.rewrite(run) : characters.check(run.text, place_of(run));
      }
      inner_.finish_run();
    });
    if (block.last && !block.report.failure && !structure_->finish()) report_structure(text.end());
    writing_.fragment = structure_->is_fragment();
    return output_.finish(text.end());
  }

 private:
  // Takes the XML declaration from `text`, with the blank lines and marks that editors leave in front of it.
  void declare(std::string_view& text, Characters& characters) {
    const char* begin = text.data();
    while (take_prefix(text, "\uFEFF")) continue;
    const std::string_view start = trim_start(text);
    writing_.is_markup = start.starts_with('<');
    const bool declared = start.starts_with("<?xml") && start.size() > 5 && is_space(start[5]);
    const std::size_t end = declared ? start.find("?>") : std::string_view::npos;
    const std::string_view declaration = end == std::string_view::npos ? "" : start.substr(0, end + 2);
    if (!declaration.empty()) text = start.substr(declaration.size());

    structure_.emplace(!declaration.empty());
    characters.check(declaration, "in the XML declaration");
    output_.drop({begin, text.data()});
    transcoding::Declarer declarer({.type = DocumentType::xml}, markup::ServerCode::none,
                                   mapper_.repertoire().encoding());
    const std::string_view updated = declarer.rewrite(declaration, true);
    output_.write_markup(updated);
    if (!declaration.empty() && !is_xml_declaration(updated)) {
      writing_.problems.add(
          rule::not_well_formed, 0,
          R"(the XML declaration is not like <?xml version="1.0" encoding="UTF-8" standalone="yes"?>)");
    }
  }

  void rewrite_section(const article::Run& run, Characters& characters) {
    if (!output_.in_section()) return output_.open_section(run.text);
    run.text == "]]>" ? output_.close_section(run.text) : characters.rewrite(run);
  }

  mapping::Mapper& mapper_;
  Unmapped unmapped_;
  WriteReport& writing_;
  article::Walker walker_{markup::Dialect::xml};
  std::optional<Structure> structure_;
  InnerSyntax inner_;
  AsciiOutput output_;
};

}  // namespace

Result rewrite(const article::Bytes& bytes, const Options& options, mapping::Mapper& mapper,
               const std::function<void(std::string_view)>& sink) {
  TranscodeOptions reading{.source = options.source};
  reading.source.type = options.source.type.value_or(DocumentType::xml);
  Result result;
  Rewriter rewriter(mapper, options.unmapped, result.writing);
  const auto take = [&](const article::Block& block) {
    result.writing.mislabelled = is_mislabelled(block.report.decision);
    if (result.writing.mislabelled) return false;
    const std::string_view output = rewriter.rewrite(block);
    if (options.needs_markup && !result.writing.is_markup) return false;
    if (result.ok() && !block.report.failure) sink(output);
    // The problems of a file that is no XML at all would help nobody.
    return result.ok() || result.writing.is_markup;
  };
  result.reading = article::read_blocks(bytes, reading, take, options.block_size);
  return result;
}

}  // namespace charsift::feed
