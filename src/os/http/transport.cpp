#include "os/http/transport.hpp"

#include <dlfcn.h>

#include "os/file.hpp"

namespace charsift::net {
namespace {

const Transport& load() {
  // The program's run path leads to it, in the build folder and when installed.
  void* piece = dlopen(CHARSIFT_TRANSPORT_FILE, RTLD_NOW | RTLD_LOCAL);
  const void* table = piece != nullptr ? dlsym(piece, "charsift_transport") : nullptr;
  if (table == nullptr) throw os::Error(std::string("cannot load the part of charsift that speaks HTTP: ") + dlerror());
  return *static_cast<const Transport*>(table);
}

}  // namespace

const Transport& transport() {
  static const Transport& loaded = load();
  return loaded;
}

}  // namespace charsift::net
