#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "os/file.hpp"

namespace charsift::net {

/// An empty file to write and read, which is gone once it is closed. `name` is for messages.
inline os::File scratch_file(const std::string& name) {
  const char* folder = std::getenv("TMPDIR");
  std::string path = std::string(folder != nullptr && *folder != '\0' ? folder : "/tmp") + "/charsift-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) throw os::Error(name, "make the temporary file " + path);
  unlink(path.c_str());
  return {descriptor, name};
}

}  // namespace charsift::net
