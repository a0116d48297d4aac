#include "os/name_pattern.hpp"

#include <fnmatch.h>
#include <regex.h>

#include <memory>

#include "os/file_system.hpp"

namespace charsift::os {

bool matches_glob(const std::string& glob, const std::string& name) noexcept {
  return fnmatch(glob.c_str(), name.c_str(), names_ignore_case ? FNM_CASEFOLD : 0) == 0;
}

std::function<bool(const std::string&)> compile_regex(const std::string& expression, bool any_case) {
  auto compiled = std::make_unique<regex_t>();
  if (regcomp(compiled.get(), expression.c_str(), REG_EXTENDED | REG_NOSUB | (any_case ? REG_ICASE : 0)) != 0)
    return {};
  const std::shared_ptr<regex_t> regex(compiled.release(), [](regex_t* done) {
    regfree(done);
    delete done;
  });
  return [regex](const std::string& name) { return regexec(regex.get(), name.c_str(), 0, nullptr, 0) == 0; };
}

std::vector<std::string> expand_argument(const std::string& argument) { return {argument}; }

}  // namespace charsift::os
