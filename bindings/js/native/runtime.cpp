// What the C++ library for WASI leaves out. Nothing can be caught there, so an exception goes straight to JavaScript.

#include <cstddef>
#include <cstdlib>
#include <exception>
#include <new>

#include "host.hpp"

// NOLINTBEGIN(readability-identifier-naming): the names are those of the Itanium C++ ABI.
extern "C" void* __cxa_allocate_exception(std::size_t size) noexcept { return operator new(size); }

/// All that the core throws derives from `std::exception` alone.
extern "C" void __cxa_throw(void* thrown, void* /*type*/, void* /*destructor*/) {
  charsift::js::throw_to_host(static_cast<const std::exception*>(thrown)->what());
}
// NOLINTEND(readability-identifier-naming)

void* operator new(std::size_t size) {
  void* const memory = std::malloc(size == 0 ? 1 : size);
  if (memory == nullptr) charsift::js::throw_to_host("this needs more than 2 GiB of memory; use a stream");
  return memory;
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
