#include <new>
#include <optional>

#include "handles.hpp"

struct charsift_converter {  // NOLINT(readability-identifier-naming): the name is that of the C header.
  std::optional<charsift::Transcoder> transcoder;  // Empty once the stream has ended.
  charsift::Encoding target = charsift::Encoding::utf_8;
  charsift_result result;
};

namespace charsift::capi {
namespace {

struct Stopped {};

void write_chunk(charsift_converter& converter, std::string_view bytes, bool last) {
  if (!converter.transcoder) throw std::invalid_argument("the stream has already ended");
  try {
    if (converter.transcoder->write(bytes, last) && !last) return;
    take_report(converter.result, converter.transcoder->report(), converter.target);
  } catch (const Stopped&) {
    converter.result = {.status = CHARSIFT_STOPPED, .message = "the sink stopped the conversion"};
  }
  converter.transcoder.reset();
}

}  // namespace
}  // namespace charsift::capi

charsift_converter* charsift_converter_new(const charsift_options* options, charsift_sink sink, void* context) {
  using namespace charsift::capi;
  auto* const converter = new (std::nothrow) charsift_converter;
  if (converter == nullptr) return nullptr;
  try {
    if (sink == nullptr) throw std::invalid_argument("the sink is NULL");
    const charsift::TranscodeOptions how = for_converting(checked(options));
    converter->target = how.to;
    converter->transcoder.emplace(how, [sink, context](std::string_view output) {
      if (!output.empty() && sink(context, output.data(), output.size()) != 0) throw Stopped{};
    });
  } catch (...) {
    take_exception(converter->result);
  }
  return converter;
}

charsift_status charsift_converter_write(charsift_converter* converter, const void* bytes, size_t size, int last) {
  using namespace charsift::capi;
  if (converter == nullptr) return CHARSIFT_NO_MEMORY;
  try {
    if (converter->result.status == CHARSIFT_OK) write_chunk(*converter, input(bytes, size), last != 0);
  } catch (...) {
    take_exception(converter->result);
  }
  return converter->result.status;
}

const charsift_result* charsift_converter_result(const charsift_converter* converter) {
  return converter != nullptr ? &converter->result : nullptr;
}

void charsift_converter_free(charsift_converter* converter) { delete converter; }
