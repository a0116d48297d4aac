#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "os/atomic_file.hpp"
#include "os/file_system.hpp"

namespace charsift::test {
namespace {

namespace fs = std::filesystem;

TEST(AtomicBatch, ReplacesAllButWhatChangedMeanwhile) {
  const std::string folder = (fs::temp_directory_path() / ("charsift-" + os::random_digits())).generic_string();
  os::make_folder(folder);
  const auto read = [&](const char* name) { return os::File::open(folder + name).read_all(); };
  std::ofstream(folder + "/kept") << "old";
  std::ofstream(folder + "/edited") << "old";
  fs::permissions(folder + "/kept", fs::perms{0640});
  const fs::perms mode = fs::status(folder + "/kept").permissions();

  std::vector<std::string> errors;
  os::AtomicBatch batch([&](const os::Error& error) { errors.emplace_back(error.what()); });
  for (const char* name : {"/kept", "/edited", "/added"}) {
    auto file = std::make_unique<os::AtomicFile>(folder + name, os::HardLinks::refuse);
    file->write("new");
    batch.add(std::move(file));
  }
  EXPECT_EQ(read("/kept"), "old");
  std::ofstream(folder + "/edited") << "by someone else";
  batch.commit();

  EXPECT_EQ(read("/kept") + read("/added") + read("/edited"), "newnewby someone else");
  EXPECT_EQ(fs::status(folder + "/kept").permissions(), mode);
  ASSERT_EQ(errors.size(), 1U);
  EXPECT_NE(errors[0].find("/edited: left as it is"), std::string::npos);
  EXPECT_EQ(fs::remove_all(folder), 4U);
}

}  // namespace
}  // namespace charsift::test
