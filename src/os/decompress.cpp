#include "os/decompress.hpp"

#define ZLIB_CONST
#include <brotli/decode.h>
#include <libdeflate.h>
#include <lz4frame.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <limits>
#include <new>

namespace charsift::os {
namespace {

template <auto release>
struct Release {
  void operator()(auto* handle) const noexcept { release(handle); }
};
template <typename Handle, auto release>
using Owned = std::unique_ptr<Handle, Release<release>>;

template <typename Handle>
Handle* allocated(Handle* handle) {
  if (handle == nullptr) throw std::bad_alloc();
  return handle;
}

class Inflater : public Decompressor {
 public:
  /// zlib reads the kind of wrapper from `window_bits`.
  explicit Inflater(int window_bits) {
    if (inflateInit2(&stream_, window_bits) != Z_OK) throw std::bad_alloc();
  }
  ~Inflater() override { inflateEnd(&stream_); }

  void start() override { inflateReset(&stream_); }

  Step run(std::string_view in, std::span<char> out) override {
    constexpr std::size_t most = std::numeric_limits<uInt>::max();
    const auto in_size = static_cast<uInt>(std::min(in.size(), most));
    const auto out_size = static_cast<uInt>(std::min(out.size(), most));
    stream_.next_in = reinterpret_cast<const Bytef*>(in.data());
    stream_.avail_in = in_size;
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    stream_.avail_out = out_size;
    const int result = inflate(&stream_, Z_NO_FLUSH);
    if (result == Z_MEM_ERROR) throw std::bad_alloc();
    const std::size_t read = in_size - stream_.avail_in, written = out_size - stream_.avail_out;
    if (result == Z_STREAM_END) return {State::finished, read, written};
    if (result == Z_OK || result == Z_BUF_ERROR) return {State::unfinished, read, written};
    return {State::failed, read, written, stream_.msg != nullptr ? stream_.msg : zError(result)};
  }

 private:
  z_stream stream_{};
};

class Gzip final : public Inflater {
 public:
  Gzip() : Inflater(MAX_WBITS + 16) {}

  std::optional<std::size_t> append_whole(std::string_view in, Buffer& out, std::size_t limit) override {
    std::size_t read = 0, written = 0;
    if (libdeflate_gzip_decompress_ex(whole_.get(), in.data(), in.size(), out.room(limit).data(), limit, &read,
                                      &written) != LIBDEFLATE_SUCCESS) {
      return std::nullopt;
    }
    out.commit(written);
    return read;
  }

 private:
  Owned<libdeflate_decompressor, libdeflate_free_decompressor> whole_{allocated(libdeflate_alloc_decompressor())};
};

class Zstd final : public Decompressor {
 public:
  /// A dictionary that cannot be loaded makes each frame that needs it fail.
  explicit Zstd(std::string_view dictionary) {
    ZSTD_DCtx_loadDictionary(context_.get(), dictionary.data(), dictionary.size());
  }

  void start() override { ZSTD_DCtx_reset(context_.get(), ZSTD_reset_session_only); }

  Step run(std::string_view in, std::span<char> out) override {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const std::size_t result = ZSTD_decompressStream(context_.get(), &to, &from);
    if (ZSTD_isError(result) != 0) return {State::failed, from.pos, to.pos, ZSTD_getErrorName(result)};
    return {result == 0 ? State::finished : State::unfinished, from.pos, to.pos};
  }

 private:
  Owned<ZSTD_DCtx, ZSTD_freeDCtx> context_{allocated(ZSTD_createDCtx())};
};

class Lz4 final : public Decompressor {
 public:
  void start() override {
    // A context is ready for the next frame only if it came to the end of the last.
    if (at_frame_end_) return;
    LZ4F_dctx* context = nullptr;
    if (LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION)) != 0) throw std::bad_alloc();
    context_.reset(context);
  }

  Step run(std::string_view in, std::span<char> out) override {
    std::size_t read = in.size(), written = out.size();
    const std::size_t result = LZ4F_decompress(context_.get(), out.data(), &written, in.data(), &read, nullptr);
    at_frame_end_ = result == 0;
    if (LZ4F_isError(result) != 0) return {State::failed, 0, 0, LZ4F_getErrorName(result)};
    return {at_frame_end_ ? State::finished : State::unfinished, read, written};
  }

 private:
  Owned<LZ4F_dctx, LZ4F_freeDecompressionContext> context_;
  bool at_frame_end_ = false;
};

class Brotli final : public Decompressor {
 public:
  void start() override { state_.reset(allocated(BrotliDecoderCreateInstance(nullptr, nullptr, nullptr))); }

  Step run(std::string_view in, std::span<char> out) override {
    std::size_t in_left = in.size(), out_left = out.size();
    const auto* from = reinterpret_cast<const std::uint8_t*>(in.data());
    auto* to = reinterpret_cast<std::uint8_t*>(out.data());
    const auto result = BrotliDecoderDecompressStream(state_.get(), &in_left, &from, &out_left, &to, nullptr);
    const std::size_t read = in.size() - in_left, written = out.size() - out_left;
    if (result == BROTLI_DECODER_RESULT_ERROR) {
      return {State::failed, read, written, BrotliDecoderErrorString(BrotliDecoderGetErrorCode(state_.get()))};
    }
    return {result == BROTLI_DECODER_RESULT_SUCCESS ? State::finished : State::unfinished, read, written};
  }

 private:
  Owned<BrotliDecoderState, BrotliDecoderDestroyInstance> state_;
};

}  // namespace

std::string_view magic(Compression compression) noexcept {
  switch (compression) {
    case Compression::gzip:
      return "\x1F\x8B\x08";
    case Compression::zstd:
      return "\x28\xB5\x2F\xFD";
    case Compression::lz4:
      return "\x04\x22\x4D\x18";
    default:
      return {};
  }
}

std::unique_ptr<Decompressor> Decompressor::make(Compression compression, std::string_view dictionary) {
  switch (compression) {
    case Compression::gzip:
      return std::make_unique<Gzip>();
    case Compression::zlib:
      return std::make_unique<Inflater>(MAX_WBITS);
    case Compression::deflate:
      return std::make_unique<Inflater>(-MAX_WBITS);
    case Compression::zstd:
      return std::make_unique<Zstd>(dictionary);
    case Compression::lz4:
      return std::make_unique<Lz4>();
    default:
      return std::make_unique<Brotli>();
  }
}

Decompressor::Step Decompressor::append(std::string_view in, Buffer& out, std::size_t limit) {
  constexpr std::size_t stride = 1 << 20;
  start();
  Step total{State::unfinished, 0, 0};
  while (total.state == State::unfinished && total.written < limit) {
    const Step step = run(in.substr(total.read), out.room(std::min(stride, limit - total.written)));
    out.commit(step.written);
    total = {step.state, total.read + step.read, total.written + step.written, step.error};
    if (step.read == 0 && step.written == 0) break;
  }
  return total;
}

std::optional<std::size_t> Decompressor::append_whole(std::string_view in, Buffer& out, std::size_t limit) {
  const Step step = append(in, out, limit);
  if (step.state == State::finished) return step.read;
  out.shorten_to(out.size() - step.written);
  return std::nullopt;
}

}  // namespace charsift::os
