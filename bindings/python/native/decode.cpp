#include <algorithm>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "base/families.hpp"
#include "bindings.hpp"
#include "charsift/decoder.hpp"
#include "charsift/detect.hpp"
#include "codec_name.hpp"
#include "direct_str.hpp"
#include "distinct.hpp"
#include "document/stream_loader.hpp"
#include "document/warnings.hpp"
#include "error_handler.hpp"
#include "syntax/declarations.hpp"

namespace charsift::python {
namespace {

/// Decodes one buffer to a str under one of Python's error handlers.
class Reading {
 public:
  Reading(py::handle data, std::string_view bytes, const Decoder& decoder, const std::string& errors)
      : bytes_(bytes),
        decoder_(decoder),
        replaces_(errors == "replace"),
        handler_(errors, PyExc_UnicodeDecodeError, decoder.encoding(), data, bytes.size()),
        text_(bytes.size()) {}

  /// Takes the bytes before `ascii_end` as they are, and decodes those from `start`, as if `primer` came before them.
  /// Returns how far it came, which unless `last` is short of an unfinished sequence.
  std::size_t read(std::size_t ascii_end, std::size_t start, bool last, std::string_view primer = {}) {
    if (ascii_end > 0) {
      const Unlocked unlocked(ascii_end);
      text_.append_ascii(bytes_.substr(0, ascii_end));
    }
    return read_with(decoder_, start, last, primer);
  }

  [[nodiscard]] py::str text() { return text_.finish(); }
  [[nodiscard]] std::size_t faults() const noexcept { return faults_; }

 private:
  std::size_t read_with(Decoder decoder, std::size_t position, bool last, std::string_view primer) {
    char16_t buffer[4096];
    const std::span<char16_t> out(buffer);
    std::uint64_t fed = decoder.run(primer, out, false).read;
    // The decoder counts what it was fed; a handler can make that differ from the position.
    const auto locate = [&](std::uint64_t offset) { return position - std::min<std::size_t>(position, fed - offset); };
    const auto run_to_fault = [&] {
      // Faults may be dense, and winning the GIL back for each could take milliseconds.
      const std::size_t locked_until = faults_ == 0 ? 0 : position + Unlocked::least_bytes;
      std::optional<Unlocked> unlocked;
      while (true) {
        if (!unlocked && position >= locked_until) unlocked.emplace(bytes_.size() - position);
        const Progress progress = decoder.run(bytes_.substr(position), out, last);
        text_.append(std::u16string_view(buffer, progress.written));
        position += progress.read;
        fed += progress.read;
        if (progress.status == Status::output_full) continue;
        if (progress.status == Status::input_empty) return false;
        ++faults_;
        if (!replaces_) return true;
        text_.append(u"\uFFFD");
      }
    };
    while (run_to_fault()) {
      const ByteRange fault = decoder.faults().last;
      const auto [substitute, resume] = handler_.ask(locate(fault.begin), locate(fault.end), "malformed sequence");
      text_.append_part(substitute, 0, length_of(substitute));
      if (resume != locate(fault.end)) position = resume;
    }
    const bool unfinished = !last && decoder.run({}, out, true).status == Status::malformed;
    return unfinished ? locate(decoder.faults().last.begin) : position;
  }

