#include "text/repair/shortlist.hpp"

#include <algorithm>
#include <bit>

#include "base/simd/widest.hpp"

namespace charsift::repair {
namespace {

/// So many characters tell the alphabets apart.
constexpr std::size_t sampled_characters = 40;
/// A letter's context changes its cost by a few nats, so that a pair this far behind does not catch up.
constexpr int beam = nats(16);
constexpr std::size_t longest_shortlist = 48;

using RoughCosts = std::array<std::int16_t, ByteCosts::lane_count>;

/// The sample as one encoding must have got it.
struct ReadBytes {
  CodecId read;
  std::string bytes;        // Words that the encoding lacks are left out.
  std::string later_bytes;  // Of the different characters behind the sample.
  int cost;                 // Of those words and of the encoding.
  RoughCosts by_lane;
  int lowest;
};

struct Ranked {
  int cost;
  Misreading misreading;
};

class Shortlister {
 public:
  Shortlister(const Garbled& garbled, const SearchSpace& space, const LineCosts& languages)
      : space_(space),
        catalog_(space.catalog()),
        table_(catalog_.byte_costs()),
        languages_(languages),
        lowest_language_(languages.by_language[languages.best_language()]) {
    std::size_t count = 0, sample_end = 0;
    for (const Word& word : garbled.words) {
      if (word.is_plain || count >= sampled_characters) continue;
      SampledWord sampled{{}, ~std::uint64_t{0}, 0};
      std::size_t end = word.begin;
      for (; end < word.end && count < sampled_characters + 8; ++end) {
        const char32_t c = garbled.text[end];
        if (is_ascii(c) || c == replacement_character) continue;
        ++count;
        sampled.pages &= catalog_.bytes_of(c).held;
        // Left as it is, among words that are not.
        sampled.cost += std::min(lowest_cost(c), nats(12)) + nats(2.5);
        has_wide_ |= catalog_.bytes_of(c).held == 0 && c >= 0x2E80 && c <= 0xFFFF;
      }
      sampled.text = garbled.text.substr(word.begin, end - word.begin);
      pages_ |= sampled.pages;
      sample_.push_back(sampled);
      sample_end = end;
    }
    for (const char32_t c : garbled.text.substr(sample_end)) {
      if (!is_ascii(c) && catalog_.bytes_of(c).held != 0 && later_.find(c) == later_.npos) later_ += c;
    }
  }

  std::vector<Misreading> run(std::optional<CodecId> usual_reader, std::size_t& work) {
    readers_.reserve(16);
    if (usual_reader) add_reader(*usual_reader);
    for (std::size_t id = 0; id < catalog_.size(); ++id) add_reader(static_cast<CodecId>(id));
    if (readers_.empty()) return {};
    work += 2 * readers_.size();

    simd::with_widest_vectors([this] {
      const RoughCosts priors = lane_priors();
      for (ReadBytes& reader : readers_) cost_single_byte(reader, priors);
    });
    for (std::size_t id = catalog_.single_byte_count(); catalog_[id].family == Family::double_byte; ++id) {
      if (space_.may_have_written(static_cast<CodecId>(id))) rank_double_byte(static_cast<CodecId>(id));
    }
    for (const ReadBytes& reader : readers_) rank_single_byte(reader);
    std::ranges::stable_sort(ranked_, {}, &Ranked::cost);

    std::vector<Misreading> shortlist;
    for (const auto& [cost, misreading] : ranked_) {
      if (cost <= best_ + beam && shortlist.size() < longest_shortlist) shortlist.push_back(misreading);
    }
    // The language model need not know the encoding that the user names.
    for (const ReadBytes& reader : readers_) {
      if (space_.named_written) shortlist.push_back({*space_.named_written, reader.read});
    }
    return shortlist;
  }

 private:
  struct SampledWord {
    std::u32string_view text;
    std::uint64_t pages;  // The single-byte encodings that hold it.
    int cost;
  };

