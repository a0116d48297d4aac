#include "os/process.hpp"

#include <pwd.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <thread>

namespace charsift::os {

void prepare_process() noexcept {
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGXFSZ, SIG_IGN);
}

void report_closed_pipes() noexcept { std::signal(SIGPIPE, SIG_IGN); }

bool standard_error_is_terminal() noexcept { return isatty(STDERR_FILENO) == 1; }

std::size_t cores() noexcept {
#ifdef __linux__
  // The standard's count is the machine's, even under taskset or in a container that is given fewer.
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

// https://specifications.freedesktop.org/basedir-spec/latest/
std::optional<std::string> state_folder() {
  const auto is_absolute = [](const char* path) { return path != nullptr && *path == '/'; };
  if (const char* state = std::getenv("XDG_STATE_HOME"); is_absolute(state)) return state;
  const char* home = std::getenv("HOME");
  if (const passwd* user = is_absolute(home) ? nullptr : getpwuid(geteuid())) home = user->pw_dir;
  return is_absolute(home) ? std::optional(std::string(home) + "/.local/state") : std::nullopt;
}

}  // namespace charsift::os
