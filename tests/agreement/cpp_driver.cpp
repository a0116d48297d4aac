// Lets tests/python/test_agreement.py reach the C++ calls: prints the encoding, a line feed, and the text.
// Usage: cpp_driver whole|stream FILE CONTENT_TYPE

#include <fstream>
#include <iostream>
#include <iterator>
#include <string>

#include "charsift/document.hpp"

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  std::ifstream file(argv[2], std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  const charsift::SniffOptions options{.content_type = argv[3], .file_name = argv[2]};
  if (std::string(argv[1]) == "whole") {
    const charsift::Document document = charsift::decode_document(bytes, options);
    std::cout << name(document.decision.encoding) << '\n' << document.text;
  } else {
    charsift::DocumentDecoder decoder(options);
    const std::string text = run_all(decoder, bytes).text;
    std::cout << name(decoder.decision()->encoding) << '\n' << text;
  }
}