  void add_reader(CodecId read) {
    const bool is_single_byte = read < catalog_.single_byte_count();
    if (!space_.may_have_read(read) || !(is_single_byte ? (pages_ >> read & 1) != 0 : has_wide_ || space_.named_read))
      return;
    const Weights& weights = space_.weights();
    const bool is_utf16 = catalog_[read].family == Family::utf16;
    int cost = is_utf16 ? nats(weights.utf16_margin) : static_cast<int>(weights.read_share * catalog_[read].share_cost);
    bytes_.clear();
    for (const SampledWord& word : sample_) {
      const std::size_t size = bytes_.size();
      const bool is_held = is_single_byte ? (word.pages >> read & 1) != 0 : append_bytes(word.text, read, cost);
      for (std::size_t i = 0; is_held && is_single_byte && i < word.text.size(); ++i) {
        bytes_ += static_cast<char>(catalog_.bytes_of(word.text[i]).bytes[read]);
      }
      if (!is_held) {
        bytes_.resize(size);
        cost += word.cost;
      }
      bytes_ += ' ';
    }
    if (bytes_.size() == sample_.size()) return;
    // Encodings that agree on the sample may differ on the rest.
    std::string later;
    for (std::size_t i = 0; is_single_byte && i < later_.size(); ++i)
      later += static_cast<char>(catalog_.bytes_of(later_[i]).bytes[read]);
    cost += static_cast<int>(std::min<std::ptrdiff_t>(std::ranges::count(later, 0), 3)) * nats(2);
    if (std::ranges::any_of(
            readers_, [&](const ReadBytes& other) { return other.bytes == bytes_ && other.later_bytes == later; }))
      return;
    readers_.push_back({read, bytes_, std::move(later), cost});
  }

  /// For an encoding of several bytes. The ASCII that this brings out adds to `cost`.
  bool append_bytes(std::u32string_view word, CodecId read, int& cost) {
    int ascii_cost = 0;
    for (const char32_t c : word) {
      const codec::Encoded encoded = is_ascii(c) || c == replacement_character
                                         ? codec::Encoded::of(is_ascii(c) ? c : ' ')
                                         : catalog_.bytes_behind(c, read);
      if (!encoded.mappable) return false;
      for (const char byte : std::string_view(encoded.bytes.data(), encoded.size)) {
        if (in_range(byte, 0, 8) || in_range(byte, 0x0E, 0x1F)) return false;
        if (!is_ascii(c) && is_ascii(static_cast<std::uint8_t>(byte))) ascii_cost += nats(3);
        bytes_ += byte;
      }
    }
    cost += ascii_cost;
    return true;
  }

  [[nodiscard]] int language_prior(model::Language language) const noexcept {
    return std::min(languages_.by_language[language] - lowest_language_, nats(40));
  }
  [[nodiscard]] int encoding_prior(int cost) const noexcept {
    return static_cast<int>(space_.weights().written_share * cost);
  }

  [[nodiscard]] RoughCosts lane_priors() const noexcept {
    constexpr std::int16_t excluded = nats(1000);
    std::array<std::int16_t, model::common_language_count> by_language;
    for (model::Language i = 0; i < by_language.size(); ++i)
      by_language[i] = static_cast<std::int16_t>(language_prior(i));
    RoughCosts priors;
    for (std::size_t i = 0; i < priors.size(); ++i)
      priors[i] = static_cast<std::int16_t>(encoding_prior(table_.encoding_costs[i]));
    for (std::size_t i = 0; i < table_.lanes.size(); ++i) {
      const auto [written, language] = table_.lanes[i];
      priors[i] =
          space_.may_have_written(written) ? static_cast<std::int16_t>(priors[i] + by_language[language]) : excluded;
    }
    std::fill(priors.begin() + std::ssize(table_.lanes), priors.end(), excluded);
    return priors;
  }

