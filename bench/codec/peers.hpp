#pragma once

#include <cstddef>

#include "row.hpp"

// The peers that only the benchmark needs are declared here, so that this compiles without them.
extern "C" {

// rust/lib.rs
struct RustJob {
  const char* input;
  const std::size_t* ends;
  std::size_t pieces;
  bool separate;
  char* output;
  std::size_t room;
};
struct RustEncoding;
const RustEncoding* rs_encoding(const char* label, std::size_t size);
std::size_t rs_decode(const RustEncoding* encoding, const RustJob& job);
std::size_t rs_decode_to_utf16(const RustEncoding* encoding, const RustJob& job);
std::size_t rs_encode(const RustEncoding* encoding, const RustJob& job);
std::size_t rs_valid_utf8_size(const char* input, std::size_t size);
std::size_t rs_utf16_to_utf8(const RustJob& job);
std::size_t html_escape_unescape(const RustJob& job);
std::size_t html_escape_escape(const RustJob& job);
std::size_t htmlize_unescape(const RustJob& job);
std::size_t htmlize_escape(const RustJob& job);
std::size_t pulldown_cmark_escape(const RustJob& job);
std::size_t urlencoding_decode(const RustJob& job);
std::size_t urlencoding_encode(const RustJob& job);
std::size_t percent_encoding_decode(const RustJob& job);
std::size_t percent_encoding_encode(const RustJob& job);

// curl/curl.h
char* curl_easy_escape(void* handle, const char* input, int size);
char* curl_easy_unescape(void* handle, const char* input, int size, int* output_size);
void curl_free(void* result);

// simdutf_c.h
bool simdutf_validate_utf8(const char* input, std::size_t size);
std::size_t simdutf_convert_utf8_to_utf16le(const char* input, std::size_t size, char16_t* output);
std::size_t simdutf_convert_utf16le_to_utf8(const char16_t* input, std::size_t size, char* output);
}

namespace charsift::bench {

inline RustJob rust_job(const Input& input, std::span<char> out) {
  return {input.bytes.data(), input.ends.data(), input.ends.size(), input.separate, out.data(), out.size()};
}

/// Decoding gives UTF-8, and encoding takes it.
enum class Direction { decode, decode_to_utf16, encode };

Contender ours(Encoding encoding, Direction direction);
Contender encoding_rs(Encoding encoding, Direction direction);
/// These two take their input whole.
Contender icu(Encoding encoding, Direction direction);
Contender gnu_iconv(Encoding encoding, Direction direction);

/// `text` as input for a direction: encoded, with references for what the encoding lacks, or that decoded again.
std::string input_for(std::string_view text, Encoding encoding, Direction direction);

}  // namespace charsift::bench
