# What each compiler and system needs.

if(MSVC)
  add_compile_options(/W3 /utf-8 /permissive- /bigobj)
else()
  # Options are aggregates whose members all have defaults, so naming only some of them is the normal use.
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                      -Wno-missing-field-initializers)
  # A unit that includes source files makes g++ take them for headers.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  # libstdc++ 12's stable_sort calls a function that it deprecates itself, and clang 19 blames the caller.
  add_compile_options($<$<CXX_COMPILER_ID:Clang,AppleClang>:-Wno-deprecated-declarations>)
endif()

if(WIN32)
  add_compile_definitions(_WIN32_WINNT=0x0A00) # Windows 10.
  set(system_folder windows)
else()
  set(system_folder posix)
endif()

if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # On Windows, g++ keeps 32-byte vectors on a stack that is aligned only to 16 (GCC's bug 54412).
  add_compile_options(-Wa,-muse-unaligned-vector-move -Wa,-mbig-obj)
endif()

# How an installed binary names its own folder, so that an installation can be moved.
if(APPLE)
  set(own_folder @loader_path)
else()
  set(own_folder $ORIGIN)
endif()
