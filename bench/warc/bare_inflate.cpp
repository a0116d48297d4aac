// Inflates each gzip member of a file and does nothing else, which no reader can beat. Prints the inflated size.
#include <fcntl.h>
#include <libdeflate.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <vector>

int main(int count, char** arguments) {
  const int file = count == 2 ? open(arguments[1], O_RDONLY) : -1;
  const auto size = static_cast<std::size_t>(lseek(file, 0, SEEK_END));
  const void* mapped = mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0);
  if (mapped == MAP_FAILED) return 2;

  libdeflate_decompressor* inflater = libdeflate_alloc_decompressor();
  std::vector<char> record(32 << 20);
  std::size_t total = 0;
  for (std::size_t at = 0, read = 0, written = 0; at < size; at += read, total += written) {
    if (libdeflate_gzip_decompress_ex(inflater, static_cast<const char*>(mapped) + at, size - at, record.data(),
                                      record.size(), &read, &written) != LIBDEFLATE_SUCCESS) {
      return 1;
    }
  }
  libdeflate_free_decompressor(inflater);
  std::printf("%zu\n", total);
}
