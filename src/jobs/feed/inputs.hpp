#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "os/file.hpp"

namespace charsift::feed {

/// The files that a list of files and folders stands for, and the name that each gets below an output folder.
class Inputs {
 public:
  /// Files in `output_folder` are passed over where it lies inside an input, so that a second run reads no output.
  Inputs(const std::vector<std::string>& given, const std::string& output_folder,
         const std::function<void(const os::Error&)>& on_error);

  [[nodiscard]] const std::vector<std::string>& paths() const noexcept { return paths_; }
  /// Its path below the folder that was given, or else its file name.
  [[nodiscard]] std::string_view output_name(std::size_t index) const;
  [[nodiscard]] bool was_in_folder(std::size_t index) const { return origins_[index].in_folder; }
  /// Two inputs with the same `output_name`, if there are any.
  [[nodiscard]] std::optional<std::pair<std::size_t, std::size_t>> find_clash() const;

 private:
  struct Origin {
    std::uint32_t name_start;
    bool in_folder;
  };

  std::vector<std::string> paths_;
  std::vector<Origin> origins_;
};

}  // namespace charsift::feed