  void cost_single_byte(ReadBytes& reader, const RoughCosts& priors) noexcept {
    RoughCosts costs = priors;
    const std::string_view bytes = reader.bytes;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
      if (is_ascii(byte_at(bytes, at))) continue;
      const char before = at > 0 ? bytes[at - 1] : ' ';
      const std::size_t place = in_range(before, 'a', 'z')                    ? ByteCosts::after_small_letter
                                : is_alpha(before) || is_alpha(bytes[at + 1]) ? ByteCosts::beside_letter
                                                                              : ByteCosts::apart;
      const ByteCosts::Row& row = table_.rows[place * 128 + byte_at(bytes, at) - 0x80];
      for (std::size_t i = 0; i < costs.size(); ++i) costs[i] = static_cast<std::int16_t>(costs[i] + row[i]);
    }
    std::int16_t lowest = INT16_MAX;
    for (const std::int16_t cost : costs) lowest = std::min(lowest, cost);
    reader.by_lane = costs;
    reader.lowest = reader.cost + lowest;
    best_ = std::min(best_, reader.lowest);
  }

  void rank_single_byte(const ReadBytes& reader) {
    if (reader.lowest > best_ + beam) return;
    // Few lanes are near enough, and which they are is a toss-up, so they are listed without a branch.
    std::array<std::uint16_t, ByteCosts::lane_count + 1> close;
    std::size_t count = 0;
    for (std::size_t i = 0, size = table_.lanes.size(); i < size; ++i) {
      close[count] = static_cast<std::uint16_t>(i);
      count += reader.by_lane[i] <= best_ + beam - reader.cost ? 1 : 0;
    }
    for (const std::size_t i : std::span(close).first(count)) {
      const Ranked own{reader.cost + reader.by_lane[i], {table_.lanes[i].written, reader.read}};
      // An encoding's lanes are neighbours.
      if (ranked_.empty() || ranked_.back().misreading != own.misreading) ranked_.push_back(own);
      ranked_.back().cost = std::min(ranked_.back().cost, own.cost);
    }
  }

  void rank_double_byte(CodecId written) {
    const int lowest_prior = simd::with_widest_vectors([this, &costs = catalog_[written].language_costs.by_language] {
      int lowest = Codec::unused;
      for (model::Language i = 0; i < model::common_language_count; ++i)
        lowest = std::min(lowest, language_prior(i) + encoding_prior(costs[i]));
      return lowest;
    });
    for (const ReadBytes& reader : readers_) {
      int cost = reader.cost + lowest_prior;
      const std::string_view bytes = reader.bytes;
      for (std::size_t at = 0; at < bytes.size() && cost <= best_ + beam;) {
        if (is_ascii(byte_at(bytes, at))) {
          ++at;
          continue;
        }
        const codec::Step step = catalog_.decode(bytes.substr(at), written);
        const bool is_read = step.kind == codec::Step::Kind::emit;
        cost += is_read ? lowest_cost(step.code_point) : nats(14);
        at += is_read ? step.size : 1;
        // Its second byte is no longer paid for as a letter.
        if (is_read && is_ascii(byte_at(bytes, at - 1))) cost -= nats(3);
      }
      if (cost > best_ + beam) continue;
      ranked_.push_back({cost, {written, reader.read}});
      best_ = std::min(best_, cost);
    }
  }

  const SearchSpace& space_;
  const Catalog& catalog_;
  const ByteCosts& table_;
  const LineCosts& languages_;
  int lowest_language_;
  std::vector<SampledWord> sample_;
  std::uint64_t pages_ = 0;  // The single-byte encodings that hold some word.
  bool has_wide_ = false;    // Whether a character needs an encoding of several bytes.
  std::u32string later_;     // The different characters behind the sample.
  std::string bytes_;
  std::vector<ReadBytes> readers_;
  std::vector<Ranked> ranked_;
  int best_ = nats(10000);
};

}  // namespace

std::vector<Misreading> shortlist_legacy(const Garbled& garbled, const SearchSpace& space, const LineCosts& languages,
                                         std::optional<CodecId> usual_reader, std::size_t& work) {
  return Shortlister(garbled, space, languages).run(usual_reader, work);
}

}  // namespace charsift::repair
