#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include "base/drain.hpp"
#include "base/families.hpp"
#include "bindings.hpp"
#include "charsift/transcode.hpp"
#include "document/transcode/stale_declaration.hpp"
#include "document/warnings.hpp"
#include "os/decompress.hpp"
#include "repair_options.hpp"

// Bytes in and bytes out, chunk by chunk. Only one thread may use an object at a time.
namespace charsift::python {
namespace {

class DocumentFixer {
 public:
  DocumentFixer(const py::dict& keywords, const std::string& type, py::handle file_name, const py::iterable& fields)
      : keywords_(keywords), repairer_(repair_options(keywords), syntax_options(type, file_name, fields)) {}

  py::bytes feed(py::handle data, bool last) {
    std::string out;
    run_in_steps(Bytes(data).view(), last, [&](std::string_view part, bool is_last) {
      return run_appending(repairer_, part, out, is_last) == Status::input_empty;
    });
    return out;
  }

  /// Codes and sentences.
  [[nodiscard]] py::list warnings() const {
    py::list all;
    for (const auto& [code, sentence] : repairer_.warnings()) all.append(py::make_tuple(code, sentence));
    return all;
  }

 private:
  static SyntaxOptions syntax_options(const std::string& type, py::handle file_name, const py::iterable& fields) {
    SyntaxOptions syntax{options::choose("type", type, options::syntaxes), to_string(file_name)};
    for (const py::handle field : fields) syntax.fields.push_back(to_string(field));
    return syntax;
  }

  py::dict keywords_;  // Keeps the original alive.
  DocumentRepairer repairer_;
};

class Converter {
 public:
  Converter(const py::dict& keywords, const std::string& to, const std::string& errors, const std::string& unmappable,
            py::handle bom, bool declare, py::handle form)
      : how_{.source = source_options(keywords),
             .to = options::target(to),
             .malformed = options::choose("errors", errors, handlers),
             .unmappable = options::choose("unmappable", unmappable, options::unmappables),
             .declare = declare} {
    if (options::implies_bom(to) || (is_wide(how_.to) && declare)) how_.bom = WriteBom::add;
    if (!bom.is_none()) how_.bom = options::choose("bom", Utf8(bom).view(), options::boms);
    if (how_.bom == WriteBom::add && byte_order_mark(how_.to).empty()) {
      throw std::invalid_argument(std::string(name(how_.to)) + " has no byte order mark; leave out bom");
    }
    if (!form.is_none()) how_.normalize = options::choose("form", Utf8(form).view(), options::forms);
    transcoder_ = std::make_unique<Transcoder>(how_, [this](std::string_view bytes) { out_ += bytes; });
  }

  /// After a failure, this is what came before it.
  py::bytes feed(py::handle data, bool last) {
    run_in_steps(Bytes(data).view(), last,
                 [this](std::string_view part, bool is_last) { return transcoder_->write(part, is_last); });
    head_.append(out_, 0, transcoding::declaration_reach - head_.size());
    return std::exchange(out_, {});
  }

  /// `None`, or the cause, the encoding concerned, the offset, the line, the source's bytes, their character, and why
  /// no escape would do.
  [[nodiscard]] py::object failure() const {
    const TranscodeReport& report = transcoder_->report();
    if (!report.failure) return py::none();
    constexpr std::string_view causes[] = {"malformed", "unmappable", "marks"};
    const auto& [cause, place, obstacle] = *report.failure;
    const Encoding encoding = cause == TranscodeFailure::Cause::malformed ? report.decision.encoding : how_.to;
    return py::make_tuple(causes[static_cast<std::size_t>(cause)], name(encoding), place.offset, place.line,
                          py::bytes(place.bytes), static_cast<std::uint32_t>(place.character), obstacle);
  }

  /// Sentences on what makes the decision doubtful, and on a declaration that the output makes false.
  [[nodiscard]] py::list doubts() const {
    py::list all;
    const Decision& decision = transcoder_->report().decision;
    if (decision.binary) all.append("this looks like binary data, not text");
    for (const std::string& warning : loading::word_warnings(decision, binding_vocabulary)) all.append(warning);
    const std::string stale = transcoding::declaration_warning(head_, transcoder_->report(), how_, "declare=True");
    if (!stale.empty()) all.append(stale);
    return all;
  }

  /// For the malformed, the approximated and the lost: how many there are, and the offset and line of the first.
  [[nodiscard]] py::list losses() const {
    py::list all;
    const TranscodeReport& report = transcoder_->report();
    for (const Tally* tally : {&report.malformed, &report.approximated, &report.lost}) {
      all.append(py::make_tuple(tally->count, tally->first.offset, tally->first.line));
    }
    return all;
  }

 private:
  static constexpr options::Word<Malformed> handlers[] = {
      {"strict", Malformed::fail}, {"replace", Malformed::replace}, {"ignore", Malformed::skip}};

  TranscodeOptions how_;
  std::string out_, head_;
  std::unique_ptr<Transcoder> transcoder_;
};

/// For the formats that Python's own library lacks.
class Unpacker {
 public:
  explicit Unpacker(const std::string& format)
      : decompressor_(os::Decompressor::make(options::choose("format", format, formats))) {}

  /// Returns up to a chunk of output, how much of `data` it took, and whether a frame has ended.
  py::tuple run(py::handle data) {
    const Bytes bytes(data);
    if (std::exchange(is_between_frames_, false)) decompressor_->start();
    const os::Decompressor::Step step = decompressor_->run(bytes.view(), out_);
    if (step.state == os::Decompressor::State::failed) {
      raise(py::handle(PyExc_OSError)("the compressed file is damaged: " + std::string(step.error)));
    }
    is_between_frames_ = step.state == os::Decompressor::State::finished;
    return py::make_tuple(py::bytes(out_.data(), step.written), step.read, is_between_frames_);
  }

 private:
  static constexpr options::Word<os::Compression> formats[] = {{"zstd", os::Compression::zstd},
                                                               {"lz4", os::Compression::lz4}};

  std::unique_ptr<os::Decompressor> decompressor_;
  std::string out_ = std::string(1 << 18, '\0');
  bool is_between_frames_ = true;
};

}  // namespace

void add_streams(py::module_& module) {
  py::class_<DocumentFixer>(module, "DocumentFixer")
      .def(py::init<const py::dict&, const std::string&, py::handle, const py::iterable&>())
      .def("feed", &DocumentFixer::feed)
      .def("warnings", &DocumentFixer::warnings);
  py::class_<Converter>(module, "Converter")
      .def(py::init<const py::dict&, const std::string&, const std::string&, const std::string&, py::handle, bool,
                    py::handle>())
      .def("feed", &Converter::feed)
      .def("failure", &Converter::failure)
      .def("doubts", &Converter::doubts)
      .def("losses", &Converter::losses);
  py::class_<Unpacker>(module, "Unpacker").def(py::init<const std::string&>()).def("run", &Unpacker::run);
}

}  // namespace charsift::python
