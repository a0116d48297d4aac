#include "os/http/transport.hpp"

#include "os/file.hpp"

#ifdef _WIN32
#include "os/windows/system.hpp"
#else
#include <dlfcn.h>
#endif

namespace charsift::net {
namespace {

const Transport& load() {
  const std::string failure = "cannot load the part of charsift that speaks HTTP: ";
#ifdef _WIN32
  // It lies beside the program, and neither the current folder nor PATH is searched.
  HMODULE piece = LoadLibraryExA(CHARSIFT_TRANSPORT_FILE, nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  const auto* table = reinterpret_cast<const void*>(piece ? GetProcAddress(piece, "charsift_transport") : nullptr);
  if (table == nullptr) throw os::Error(failure + os::last_error_message());
#else
  // The program's run path leads to it, in the build folder and when installed.
  void* piece = dlopen(CHARSIFT_TRANSPORT_FILE, RTLD_NOW | RTLD_LOCAL);
  const void* table = piece != nullptr ? dlsym(piece, "charsift_transport") : nullptr;
  if (table == nullptr) throw os::Error(failure + dlerror());
#endif
  return *static_cast<const Transport*>(table);
}

}  // namespace

const Transport& transport() {
  static const Transport& loaded = load();
  return loaded;
}

}  // namespace charsift::net
