// Writes standard input as UTF-8. It needs only charsift::core.
#include <charsift/charsift.hpp>
#include <iostream>
#include <iterator>
#include <string>

int main() {
  const std::string bytes(std::istreambuf_iterator<char>(std::cin), {});
  const charsift::Document page = charsift::decode_document(bytes);
  std::cout << page.text;
  std::cerr << name(page.decision.encoding) << '\n';
}
