#include <new>

#include "base/ascii.hpp"
#include "base/families.hpp"
#include "base/quote.hpp"
#include "handles.hpp"
#include "report/words/words.hpp"

namespace charsift::capi {
namespace {

constexpr options::Word<bool> truths[] = {{"true", true}, {"false", false}};

/// Repair has two types of its own, and reads styles and scripts as text.
void set_type(charsift_options& all, std::string_view value) {
  all.syntax = Syntax::text;
  for (const auto& [word, syntax] : options::syntaxes) {
    if (options::is_word(value, word)) all.syntax = syntax;
  }
  SniffOptions& source = all.transcode.source;
  if (all.syntax == Syntax::automatic) return source.type.reset();
  source.type = all.syntax == Syntax::csv ? DocumentType::text : options::choose("type", value, options::types);
}

void set_option(charsift_options& all, std::string_view name, std::string_view value) {
  using options::choose;
  if (name == "to") {
    all.transcode.to = options::target(value);
    all.target_implies_bom = options::implies_bom(value);
  } else if (name == "errors") {
    all.errors = choose(name, value, options::errors);
  } else if (name == "unmappable") {
    all.transcode.unmappable = choose(name, value, options::unmappables);
  } else if (name == "bom") {
    all.bom = choose(name, value, options::boms);
  } else if (name == "declare") {
    all.transcode.declare = choose(name, value, truths);
  } else if (name == "unescape") {
    all.transcode.unescape = choose(name, value, truths);
  } else if (name == "form") {
    all.transcode.normalize = all.repair.form = choose(name, value, options::forms);
  } else if (name == "legacy") {
    all.repair.legacy = options::encoding(value);
  } else if (name == "guess") {
    all.repair.guess = choose(name, value, truths);
  } else if (name == "original" || name == "lexicon") {
    throw std::invalid_argument("set " + quote_bytes(name) + " with charsift_options_set_bytes");
  } else if (name == "written" || name == "read_as") {
    (name == "written" ? all.repair.written : all.repair.read_as) = options::encoding(value);
  } else if (name == "references") {
    all.repair.references = choose(name, value, truths);
  } else if (name == "typography") {
    all.repair.typography = choose(name, value, truths);
  } else if (name == "type") {
    set_type(all, value);
  } else if (name == "field") {
    all.fields.emplace_back(value);
  } else if (name == "changes") {
    all.lists_changes = choose(name, value, truths);
  } else if (name == "samples") {
    all.transcode.source.samples = choose(name, value, truths);
  } else if (name == "select" || name == "ignore") {
    std::vector<std::string>& rules = name == "select" ? all.select : all.ignore;
    for (rules.clear(); !(value = trim_start(value, ", ")).empty();) rules.emplace_back(take_until(value, ", "));
  } else if (name == "context") {
    all.escape.context = choose(name, value, options::contexts);
  } else if (name == "style") {
    all.escape.style = choose(name, value, options::styles);
  } else if (name == "ascii") {
    all.escape.ascii = choose(name, value, truths);
  } else if (name == "set") {
    all.set = choose(name, value, options::percent_sets);
  } else {
    if (name == "candidates") all.transcode.source.candidates.clear();
    if (!options::set(all.transcode.source, name, value))
      throw std::invalid_argument("unknown option " + quote_bytes(name));
  }
}

}  // namespace

const charsift_options& checked(const charsift_options* options) {
  static const charsift_options defaults;
  if (options == nullptr) return defaults;
  if (options->first_error.status == CHARSIFT_NO_MEMORY) throw std::bad_alloc();
  if (options->first_error.status != CHARSIFT_OK) throw std::invalid_argument(options->first_error.message);
  return *options;
}

TranscodeOptions for_converting(const charsift_options& options) {
  TranscodeOptions how = options.transcode;
  how.malformed = options.errors.value_or(Malformed::fail);
  const bool marked = options.target_implies_bom || (is_wide(how.to) && how.declare);
  how.bom = options.bom.value_or(marked ? WriteBom::add : WriteBom::strip);
  if (how.bom == WriteBom::add && byte_order_mark(how.to).empty()) {
    throw std::invalid_argument(std::string(name(how.to)) + " has no byte order mark; leave out the option bom");
  }
  return how;
}

}  // namespace charsift::capi

charsift_options* charsift_options_new() { return new (std::nothrow) charsift_options; }

charsift_status charsift_options_set(charsift_options* options, const char* name, const char* value) {
  if (options == nullptr) return CHARSIFT_NO_MEMORY;
  if (options->first_error.status != CHARSIFT_OK) return options->first_error.status;
  try {
    if (name == nullptr || value == nullptr) throw std::invalid_argument("an option's name or value is NULL");
    charsift::capi::set_option(*options, name, value);
  } catch (...) {
    charsift::capi::take_exception(options->first_error);
  }
  return options->first_error.status;
}

charsift_status charsift_options_set_bytes(charsift_options* options, const char* name, const void* bytes,
                                           size_t size) {
  if (options == nullptr) return CHARSIFT_NO_MEMORY;
  if (options->first_error.status != CHARSIFT_OK) return options->first_error.status;
  try {
    if (name == nullptr || (bytes == nullptr && size > 0))
      throw std::invalid_argument("an option's name or value is NULL");
    const std::string_view value(static_cast<const char*>(bytes), size), which = name;
    if (which != "original" && which != "lexicon")
      throw std::invalid_argument("unknown option of bytes " + charsift::quote_bytes(which));
    if (which == "original") options->repair.original = options->original = value;
    if (which == "lexicon") options->repair.lexicon = options->lexicon = value;
  } catch (...) {
    charsift::capi::take_exception(options->first_error);
  }
  return options->first_error.status;
}

void charsift_options_free(charsift_options* options) { delete options; }
