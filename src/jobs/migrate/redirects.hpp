#pragma once

#include <string>

#include "jobs/migrate/site.hpp"

// Rules that lead from the old URL of each renamed file and folder to its new one. Empty if nothing is renamed.
namespace charsift::migration {

/// For the .htaccess at the root.
[[nodiscard]] std::string apache_redirects(const Site& site);
/// For a `server` block.
[[nodiscard]] std::string nginx_redirects(const Site& site);

}  // namespace charsift::migration
