// The entry points that serve `RepairOptions::form` and bring the lexicon.
// The header says why this file must hold nothing else.

#include "text/repair/entry_points.hpp"

static_assert(CHARSIFT_LEXICON_SIZE <= 12'000'000);
extern "C" const char charsift_lexicon[CHARSIFT_LEXICON_SIZE];

namespace charsift {

Repairer::Repairer(RepairOptions options, Listener on_change)
    : Repairer(repair::settings_for(options), std::move(on_change), repair::Access{}) {}

repair::Settings repair::settings_for(const RepairOptions& options) {
  Settings settings{options, normalize};
  // NOLINTNEXTLINE(bugprone-string-constructor): the lexicon is that large.
  if (options.lexicon.empty()) settings.options.lexicon = {charsift_lexicon, CHARSIFT_LEXICON_SIZE};
  return settings;
}

Result fix(std::string_view bytes, const RepairOptions& options) { return run_all(Repairer(options), bytes); }

}  // namespace charsift
