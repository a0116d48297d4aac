#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/edit.hpp"
#include "jobs/migrate/server.hpp"
#include "jobs/migrate/site.hpp"

// What the programs that read a file need in order to take it for UTF-8.
namespace charsift::migration {

/// Whether the file is to start with a byte order mark afterwards.
[[nodiscard]] bool needs_mark(const Entry& entry);
[[nodiscard]] bool is_spreadsheet(const Entry& entry);

/// The directive that a JSP or a classic ASP page lacks, if it would be read in a legacy encoding without one.
[[nodiscard]] std::optional<Edit> missing_directive(const ServerLabels& server, const Entry& entry,
                                                    std::string_view text, const Outline& outline);

/// The statements that a classic ASP page lacks, which may be none; nothing if it has no place for them.
[[nodiscard]] std::optional<Edit> missing_response_settings(const Site& site, const Entry& entry, std::string_view text,
                                                            const Outline& outline);

/// Whether the page is a download, such as a table for Excel, which its server encodes as its labels say.
[[nodiscard]] bool is_encoded_download(const Entry& entry, std::string_view text);

/// Why a legacy file of this kind is not converted until the user says so; empty if it is.
[[nodiscard]] std::string unknown_reader(const Site& site, const Entry& entry);

}  // namespace charsift::migration
