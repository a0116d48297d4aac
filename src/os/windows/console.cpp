// A console speaks UTF-16. Its code page belongs to every program that shares it, so we neither use nor change that.

#include <mutex>

#include "base/utf8.hpp"
#include "charsift/decoder.hpp"
#include "os/windows/system.hpp"

namespace charsift::os {

bool is_console(HANDLE handle) noexcept {
  DWORD mode = 0;
  return GetFileType(handle) == FILE_TYPE_CHAR && GetConsoleMode(handle, &mode) != 0;
}

bool write_console(HANDLE console, std::string_view bytes) {
  static std::mutex mutex;
  static Decoder decoder(Encoding::utf_8, {.bom = Bom::keep});  // It holds a character that two writes share.
  const std::lock_guard lock(mutex);
  while (!bytes.empty()) {
    char piece[8192];
    const Progress progress = decoder.run(bytes, piece, false);
    bytes.remove_prefix(progress.read);
    const std::wstring text = to_utf16({piece, progress.written});
    for (DWORD done = 0, written = 0; done < text.size(); done += written) {
      if (WriteConsoleW(console, &text[done], static_cast<DWORD>(text.size()) - done, &written, nullptr) == 0)
        return false;
    }
  }
  return true;
}

std::optional<std::size_t> read_console(HANDLE console, std::span<char> room) {
  constexpr wchar_t control_z = 0x1A;  // At the start of a line, it ends the input.
  static std::mutex mutex;
  static std::string unread;
  const std::lock_guard lock(mutex);
  if (unread.empty()) {
    std::wstring line;
    while (!line.ends_with(L'\n')) {
      wchar_t piece[1024];
      DWORD size = 0;
      if (ReadConsoleW(console, piece, static_cast<DWORD>(std::size(piece)), &size, nullptr) == 0) return std::nullopt;
      if (size == 0) break;
      line.append(piece, size);
    }
    if (!line.starts_with(control_z)) unread = to_utf8(line);
  }
  const std::size_t size = unread.copy(room.data(), room.size());
  unread.erase(0, size);
  return size;
}

}  // namespace charsift::os
