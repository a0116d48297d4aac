// Lists the encoding faults of standard input. It needs the full library, charsift::charsift.
#include <charsift/check.hpp>
#include <iostream>
#include <iterator>
#include <string>

int main() {
  const std::string bytes(std::istreambuf_iterator<char>(std::cin), {});
  for (const charsift::Finding& finding : charsift::check(bytes).findings) {
    std::cout << finding.line << ':' << finding.column << ": " << finding.message << " [" << finding.rule << "]\n";
  }
}
