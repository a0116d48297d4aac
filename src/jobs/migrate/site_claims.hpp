#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/sniff.hpp"
#include "document/loader.hpp"
#include "jobs/migrate/site.hpp"

namespace charsift::migration {

struct Verdict {
  std::optional<Encoding> encoding;  ///< The likeliest, even if there is a doubt.
  double confidence = 0;
  std::string evidence;
  std::string doubt;  ///< Empty if there is none.
};

/// How many files speak for each legacy encoding.
using Tally = std::map<Encoding, unsigned>;

using loading::Claimant;

/// Gathers what a site says of one file or name, in words too, and has the loader weigh that against the bytes.
class SiteClaims {
 public:
  /// Only a text file that stands alone can be in an encoding that browsers do not read.
  explicit SiteClaims(bool is_plain_text = false) : is_plain_text_(is_plain_text) {}

  /// `who` is a phrase such as "its meta says koi8-r".
  void add(Encoding encoding, Claimant claimant, const std::string& who, double share = 1);
  /// Each encoding gets its share. `who` lacks the encoding's name at its end.
  void add(const Tally& tally, Claimant claimant, std::string_view who);

  [[nodiscard]] Verdict weigh(std::string_view bytes, const SniffOptions& options) const;

 private:
  loading::LoadContext context_{.wants_language = false, .doubts_utf8 = false};
  std::string evidence_;
  bool is_plain_text_;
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
