#pragma once

#include <cstddef>
#include <string_view>

// documents.rs. Each function returns the size of its result, and writes it to `output` unless that is null.
extern "C" {

struct RustView {
  const char* start;
  std::size_t size;
};
std::size_t rs_owned_document(RustView content_type, RustView bytes, char* output);
std::size_t rs_borrowed_document(RustView content_type, RustView bytes, char* output);
std::size_t compact_enc_det_name(RustView bytes, char* output);
std::size_t chardetng_name(RustView bytes, char* output);
}

inline RustView rust_view(std::string_view bytes) { return {bytes.data(), bytes.size()}; }
