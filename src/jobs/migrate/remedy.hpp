#pragma once

#include <string>
#include <string_view>

#include "jobs/migrate/migration.hpp"
#include "jobs/migrate/site.hpp"

namespace charsift::migration {

/// `cause` in words, with the command that settles it for a user who has given `options`.
[[nodiscard]] RootCause explain(const Cause& cause, const Options& options);

/// As one word for a POSIX shell.
[[nodiscard]] std::string shell_word(std::string_view text);

}  // namespace charsift::migration
