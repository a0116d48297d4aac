# Everything that the build needs, from conda-forge. docs/install.md has the commands.
name: charsift
channels: [conda-forge]
dependencies:
  - cxx-compiler
  - cmake
  - ninja
  - brotli
  - cli11
  - fmt
  - icu
  - libboost-headers
  - libcurl
  - libdeflate
  - libhwy
  - lz4-c
  - nlohmann_json
  - zlib
  - zstd
