#include <algorithm>
#include <functional>
#include <unordered_map>

#include "base/simd/scan.hpp"
#include "document/fix/value_finder.hpp"
#include "syntax/json_scanner.hpp"
#include "text/repair/values.hpp"

namespace charsift::fixing {
namespace {

class JsonFinder final : public ValueFinder {
 public:
  explicit JsonFinder(const FinderOptions& options)
      : fields_(options.fields),
        asks_more_(options.asks_more()),
        will_guess_(options.will_guess()),
        key_repairer_(options.settings),
        seen_(fields_.size()) {
    levels_.resize(1);
    levels_[0].is_selected = fields_.empty();
  }

  std::size_t find(std::string_view window, std::size_t at, bool last, Found& found) override {
    while (const auto token = scanner_.next(window, at, last)) {
      if (token->kind == json::Token::Kind::malformed) {
        found.malformed.push_back({token->begin, token->end});
        continue;
      }
      const std::string_view raw = window.substr(token->begin, token->end - token->begin);
      const bool is_key = token->kind == json::Token::Kind::key;
      if (levels_.size() <= token->depth) levels_.resize(token->depth + 1);
      Level& level = levels_[token->depth];
      if (is_key) take_key(*token, raw);
      if (token->is_cut) at = token->begin + find_cut(raw, {});
      // A further change can turn a key into any other.
      if (token->has_unicode || (will_guess_ && !is_key && raw.find('?') != raw.npos) ||
          (asks_more_ && (is_key || raw.find('&') != raw.npos))) {
        Value& value = found.values.emplace_back(Value{token->begin, token->is_cut ? at : token->end});
        value.column = is_key ? 0 : std::hash<std::string_view>{}(level.key) | 1U;
        value.is_selected = levels_[is_key ? token->depth - 1 : token->depth].is_selected;
        value.object = is_key ? level.object : 0;
        value.depth = token->depth;
      }
      if (token->is_cut) break;
    }
    if (last && !scanner_.is_complete()) found.malformed.push_back({window.size(), window.size()});
    for (Level& level : levels_) level.keep_key();
    return at;
  }

  [[nodiscard]] std::vector<std::string> missing_fields() const override {
    std::vector<std::string> missing;
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      if (!seen_[i]) missing.push_back(fields_[i]);
    }
    return missing;
  }

 private:
  /// An open object and its latest key. The first level is what lies outside all objects.
  struct Level {
    std::string_view key;  // As it is written. It lies in the window, or in `kept`.
    std::unique_ptr<std::string> kept = std::make_unique<std::string>();
    std::string name, repaired_name;  // These two only if there are fields.
    std::uint64_t object = 0;
    bool is_selected = false;

    void keep_key() { key = *kept = std::string(key); }
  };
  /// Longer keys are cut, to bound the memory.
  static constexpr std::size_t longest_key = 512, most_repaired_names = 4096;

  void take_key(const json::Token& token, std::string_view raw) {
    Level& level = levels_[token.depth];
    level.key = raw.substr(0, longest_key);
    if (token.is_first) level.object = ++objects_;
    level.is_selected = levels_[token.depth - 1].is_selected || fields_.empty();
    if (fields_.empty()) return;
    level.name.clear();
    unescape(level.key, {}, false, level.name);
    level.repaired_name = token.has_unicode ? repaired(level.name) : "";
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      if (ends_path(fields_[i], token.depth)) level.is_selected = seen_[i] = true;
    }
  }

  /// The user names a key as it should be.
  const std::string& repaired(const std::string& name) {
    if (repaired_names_.size() == most_repaired_names) repaired_names_.clear();
    const auto [entry, is_new] = repaired_names_.try_emplace(name);
    if (is_new) key_repairer_.repair(name).apply(name, entry->second);
    return entry->second;
  }

  /// Whether `field` is the key at `depth`, alone or behind the keys around it, with dots between them.
  [[nodiscard]] bool ends_path(std::string_view field, std::size_t depth) const {
    for (; depth > 0; --depth) {
      const Level& level = levels_[depth];
      const bool is_repaired = !level.repaired_name.empty() && field.ends_with(level.repaired_name);
      const std::string& name = is_repaired ? level.repaired_name : level.name;
      if (!field.ends_with(name)) return false;
      field.remove_suffix(name.size());
      if (!field.ends_with('.')) return field.empty();
      field.remove_suffix(1);
    }
    return false;
  }

  const std::vector<std::string>& fields_;
  bool asks_more_, will_guess_;
  json::Scanner scanner_;
  std::vector<Level> levels_;
  std::uint64_t objects_ = 0;
  repair::ValueRepairer key_repairer_;
  std::unordered_map<std::string, std::string> repaired_names_;
  std::vector<bool> seen_;
};

}  // namespace

std::unique_ptr<ValueFinder> make_json_finder(const FinderOptions& options) {
  return std::make_unique<JsonFinder>(options);
}

}  // namespace charsift::fixing
