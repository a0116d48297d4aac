#include "os/process.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <thread>

#include "os/file_system.hpp"
#include "os/windows/system.hpp"

namespace charsift::os {
namespace {

std::atomic<bool> ends_on_closed_pipe = false;

std::string folder_in_variable(const wchar_t* name) {
  std::wstring value(GetEnvironmentVariableW(name, nullptr, 0), L'\0');
  value.resize(GetEnvironmentVariableW(name, value.data(), static_cast<DWORD>(value.size())));
  const std::string path = plain_path(to_utf8(value));
  return path.starts_with('/') || is_absolute(path) ? path : "";
}

}  // namespace

std::vector<std::string> arguments(int count, ArgumentCharacter** values) {
  std::vector<std::string> all;
  for (int i = 1; i < count; ++i) all.push_back(to_utf8(values[i]));
  return all;
}

void prepare_process() noexcept {
  ends_on_closed_pipe = true;
  SetErrorMode(SEM_FAILCRITICALERRORS);  // An empty drive is an error, not a dialogue box.
  for (const DWORD stream : {STD_OUTPUT_HANDLE, STD_ERROR_HANDLE}) {
    if (DWORD mode = 0; GetConsoleMode(GetStdHandle(stream), &mode) != 0)
      SetConsoleMode(GetStdHandle(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);  // For colours.
  }
}

void report_closed_pipes() noexcept { ends_on_closed_pipe = false; }

// The status is the one that a shell shows for SIGPIPE.
void on_closed_pipe() noexcept {
  if (ends_on_closed_pipe) TerminateProcess(GetCurrentProcess(), 141);
}

void write_standard_error(std::string_view text) noexcept {
  HANDLE stream = GetStdHandle(STD_ERROR_HANDLE);
  DWORD size = 0;
  if (!is_console(stream) || !write_console(stream, text))
    WriteFile(stream, text.data(), static_cast<DWORD>(text.size()), &size, nullptr);
}

bool standard_error_is_terminal() noexcept { return is_console(GetStdHandle(STD_ERROR_HANDLE)); }

std::optional<std::string> standard_output_path() {
  const std::string path = final_path(File::standard_output());
  return path.empty() ? std::nullopt : std::optional(path);
}

std::size_t cores() noexcept {
  DWORD_PTR allowed = 0, all = 0;
  const bool is_limited = GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) != 0 && allowed != all;
  return std::max(1U, is_limited ? static_cast<unsigned>(std::popcount(allowed)) : std::thread::hardware_concurrency());
}

std::optional<std::string> state_folder() {
  for (const wchar_t* name : {L"XDG_STATE_HOME", L"LOCALAPPDATA"}) {
    if (std::string folder = folder_in_variable(name); !folder.empty()) return folder;
  }
  return std::nullopt;
}

}  // namespace charsift::os
