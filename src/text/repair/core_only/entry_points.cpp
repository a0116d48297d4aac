// The entry points that refuse `RepairOptions::form`. The header says why this file must hold nothing else.

#include "text/repair/entry_points.hpp"

namespace charsift {

Repairer::Repairer(RepairOptions options, Listener on_change)
    : Repairer(repair::settings_for(options), std::move(on_change), repair::Access{}) {}

repair::Settings repair::settings_for(const RepairOptions& options) { return {options}; }

Result fix(std::string_view bytes, const RepairOptions& options) { return run_all(Repairer(options), bytes); }

}  // namespace charsift
