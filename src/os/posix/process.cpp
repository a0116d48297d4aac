#include "os/process.hpp"

#include <pwd.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "os/file_system.hpp"

namespace charsift::os {

std::vector<std::string> arguments(int count, ArgumentCharacter** values) {
  return {values + std::min(count, 1), values + count};
}

void prepare_process() noexcept {
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGXFSZ, SIG_IGN);
}

void report_closed_pipes() noexcept { std::signal(SIGPIPE, SIG_IGN); }

void write_standard_error(std::string_view text) noexcept { std::fwrite(text.data(), 1, text.size(), stderr); }

bool standard_error_is_terminal() noexcept { return isatty(STDERR_FILENO) == 1; }

std::optional<std::string> standard_output_path() {
  // macOS leads only as far as /dev/fd/1.
  const auto path = real_path("/dev/stdout");
  return path && path->starts_with("/dev/fd/") ? std::nullopt : path;
}

std::size_t cores() noexcept {
#ifdef __linux__
  // The standard's count is the machine's, even under taskset or in a container that is given fewer.
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

// https://specifications.freedesktop.org/basedir-spec/latest/
std::optional<std::string> state_folder() {
  const auto is_usable = [](const char* path) { return path != nullptr && *path == '/'; };
  if (const char* state = std::getenv("XDG_STATE_HOME"); is_usable(state)) return state;
  const char* home = std::getenv("HOME");
  if (const passwd* user = is_usable(home) ? nullptr : getpwuid(geteuid())) home = user->pw_dir;
  return is_usable(home) ? std::optional(std::string(home) + "/.local/state") : std::nullopt;
}

}  // namespace charsift::os
