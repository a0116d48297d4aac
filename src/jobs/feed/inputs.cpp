#include "jobs/feed/inputs.hpp"

#include <unordered_map>

#include "os/file_system.hpp"
#include "os/walk.hpp"

namespace charsift::feed {
namespace {

// The path from `folder` down to `inner`, with a final slash; empty unless it lies strictly inside.
std::string way_down(const std::string& folder, const std::string& inner) {
  if (inner.empty() || !os::is_folder(folder)) return {};
  std::string top = os::future_real_path(folder);
  if (!top.ends_with('/')) top += '/';
  const std::string bottom = os::future_real_path(inner) + '/';
  return bottom.starts_with(top) ? bottom.substr(top.size()) : "";
}

}  // namespace

Inputs::Inputs(const std::vector<std::string>& given, const std::string& output_folder,
               const std::function<void(const os::Error&)>& on_error) {
  for (const std::string& root : given) {
    const std::string own_output = way_down(root, output_folder);
    for (std::string& path : os::list_files({root}, on_error)) {
      const bool in_folder = path != root;
      const std::size_t name_start = in_folder ? path.find_first_not_of('/', root.size()) : path.rfind('/') + 1;
      if (!own_output.empty() && std::string_view(path).substr(name_start).starts_with(own_output)) continue;
      origins_.push_back({static_cast<std::uint32_t>(name_start), in_folder});
      paths_.push_back(std::move(path));
    }
  }
}

std::string_view Inputs::output_name(std::size_t index) const {
  return std::string_view(paths_[index]).substr(origins_[index].name_start);
}

std::optional<std::pair<std::size_t, std::size_t>> Inputs::find_clash() const {
  std::unordered_map<std::string, std::size_t> owners;
  for (std::size_t index = 0; index < paths_.size(); ++index) {
    const auto [owner, is_new] = owners.try_emplace(os::comparable_name(output_name(index)), index);
    if (!is_new) return std::pair(owner->second, index);
  }
  return std::nullopt;
}

}  // namespace charsift::feed
