#include <gtest/gtest.h>

#include <filesystem>

#include "os/atomic_file.hpp"
#include "os/file_system.hpp"
#include "os/name_pattern.hpp"
#include "os/windows/system.hpp"

namespace charsift::test {
namespace {

class Windows : public testing::Test {
 protected:
  Windows() { os::make_folder(folder_ + "/inner"); }
  void TearDown() override {
    for (const auto& [name, type] : os::list_folder(folder_)) {
      if (type == os::NodeType::file) os::remove_file(folder_ + '/' + name);
    }
    std::filesystem::remove_all(folder_);
  }

  static void replace(const std::string& path, std::string_view bytes, os::ReadOnly read_only = os::ReadOnly::refuse) {
    os::AtomicFile file(path, os::HardLinks::refuse, read_only);
    file.write(bytes);
    file.commit();
  }

  static std::string failure_of(const std::function<void()>& call) {
    try {
      call();
    } catch (const os::Error& error) {
      return error.what();
    }
    return {};
  }

  const std::string folder_ =
      os::future_real_path(std::filesystem::temp_directory_path().string() + os::random_digits());
  const std::string path_ = folder_ + "/表.txt";
};

TEST_F(Windows, SpellsPathsForTheSystem) {
  const std::pair<std::string, std::wstring> cases[] = {
      {"C:/a/../b/./c.", LR"(\\?\C:\b\c.)"},
      {R"(C:\..\a\\b\)", LR"(\\?\C:\a\b)"},
      {"//server/share/../a", LR"(\\?\UNC\server\share\a)"},
      {R"(\\?\UNC\server\share)", LR"(\\?\UNC\server\share\)"},
      {R"(\\?\C:\aux)", LR"(\\?\C:\aux)"},
      {R"(\\.\pipe\a)", LR"(\\.\pipe\a)"},
      {"nul", L"nul"},
      {"C:/\xFF", LR"(\\?\C:\?)"},
  };
  for (const auto& [path, native] : cases) EXPECT_EQ(os::system_path(path), native) << path;
  const std::wstring halves = {0xDC00, 'a', 0xD83D, 0xDE00, 0xD800};
  EXPECT_EQ(os::to_utf16(os::to_utf8(halves)), halves);
}

TEST_F(Windows, MatchesGlobsInEitherCase) {
  for (const char* glob : {"*", "é*.TXT", "?[a-c]/*", "[!x]b*t", "\\é?/c.txt**"})
    EXPECT_TRUE(os::matches_glob(glob, "Éb/c.txt")) << glob;
  for (const char* glob : {"", "*.tx", "?[!a-c]*", "é\\?*", "["})
    EXPECT_FALSE(os::matches_glob(glob, "Éb/c.txt")) << glob;
}

TEST_F(Windows, ReplacementKeepsAttributes) {
  replace(path_, "old");
  constexpr DWORD kept = FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_READONLY;
  ASSERT_TRUE(SetFileAttributesW(os::system_path(path_).c_str(), kept));
  const DWORD before = GetFileAttributesW(os::system_path(path_).c_str()) & kept;
  ASSERT_NE(before, 0U);
  replace(path_, "new", os::ReadOnly::replace);
  EXPECT_EQ(os::File::open(path_).read_all(), "new");
  EXPECT_EQ(GetFileAttributesW(os::system_path(path_).c_str()) & kept, before);
  EXPECT_EQ(os::list_folder(folder_).size(), 2U);
}

TEST_F(Windows, AFileThatIsHeldIsNamedAndStays) {
  replace(path_, "old");
  for (const DWORD sharing : {0, FILE_SHARE_READ | FILE_SHARE_WRITE}) {
    HANDLE handle =
        CreateFileW(os::system_path(path_).c_str(), GENERIC_READ, sharing, nullptr, OPEN_EXISTING, 0, nullptr);
    const os::File held = os::adopt(handle, path_);
    EXPECT_NE(failure_of([&] { replace(path_, "new"); }).find("another program has it open"), std::string::npos);
  }
  EXPECT_EQ(os::File::open(path_).read_all(), "old");
  EXPECT_EQ(os::list_folder(folder_).size(), 2U);
}

TEST_F(Windows, ReadingAtAnOffsetLeavesThePosition) {
  replace(path_, "abcdef");
  os::File file = os::File::open(path_);
  char two[2];
  ASSERT_EQ(file.read_into(two), 2U);
  EXPECT_EQ(file.read_at(5, two), 1U);
  EXPECT_EQ(file.read_at(9, two), 0U);
  EXPECT_EQ(file.read_all(), "cdef");
}

TEST_F(Windows, ARenameNeverReplacesANameInAnotherCase) {
  replace(folder_ + "/a", "a");
  replace(folder_ + "/b", "b");
  EXPECT_FALSE(os::rename_to_free_name(folder_ + "/a", folder_ + "/B"));
  EXPECT_EQ(os::File::open(folder_ + "/b").read_all(), "b");
}

TEST_F(Windows, LocksKeepOutRunsAboveAndBelow) {
  const auto is_busy = [](const std::string& root, bool exclusive) {
    return failure_of([&] { (void)os::lock_tree(root, exclusive); }).find("another run") != std::string::npos;
  };
  const std::string inner = folder_ + "/inner";
  {
    const auto shared = os::lock_tree(inner, false);
    EXPECT_FALSE(is_busy(inner, false) || is_busy(folder_, false));
    EXPECT_TRUE(is_busy(inner, true) && is_busy(folder_, true));
  }
  {
    const auto alone = os::lock_tree(folder_, true);
    EXPECT_TRUE(is_busy(folder_, true) && is_busy(folder_, false) && is_busy(inner, false));
  }
  EXPECT_FALSE(is_busy(folder_, true));
  const os::File lock = os::lock_file(path_);
  EXPECT_NE(failure_of([&] { (void)os::lock_file(path_); }).find("another run"), std::string::npos);
}

}  // namespace
}  // namespace charsift::test
