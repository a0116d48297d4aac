#include "jobs/check/inherited_charsets.hpp"

#include "charsift/decoder.hpp"
#include "document/document_type.hpp"
#include "jobs/check/files.hpp"
#include "jobs/check/page.hpp"
#include "os/file_system.hpp"

namespace charsift::checking {

std::string InheritedCharsets::of(const std::string& path, std::string_view bytes) {
  if (loading::type_for_file_name(path) != DocumentType::css || valid_utf8_prefix(bytes).size() == bytes.size())
    return {};
  std::call_once(has_read_pages_, [this] {
    for (const std::string& page : paths_) {
      if (loading::type_for_file_name(page).value_or(DocumentType::html) <= DocumentType::xml) lend(page, source_);
    }
  });
  const auto found = by_real_path_.find(os::real_path(path).value_or(""));
  return found == by_real_path_.end() ? "" : found->second;
}

// https://drafts.csswg.org/css-syntax/#determine-the-fallback-encoding
void InheritedCharsets::lend(const std::string& path, SniffOptions source) {
  source.file_name = path;
  std::optional<std::string> bytes;
  try {
    if (!os::is_readable_file(path)) return;
    os::File file = os::File::open(path);
    bytes = read_unless_binary(file, source);
  } catch (const os::Error&) {
    return;  // The check of that file reports it.
  }
  if (!bytes) return;
  const CheckOptions options{.source = std::move(source)};
  const Page page(*bytes, options);
  for (const markup::Link& link : page.outline.links) {
    const auto sheet = link.role == markup::Link::Role::resource
                           ? find_linked_file(path, markup::slice(page.text, link.target))
                           : std::nullopt;
    if (!sheet || loading::type_for_file_name(*sheet) != DocumentType::css) continue;
    const auto given = link.charset ? encoding_for_label(markup::slice(page.text, *link.charset)) : std::nullopt;
    const std::string label(name(given.value_or(page.encoding)));
    const auto [known, is_new] = by_real_path_.try_emplace(os::real_path(*sheet).value_or(*sheet), label);
    if (known->second != label) known->second.clear();
    if (is_new) lend(*sheet, {.link_charset = label});
  }
}

}  // namespace charsift::checking
