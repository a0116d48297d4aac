#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

// The public suites and corpora, which are read in place from the folder `shared` beside the checkout.
namespace charsift::test {

/// `relative` is a path such as "conformance/sniffing".
std::string shared_path(std::string_view relative);
bool has_shared(std::string_view relative);
std::string read_shared(std::string_view relative);
/// The names in a folder, sorted.
std::vector<std::string> list_shared(std::string_view relative);

std::vector<std::string> split(std::string_view text, std::string_view separator);
/// The rows of a tab-separated file, without its heading.
std::vector<std::vector<std::string>> read_shared_table(std::string_view relative);

}  // namespace charsift::test

#define REQUIRE_SHARED(relative) \
  if (!charsift::test::has_shared(relative)) GTEST_SKIP() << "needs ../shared/" << (relative)
