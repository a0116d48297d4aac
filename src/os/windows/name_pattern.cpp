#include "os/name_pattern.hpp"

#include <algorithm>
#include <regex>

#include "base/ascii.hpp"
#include "os/file_system.hpp"
#include "os/windows/system.hpp"

namespace charsift::os {
namespace {

// Removes `[…]`, an escape or one character from the start of `glob`, and says whether it matches `character`.
bool take_matching(std::wstring_view& glob, wchar_t character) noexcept {
  const bool is_negated = glob.starts_with(L"[!") || glob.starts_with(L"[^");
  const std::size_t first = is_negated ? 2 : 1, end = glob.find(L']', first + 1);
  if (glob[0] == L'[' && end != std::wstring_view::npos) {
    bool is_listed = false;
    for (std::size_t i = first; i < end; ++i) {
      const wchar_t low = glob[i], high = i + 2 < end && glob[i + 1] == L'-' ? glob[i += 2] : low;
      is_listed = is_listed || (low <= character && character <= high);
    }
    glob.remove_prefix(end + 1);
    return is_listed != is_negated;
  }
  const bool is_escaped = glob[0] == L'\\' && glob.size() > 1;
  const bool is_match = glob[0] == L'?' || glob[is_escaped ? 1 : 0] == character;
  glob.remove_prefix(is_escaped ? 2 : 1);
  return is_match;
}

// As in cmd.exe, brackets stand for themselves, `*.*` is every name, and hidden files are passed over.
bool matches_wildcards(std::string_view wildcards, const std::string& folder, const std::string& name) {
  std::string glob;
  for (const char c : wildcards) glob.append(c == '[' ? "\\" : "") += c;
  if (!matches_glob(glob == "*.*" ? "*" : glob, name)) return false;
  if (name.starts_with('.')) return wildcards.starts_with('.');
  return (GetFileAttributesW(system_path(folder + name).c_str()) & FILE_ATTRIBUTE_HIDDEN) == 0;
}

// `path` has no wildcards before `start`.
void add_matches(const std::string& path, std::size_t start, std::vector<std::string>& matches) {
  const std::size_t wildcard = path.find_first_of("*?", start);
  if (wildcard == std::string::npos) {
    if (target_status(path)) matches.push_back(path);
    return;
  }
  const std::size_t begin = path.find_last_of("/:", wildcard) + 1, end = std::min(path.find('/', begin), path.size());
  const std::string folder = path.substr(0, begin);
  if (!is_folder(folder + '.')) return;
  auto entries = list_folder(folder + '.');
  std::ranges::sort(entries);
  for (const auto& [name, type] : entries) {
    if (matches_wildcards(path.substr(begin, end - begin), folder, name))
      add_matches(folder + name + path.substr(end), begin + name.size(), matches);
  }
}

}  // namespace

// Only the latest `*` is ever widened, which keeps the time quadratic at worst.
bool matches_glob(const std::string& glob, const std::string& name) noexcept {
  const std::wstring wide_glob = to_utf16(comparable_name(glob)), wide_name = to_utf16(comparable_name(name));
  std::wstring_view rest = wide_glob;
  std::optional<std::wstring_view> behind_star;
  for (std::size_t at = 0, star_end = 0; at < wide_name.size();) {
    if (rest.starts_with(L'*')) {
      behind_star = rest = rest.substr(1);
      star_end = at;
    } else if (!rest.empty() && take_matching(rest, wide_name[at])) {
      ++at;
    } else if (behind_star) {
      rest = *behind_star;
      at = ++star_end;
    } else {
      return false;
    }
  }
  return rest.find_first_not_of(L'*') == std::wstring_view::npos;
}

std::function<bool(const std::string&)> compile_regex(const std::string& expression, bool any_case) {
  try {
    const std::regex regex(expression, any_case ? std::regex::ECMAScript | std::regex::icase : std::regex::ECMAScript);
    return [regex](const std::string& name) { return std::regex_search(name, regex); };
  } catch (const std::regex_error&) {
    return {};
  }
}

std::vector<std::string> expand_argument(const std::string& argument) {
  if (argument.find("://") != std::string::npos) return {argument};
  const std::string path = plain_path(argument);
  std::vector<std::string> matches;
  if (path.find_first_of("*?", root_size(path)) != std::string::npos) add_matches(path, root_size(path), matches);
  return matches.empty() ? std::vector{path} : matches;
}

}  // namespace charsift::os
