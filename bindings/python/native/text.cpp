#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "base/drain.hpp"
#include "bindings.hpp"
#include "charsift/escape.hpp"
#include "charsift/normalize.hpp"
#include "charsift/percent.hpp"
#include "charsift/repair.hpp"
#include "repair_options.hpp"
#include "text/escape/reference.hpp"
#include "text/repair/warnings.hpp"

// Text in, text out.
namespace charsift::python {
namespace {

py::str decode_utf8(std::string_view utf8, const char* errors) {
  return owned<py::str>(PyUnicode_DecodeUTF8(utf8.data(), static_cast<Py_ssize_t>(utf8.size()), errors));
}

/// `ill_formed` is the error handler for output that is not UTF-8.
py::str to_str(std::string_view utf8, const char* ill_formed = "surrogatepass") {
  StrBuilder text(utf8.size());
  const bool valid = [&] {
    const Unlocked unlocked(utf8.size());
    if (valid_utf8_prefix(utf8).size() != utf8.size()) return false;
    text.append(utf8);
    return true;
  }();
  return valid ? text.finish() : decode_utf8(utf8, ill_formed);
}

Result run_unlocked(Stage& stage, std::string_view in) {
  Result result;
  result.text.reserve(in.size() + in.size() / 4);
  run_in_steps(in, true, [&](std::string_view part, bool is_last) {
    result.status = run_appending(stage, part, result.text, is_last);
    return result.ok();
  });
  result.faults = stage.faults();
  return result;
}

[[noreturn]] void refuse(py::handle text, std::size_t index, std::string_view target, const char* reason) {
  raise(py::handle(PyExc_UnicodeEncodeError)(target, text, index, index + 1, reason));
}

py::object escape_text(py::handle text, const std::string& context, bool ascii, const std::string& style) {
  const Utf8 utf8(text);
  Escaper escaper({options::choose("context", context, options::contexts),
                   options::choose("style", style, options::styles), ascii});
  const Result result = run_unlocked(escaper, utf8.view());
  // Each reference is longer than its character.
  if (result.ok() && result.text.size() == utf8.view().size() && PyUnicode_CheckExact(text.ptr()))
    return py::reinterpret_borrow<py::object>(text);
  if (result.ok()) return to_str(result.text);
  refuse(text, utf8.index_of(result.faults.first.begin), context, "no reference can stand for it here");
}

template <typename Character>
std::size_t find_ampersand(std::span<const Character> text, std::size_t from) noexcept {
  const std::string_view bytes(reinterpret_cast<const char*>(text.data()), text.size_bytes());
  for (std::size_t at = from * sizeof(Character); (at = bytes.find('&', at)) != std::string_view::npos; ++at) {
    if (text[at / sizeof(Character)] == '&') return at / sizeof(Character);
  }
  return text.size();
}

/// `spelling` is scratch space.
template <typename Character>
escaping::Reference read_reference(std::span<const Character> text, Context context, std::string& spelling) {
  for (std::size_t wanted = 12;; wanted *= 4) {
    spelling.resize(std::min(wanted, text.size()));
    // No reference that resolves holds a character beyond ASCII.
    std::ranges::transform(text.first(spelling.size()), spelling.data(),
                           [](Character c) { return static_cast<char>(std::min<Character>(c, 0x7F)); });
    const escaping::Reference reference = escaping::read_reference(spelling, context, spelling.size() == text.size());
    if (!reference.unfinished) return reference;
  }
}

[[noreturn]] void refuse_reference(py::handle text, std::size_t index, Context context) {
  const py::object rest = text[py::slice(static_cast<py::ssize_t>(index), PY_SSIZE_T_MAX, 1)];
  const Utf8 utf8(rest);
  const std::string problem = escaping::describe_xml_error(escaping::read_reference(utf8.view(), context), utf8.view());
  raise(py::handle(PyExc_ValueError)(decode_utf8("position " + std::to_string(index) + ": " + problem, "replace")));
}

/// Judges by eight samples, because the head of a page is not like its body.
bool is_dense_with_references(py::handle text, std::size_t length) {
  constexpr std::size_t samples = 8, sample_size = 256, characters_per_reference = 64;
  if (length < samples * sample_size) return false;
  std::size_t found = 0;
  with_characters(text, [&](const auto* start) {
    for (std::size_t sample = 0; sample < samples; ++sample) {
      found += std::ranges::count(std::span(start + length / samples * sample, sample_size), U'&');
    }
  });
  return found * characters_per_reference >= samples * sample_size;
}

/// Works on the str's own characters, unless references are so dense that the vector kernel pays for a way through
/// UTF-8.
py::object unescape_text(py::handle text, const std::string& context_name) {
  const Context context = options::choose("context", context_name, options::contexts);
  const std::size_t length = length_of(text);
  if (!escaping::is_xml(context) && is_dense_with_references(text, length)) {
    Unescaper unescaper(context);
    return to_str(run_unlocked(unescaper, Utf8(text).view()).text);
  }
  StrBuilder result(length);
  std::size_t copied = 0, at = 0;
  with_characters(text, [&]<typename Character>(const Character* start) {
    const Unlocked unlocked(length);
    const std::span characters(start, length);
    std::string spelling;
    while ((at = find_ampersand(characters, at)) < length) {
      const escaping::Reference reference = read_reference(characters.subspan(at), context, spelling);
      if (reference.resolved) {
        result.append_part(text, copied, at);
        result.append_character(reference.first);
        if (reference.second != 0) result.append_character(reference.second);
        copied = at += reference.size;
      } else if (escaping::is_xml(context)) {
        return;
      } else {
        ++at;
      }
    }
    if (copied > 0) result.append_part(text, copied, length);
  });
  if (at < length) refuse_reference(text, at, context);
  return copied > 0 ? result.finish() : py::reinterpret_borrow<py::object>(text);
}

py::object normalize_text(py::handle text, const std::string& form_name) {
  const Form form = options::choose("form", form_name, options::forms);
  const Utf8 utf8(text);
  std::shared_ptr<std::string> changed;
  if (const Unlocked unlocked(utf8.view().size()); !is_normalized(utf8.view(), form)) {
    changed = std::make_shared<std::string>(utf8.view());
    const auto work = [changed, form] { *changed = normalize(*changed, form); };
    changed->size() < long_work ? work() : run_interruptibly(work);
  }
  return changed ? to_str(*changed) : py::reinterpret_borrow<py::object>(text);
}

/// Returns `None` for a str with lone surrogates, whose bytes the repairer would take for legacy text.
py::object fix_text(py::handle data, bool references, bool typography, py::handle form, py::handle legacy,
                    py::handle written, py::handle read_as) {
  RepairOptions how{.references = references, .typography = typography};
  if (!form.is_none()) how.form = options::choose("form", Utf8(form).view(), options::forms);
  if (!legacy.is_none()) how.legacy = options::encoding(Utf8(legacy).view());
  if (!written.is_none()) how.written = options::encoding(Utf8(written).view());
  if (!read_as.is_none()) how.read_as = options::encoding(Utf8(read_as).view());
  Repairer repairer(how);
  const auto repaired = [&repairer](std::string_view in) {
    Result result = run_unlocked(repairer, in);
    for (const auto& [code, warning] : repair::warnings(repairer.report())) {
      // The text itself shows a lost character.
      if (code == "lost-characters") continue;
      constexpr int caller_of_fix = 2;
      if (PyErr_WarnEx(PyExc_UnicodeWarning, warning.c_str(), caller_of_fix) != 0) throw py::error_already_set();
    }
    return result;
  };
  if (!py::isinstance<py::str>(data)) return to_str(repaired(Bytes(data).view()).text, "surrogateescape");
  const Utf8 utf8(data);
  if (utf8.has_surrogates()) return py::none();
  const Result result = repaired(utf8.view());
  return result.text == utf8.view() ? py::reinterpret_borrow<py::object>(data) : to_str(result.text);
}

/// The repaired bytes, the changes, the suspicions and the warnings.
py::tuple explain_bytes(py::handle data, const py::dict& keywords) {
  struct KeptChange {
    ByteRange range;
    std::uint64_t line;
    std::string after, story;
  };
  std::vector<KeptChange> kept;
  Repairer repairer(repair_options(keywords), [&kept](const Change& change) {
    kept.push_back({change.range, change.line, std::string(change.after), std::string(change.story)});
  });
  const Result result = run_unlocked(repairer, Bytes(data).view());
  py::list changes, suspicions, warnings;
  for (const auto& [range, line, after, story] : kept) {
    changes.append(py::make_tuple(range.begin, range.end, line, py::bytes(after), story));
  }
  for (const RepairReport::Suspicion& each : repairer.report().suspicions) {
    suspicions.append(py::make_tuple(each.story, each.runner_up, each.was_decoded, py::bytes(each.text), each.reading,
                                     each.places.count, each.places.first_offset, each.places.first_line));
  }
  for (const auto& [code, sentence] : repair::warnings(repairer.report()))
    warnings.append(py::make_tuple(code, sentence));
  return py::make_tuple(py::bytes(result.text), changes, suspicions, warnings);
}

py::str percent_encode_text(py::handle data, const std::string& set, py::handle encoding) {
  PercentOptions how{.set = options::choose("set", set, options::percent_sets),
                     .encoding = options::encoding(Utf8(encoding).view())};
  if (!py::isinstance<py::str>(data)) {
    PercentEncoder encoder({.set = how.set});
    return to_str(run_unlocked(encoder, Bytes(data).view()).text);
  }
  const Utf8 utf8(data);
  if (utf8.has_surrogates()) {
    refuse(data, utf8.index_of(valid_utf8_prefix(utf8.view()).size()), name(how.encoding), "surrogates not allowed");
  }
  PercentEncoder encoder(how);
  return to_str(run_unlocked(encoder, utf8.view()).text);
}

/// Returns `None` for a str with lone surrogates, which the decoder would replace.
py::object percent_decode_text(py::handle text, const std::string& set, py::handle encoding) {
  PercentDecoder decoder(options::choose("set", set, options::percent_sets), options::encoding(Utf8(encoding).view()));
  const Utf8 utf8(text);
  return utf8.has_surrogates() ? py::none() : py::object(to_str(run_unlocked(decoder, utf8.view()).text));
}

}  // namespace

void add_text(py::module_& module) {
  module.def("escape", escape_text);
  module.def("unescape", unescape_text);
  module.def("normalize", normalize_text);
  module.def("fix", fix_text);
  module.def("explain", explain_bytes);
  module.def("percent_encode", percent_encode_text);
  module.def("percent_decode", percent_decode_text);
}

}  // namespace charsift::python
