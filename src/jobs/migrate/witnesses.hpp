#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/sniff.hpp"
#include "jobs/migrate/site.hpp"
#include "text/detect/guess.hpp"

namespace charsift::migration {

struct Verdict {
  std::optional<Encoding> encoding;  ///< The likeliest, even if there is a doubt.
  double confidence = 0;
  std::string evidence;
  std::string doubt;  ///< Empty if there is none.
};

/// How many files speak for each legacy encoding.
using Tally = std::map<Encoding, unsigned>;

/// What speaks for an encoding besides the bytes themselves.
class Witnesses {
 public:
  // How far each is believed, as the cost in nats that the bytes must make up for.
  static constexpr double includer = 16, header = 13, declaration = 12, neighbour = 6, preference = 3;

  /// A text file from DOS has to be recognised, or it would pass for the nearest of the web's encodings.
  explicit Witnesses(bool may_be_dos = false) : may_be_dos_(may_be_dos) {}

  /// `who` is a phrase such as "its meta says koi8-r".
  void add(Encoding encoding, double weight, const std::string& who);
  /// Each encoding gets its share of the weight. `who` lacks the encoding's name at its end.
  void add(const Tally& tally, double weight, std::string_view who);

  [[nodiscard]] Verdict weigh(std::string_view bytes, const SniffOptions& options) const;

 private:
  std::vector<detection::Claim> claims_;
  std::string evidence_;
  bool may_be_dos_;
};

/// The legacy encodings in each folder.
class Neighbourhood {
 public:
  explicit Neighbourhood(const Site& site);
  /// Those in the folder of `path`, or else in the nearest one above that has any.
  [[nodiscard]] const Tally& around(std::string_view path) const;

 private:
  std::map<std::string_view, Tally> folders_;
};

[[nodiscard]] std::size_t count_non_ascii(std::string_view bytes);

}  // namespace charsift::migration
