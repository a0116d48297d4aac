#pragma once

#include <cstddef>
#include <string_view>

#include "charsift/document_repair.hpp"
#include "syntax/csv.hpp"

namespace charsift::fixing {

struct SyntaxChoice {
  Syntax syntax = Syntax::text;
  csv::Dialect dialect;
};

/// The size of the byte order mark that starts `head`, which may be garbled; else 0.
[[nodiscard]] std::size_t mark_size(std::string_view head) noexcept;

/// `head` starts behind that mark, and is the whole document if `last`. Binary data is always read as text, whose
/// repairer copies it.
[[nodiscard]] SyntaxChoice choose_syntax(std::string_view head, bool last, const SyntaxOptions& options);

/// Whether `head` is the start of a database dump.
[[nodiscard]] bool is_dump(std::string_view head) noexcept;

}  // namespace charsift::fixing