  std::string_view bytes_;
  Decoder decoder_;  // In its first state. It stops at each fault.
  bool replaces_;
  ErrorHandler handler_;
  StrBuilder text_;
  std::size_t faults_ = 0;
};

py::tuple to_tuple(const Decision& decision) {
  py::list warnings, alternatives, codes;
  for (const std::string& warning : loading::word_warnings(decision, binding_vocabulary)) warnings.append(warning);
  for (const WarningCode& code : decision.warning_codes) codes.append(code.name);
  for (const Candidate& other : decision.alternatives) {
    alternatives.append(py::make_tuple(name(other.encoding), other.confidence, str_or_none(other.language)));
  }
  return py::make_tuple(name(decision.encoding), name(decision.source), decision.confidence,
                        str_or_none(decision.language), decision.ascii, decision.binary, warnings, alternatives, codes);
}

loading::LoadContext context_for(bool late_metas) {
  return {.meta_reach = late_metas ? UINT64_MAX : markup::prescan_limit};
}

loading::LoadedDocument load(std::string_view bytes, const SniffOptions& source, const loading::LoadContext& context) {
  const Unlocked unlocked(bytes.size());
  return {bytes, source, context};
}

py::tuple sniff_whole(py::handle data, const py::dict& keywords, bool late_metas) {
  return to_tuple(load(Bytes(data).view(), source_options(keywords), context_for(late_metas)).decision);
}

/// The name of an `Encoding` or a `Source`. Making it anew would take as long as decoding a short text.
template <typename Enum>
py::handle kept_name(Enum value) {
  static std::vector<py::handle> names;
  const auto index = static_cast<std::size_t>(value);
  if (index >= names.size()) names.resize(index + 1);
  if (!names[index]) names[index] = py::str(name(value)).release();
  return names[index];
}

/// Returns the text, its faults, the encoding, its source, and the whole decision. Most callers never ask for that, so
/// it is `None` if it would take more work, and the bytes cannot change.
py::object decode_whole(py::handle data, py::handle content_type, py::handle errors, const py::dict& keywords) {
  const Bytes bytes(data);
  SniffOptions source = source_options(keywords);
  if (!content_type.is_none()) set_source_option(source, "content_type", content_type);
  const bool can_wait = PyBytes_Check(data.ptr());
  const loading::LoadedDocument loaded =
      load(bytes.view(), source, {.wants_language = !can_wait, .wants_warnings = !can_wait});
  const Decision& decision = loaded.decision;
  const bool is_whole = !can_wait || (loaded.is_decided_in_full() && decision.source == Source::detected &&
                                      decision.encoding != Encoding::utf_8 && decision.warnings.empty());

  const Decoder decoder = loaded.decoder(OnError::fail);
  const Utf8 handler(errors);
  // A handler that does not exist is an error even if there is no fault.
  const bool is_known = handler.view() == "replace" || handler.view() == "strict";
  py::object text;
  if (is_known) text = decode_directly(bytes.view().substr(loaded.decoder_start() - loaded.ascii_end()), decoder);
  std::size_t faults = 0;
  if (!text) {
    Reading reading(data, bytes.view(), decoder, std::string(handler.view()));
    reading.read(loaded.ascii_end(), loaded.decoder_start(), true);
    text = reading.text();
    faults = reading.faults();
    if (has_decoded_signature(decision.encoding)) text = text.attr("removeprefix")("\uFEFF");
  }
  const py::object found = is_whole ? py::object(to_tuple(decision)) : py::none();
  return owned(PyTuple_Pack(5, text.ptr(), py::int_(faults).ptr(), kept_name(decision.encoding).ptr(),
                            kept_name(decision.source).ptr(), found.ptr()));
}

py::tuple decode_part(py::handle data, const std::string& encoding, const std::string& errors, bool last,
                      const std::string& primer) {
  const Bytes bytes(data);
  const CodecName codec(encoding);
  const Decoder decoder(options::encoding(codec.encoding), {OnError::fail, Bom::keep, codec.newline});
  if (last && primer.empty() && (errors == "replace" || errors == "strict")) {
    if (const py::object text = decode_directly(bytes.view(), decoder))
      return py::make_tuple(text, bytes.view().size());
  }
  Reading reading(data, bytes.view(), decoder, errors);
  const std::size_t read = reading.read(0, 0, last, primer);
  return py::make_tuple(reading.text(), read);
}

py::bytes distinct_in(py::handle data, const std::string& encoding) {
  const Bytes bytes(data);
  const Encoding known = options::encoding(encoding);
  return [&] {
    const Unlocked unlocked(bytes.view().size());
    return distinct_characters(bytes.view(), known);
  }();
}

/// Reaches a decision on a stream, and drops its bytes.
class StreamSniffer {
 public:
  StreamSniffer(const py::dict& keywords, bool late_metas)
      : loader_(source_options(keywords), OnError::replace, context_for(late_metas)) {}

  /// Returns the decision once it is final, and until then `None`.
  py::object feed(py::handle data, bool last) {
    const Bytes bytes(data);
    {
      const Unlocked unlocked;
      const std::scoped_lock lock(mutex_);
      if (loader_.decide(bytes.view(), last)) decision_ = &loader_.decider().decision();
    }
    const Decision* const decision = decision_;
    return decision != nullptr ? py::object(to_tuple(*decision)) : py::none();
  }

 private:
  std::mutex mutex_;
  loading::StreamLoader loader_;
  std::atomic<const Decision*> decision_ = nullptr;
};

py::object encoding_name(py::handle typed) {
  const Utf8 text(typed);
  const CodecName codec(text.view());
  const auto found = encoding_for_name(codec.encoding);
  return str_or_none(found ? std::string(name(*found)) + (codec.newline == EbcdicNewline::lf ? "-lf" : "") : "");
}

py::list detectable_encodings() {
  py::list names;
  for (const Encoding encoding : all_encodings()) {
    if (is_detectable(encoding)) names.append(name(encoding));
  }
  return names;
}

}  // namespace

void add_decoding(py::module_& module) {
  module.def("sniff", sniff_whole);
  module.def("decode", decode_whole);
  module.def("decode_part", decode_part);
  module.def("distinct_characters", distinct_in);
  module.def("detectable_encodings", detectable_encodings);
  module.def("implies_bom", [](const std::string& typed) { return options::implies_bom(typed); });
  module.def("encoding_name", encoding_name);
  py::class_<StreamSniffer>(module, "Sniffer").def(py::init<const py::dict&, bool>()).def("feed", &StreamSniffer::feed);
}

}  // namespace charsift::python
