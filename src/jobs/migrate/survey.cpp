#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "base/families.hpp"
#include "base/typed_names.hpp"
#include "charsift/percent.hpp"
#include "document/loader.hpp"
#include "jobs/migrate/journal.hpp"
#include "jobs/migrate/links.hpp"
#include "jobs/migrate/paths.hpp"
#include "jobs/migrate/server.hpp"
#include "jobs/migrate/site.hpp"
#include "jobs/migrate/steps.hpp"
#include "os/decompress.hpp"
#include "os/file_system.hpp"
#include "syntax/file_types.hpp"
#include "syntax/page_directive.hpp"
#include "text/codec/bom.hpp"
#include "text/detect/forms.hpp"
#include "text/detect/seven_bit.hpp"

namespace charsift::migration {
namespace {

constexpr std::uint64_t largest_file = 256 << 20;

void mark_binary(Entry& entry) {
  entry.kind = Kind::binary;
  entry.hold = Hold::skipped;
  entry.reason = "it is not text";
}

// Servers send `page.html.gz` for `page.html`, under the same label.
std::optional<os::Compression> served_compression(std::string_view path) {
  const std::size_t dot = path.rfind('.');
  if (dot == std::string_view::npos || kind_by_name(path.substr(0, dot)) > Kind::script) return std::nullopt;
  const std::string extension = lowercase(path.substr(dot + 1));
  if (extension == "gz") return os::Compression::gzip;
  if (extension == "br") return os::Compression::brotli;
  return extension == "zst" ? std::optional(os::Compression::zstd) : std::nullopt;
}

class Surveyor {
 public:
  Surveyor(Site& site, const Options& options) : site_(site), options_(options) {
    for (const Entry& entry : site.entries) {
      if (entry.kind != Kind::binary && entry.node != Node::folder)
        file_names_.push_back(checksum(name_of(entry.path)));
    }
    std::ranges::sort(file_names_);
  }

  /// Changes only `entry`, and reads only the paths of the others, and whether they are folders or links.
  void survey(Entry& entry);

 private:
  void survey_link(Entry& entry) const;
  void survey_file(Entry& entry);
  void survey_compressed(Entry& entry, os::Compression compression) const;
  void find_obstacle(Entry& entry, const os::FileStatus& status) const;
  void read_labels(Entry& entry, std::string_view text, const Outline& outline) const;
  void read_uses(Entry& entry, std::string_view text, Outline& outline);
  void read_code(Entry& entry, std::string_view text, const Outline& outline);
  void note_legacy_names(Entry& entry, std::string_view path, bool is_spelt_out);
  void note_names_in_rules(const Entry& config, std::string_view text);

  Site& site_;
  const Options& options_;
  std::vector<std::uint64_t> file_names_;  // Their checksums.
  std::mutex names_mutex_;
};

void Surveyor::survey(Entry& entry) {
  if (entry.node == Node::folder) {
    if (entry.hides_files && is_skipped(options_, entry.path)) entry.hold = Hold::skipped;
    return;
  }
  if (entry.node == Node::link) return survey_link(entry);
  const auto compression = entry.kind == Kind::binary ? served_compression(entry.path) : std::nullopt;
  if (entry.kind == Kind::binary && !compression) return mark_binary(entry);
  if (is_skipped(options_, entry.path)) entry.hold_back(Hold::skipped, Remedy::unskip_or_force, "--skip names it");
  try {
    compression ? survey_compressed(entry, *compression) : survey_file(entry);
  } catch (const os::Error& error) {
    entry.content = Content::unread;
    entry.carries_legacy = true;
    entry.hold_back(Hold::doubt, Remedy::change_or_skip, error.what());
  }
}

void Surveyor::survey_link(Entry& entry) const {
  const auto target = os::real_path(join(site_.root, entry.path));
  const bool is_outside = target && !is_within(*target, site_.root);
  entry.hides_files = target && os::is_folder(*target);
  entry.carries_legacy = is_outside && (entry.hides_files || entry.kind < Kind::apache);
  if (const Entry* inside = is_outside ? nullptr : site_.locate(entry, name_of(entry.path), false))
    entry.uses.push_back({site_.index_of(*inside), false});
  entry.encoding = assumed_for(options_.contents, entry.path);
  entry.hold_back(Hold::skipped, Remedy::force, is_outside ? "it is a link out of the tree" : "it is a link");
}

void Surveyor::survey_compressed(Entry& entry, os::Compression compression) const {
  constexpr std::size_t most_text = 16 << 20;
  os::File file = os::File::open(join(site_.root, entry.path));
  if (file.status().size > most_text) return mark_binary(entry);
  os::Buffer buffer;
  const bool is_whole =
      os::Decompressor::make(compression)->append_whole(file.read_all(), buffer, most_text).has_value();
  if (!is_whole || is_valid_utf8(buffer.view())) return mark_binary(entry);
  entry.kind = kind_by_name(std::string_view(entry.path).substr(0, entry.path.rfind('.')));
  entry.carries_legacy = true;
  entry.hold_back(Hold::doubt, Remedy::change_or_skip,
                  "it is compressed text that is not UTF-8; remove or unpack it, and compress it again afterwards");
}

void Surveyor::survey_file(Entry& entry) {
  os::File file = os::File::open(join(site_.root, entry.path));
  const os::FileStatus status = file.status();
  std::string bytes(file.read());
  const auto assumed = assumed_for(options_.contents, entry.path);
  std::optional<Encoding> wide = codec::sniff_bom(bytes, true);
  entry.has_bom = wide.has_value();
  if (!wide && detection::has_controls(bytes)) {
    const Decision decision =
        loading::LoadedDocument(bytes, {.type = DocumentType::text}, {.wants_language = false, .doubts_utf8 = false})
            .decision;
    if (assumed && is_wide(*assumed)) {
      wide = assumed;
    } else if (decision.binary) {
      return mark_binary(entry);
    } else if (is_wide(decision.encoding) && (is_all_ascii(bytes) || !is_valid_utf8(bytes))) {
      wide = decision.encoding;
    }
  }
  entry.carries_legacy = status.size > largest_file;
  if (status.size > largest_file)
    return entry.hold_back(Hold::doubt, Remedy::change_or_skip,
                           "it is larger than 256 MiB; use `charsift convert --in-place`, and --skip it here");
  bytes.reserve(static_cast<std::size_t>(status.size));
  for (std::string_view more = file.read(); !more.empty(); more = file.read()) bytes += more;
  entry.sum = checksum(bytes);
  entry.size = bytes.size();
  find_obstacle(entry, status);

  std::string_view text = bytes;
  std::string decoded;
  if (entry.has_bom) entry.evidence = "its byte order mark";
  if (wide && is_wide(*wide)) {
    entry.content = Content::legacy;
    if (entry.has_bom) entry.encoding = wide;
    text = decoded = decode(bytes, *wide, {.bom = Bom::strip}).text;
  } else if (is_all_ascii(bytes)) {
    const bool shifts = bytes.find("\x1B$") != std::string::npos || bytes.find("\x1B(I") != std::string::npos;
    const bool is_hz = entry.kind == Kind::text && detection::is_hz(bytes);
    entry.content = shifts || is_hz ? Content::legacy : Content::ascii;
    // Its characters are written with the bytes of < and ".
    if (shifts) text = decoded = decode(bytes, Encoding::iso_2022_jp).text;
  } else {
    entry.content = is_valid_utf8(bytes) ? Content::utf8 : Content::legacy;
    if (entry.content == Content::utf8 || entry.has_bom) entry.encoding = Encoding::utf_8;
    text = without_marks(text);
  }
  if (entry.platform == Platform::none) {
    entry.kind = kind_by_content(entry.kind, entry.path, text);
    entry.platform = platform_of(entry.kind, entry.path, text);
  }
  const bool has_unknown_reader = entry.kind == Kind::code
                                      ? entry.platform >= Platform::other
                                      : entry.kind == Kind::unknown && entry.platform == Platform::none;
  if (has_unknown_reader && entry.has_bom && entry.content == Content::utf8 && !assumed && !text.starts_with("#!"))
    entry.hold_back(Hold::skipped, Remedy::assume,
                    "it is UTF-8, and of a kind whose readers may need the byte order mark");
  Outline outline = outline_of(text, entry.kind, entry.platform);
  entry.is_whole_page = outline.meta_place.has_value();
  entry.carries_legacy = entry.content == Content::legacy;
  read_labels(entry, text, outline);
  read_uses(entry, text, outline);
  read_code(entry, text, outline);
  // Its references have been right in any encoding, and its characters are right only if all around it is UTF-8.
  entry.unescapes = options_.unescape && entry.hold == Hold::none &&
                    (entry.content == Content::legacy || !decodes_sources(entry.platform)) &&
                    !needless_references(text, entry.kind, entry.platform).empty();
  entry.carries_legacy |= entry.unescapes;
  if (is_config(entry.kind)) note_names_in_rules(entry, text);
  if (entry.content == Content::legacy && is_among(extension_of(entry.path), "properties") && !assumed) {
    entry.carries_legacy = false;
    entry.hold_back(Hold::skipped, Remedy::assume, "Java reads files of properties as ISO-8859-1");
  }
}

void Surveyor::find_obstacle(Entry& entry, const os::FileStatus& status) const {
  if (status.hard_links > 1 && !options_.force) {
    entry.hold_back(Hold::obstacle, Remedy::force,
                    "replacing it would part it from its other hard links; --force does so");
  } else if (!os::can_write(join(site_.root, folder_of(entry.path)))) {
    entry.hold_back(Hold::obstacle, Remedy::change_or_skip, "its folder is not writable");
  } else if (!os::can_keep_owner(status)) {
    entry.hold_back(Hold::obstacle, Remedy::change_or_skip,
                    "its owner or group could not be kept; run as its owner, or as root");
  }
}

void Surveyor::read_labels(Entry& entry, std::string_view text, const Outline& outline) const {
  entry.has_meta = outline.first_meta.has_value();
  const bool sends_other_bytes = entry.platform == Platform::jsp || entry.platform == Platform::dotnet;
  const auto rank = [&](const Label& label) {
    if (label.names_source()) return label.kind == Label::Kind::page_encoding ? 0 : 1;
    return label.is_header() ? 2 : (label.kind == Label::Kind::meta) == is_page(entry.kind) ? 3 : 4;
  };
  bool names_legacy = false;
  const Label* strongest = nullptr;
  for (const Label& label : outline.labels) {
    const std::string_view written = slice(text, label.range);
    auto encoding = label.is_in_code()                                     ? markup::encoding_in_code(written)
                    : entry.kind == Kind::xml || is_xml_config(entry.kind) ? encoding_for_xml_label(written)
                                                                           : encoding_for_label(written);
    if (!encoding && options_.source.trust == Trust::bytes) encoding = encoding_for_name(written);
    if (!encoding) continue;
    // A label that can be read as ASCII does not stand in UTF-16, and browsers know it.
    encoding = is_wide(*encoding) ? Encoding::utf_8 : read_as(*encoding);
    if (label.is_header() && !entry.sent) entry.sent = encoding;
    names_legacy = names_legacy || (label.is_in_code() && encoding != Encoding::utf_8);
    const bool is_of_other_bytes =
        label.kind == Label::Kind::request_charset || (label.kind == Label::Kind::code_charset && sends_other_bytes);
    if (is_of_other_bytes || (strongest != nullptr && rank(*strongest) <= rank(label))) continue;
    strongest = &label;
    entry.declared = encoding;
    entry.names_source = label.names_source();
  }
  entry.sends_header = entry.sent || (entry.names_source && entry.platform == Platform::jsp);
  for (const ByteRange label : outline.printed_labels) {
    if (!entry.printed) entry.printed = encoding_for_label(slice(text, label));
  }
  if (entry.platform == Platform::other) {
    const auto named = encoding_for_label(charset_parameter(text).value_or(""));
    if (named != Encoding::utf_8) entry.printed = named;
  }
  if (entry.platform == Platform::perl && entry.printed)
    names_legacy = names_legacy || entry.printed != Encoding::utf_8;
  if (entry.content == Content::ascii)
    entry.carries_legacy = names_legacy || entry.declared.value_or(Encoding::utf_8) != Encoding::utf_8;
  if (strongest != nullptr && !entry.has_bom)
    entry.evidence = fmt::format("its {} says {}", name(strongest->kind), trim(slice(text, strongest->range)));
}

void Surveyor::read_uses(Entry& entry, std::string_view text, Outline& outline) {
  for (const Link& link : outline.links) {
    if (link.role == Link::Role::other && !link.charset && site_.names.empty()) continue;
    const Url url = parse_url(text, outline, link);
    if (url.is_local) note_legacy_names(entry, percent_decode(url.path), false);
    if (link.role == Link::Role::include) note_legacy_names(entry, url.path, true);
    const Entry* target = link.role == Link::Role::other ? nullptr : target_of(site_, entry, link, url);
    // It may be computed, or lie in a folder of templates that only the code knows.
    if (target == nullptr && link.role == Link::Role::include && url.is_local && link.element.empty() &&
        !url.path.empty())
      outline.file_uses.push_back({link.target.begin, markup::name_pattern(url.path), FileUse::Mode::include});
    if (target == nullptr || target == &entry) continue;
    const auto charset = link.charset ? encoding_for_label(slice(text, *link.charset)) : std::nullopt;
    entry.uses.push_back({site_.index_of(*target), link.role == Link::Role::include, charset, link.has_integrity});
  }
  for (const Form& form : outline.forms) {
    const Entry* handler =
        form.accept_charset && encoding_for_label(slice(text, *form.accept_charset)) == Encoding::utf_8
            ? nullptr
            : handler_of(site_, entry, text, outline, form);
    if (handler != nullptr && handler != &entry) entry.form_handlers.push_back(site_.index_of(*handler));
  }
  // An include whose whole name is known needs no search.
  std::erase_if(outline.file_uses, [&](const FileUse& use) {
    if (use.mode != FileUse::Mode::include || use.pattern.find('*') != std::string::npos) return false;
    const Entry* target = site_.locate(entry, use.pattern, true);
    if (target != nullptr && target != &entry) entry.uses.push_back({site_.index_of(*target), true});
    return target != nullptr;
  });
}

void Surveyor::read_code(Entry& entry, std::string_view text, const Outline& outline) {
  CodeFacts facts = gather_facts(text, entry.path, entry.kind, entry.platform, outline);
  PositionFinder lines(text);
  std::set<std::string> mentioned;
  for (const FileUse& use : outline.file_uses) mentioned.insert(use.pattern);
  const auto mention = [&](std::string_view path, FileUse::Mode mode) {
    const std::string_view file_name = name_of(path);
    if (file_name.find('.') != std::string_view::npos && std::ranges::binary_search(file_names_, checksum(file_name)) &&
        mentioned.emplace(path).second)
      facts.reads.push_back({lines.at(path.data()).line, markup::name_pattern(path), mode, true});
  };
  for (const code::Token& token : outline.tokens) {
    if (!token.is_string()) continue;
    note_legacy_names(entry, token.text, true);
    mention(token.text, FileUse::Mode::bytes);
  }
  // In a language that is not read here, any word may be a file's name.
  constexpr std::string_view stops = " \t\r\n\"'`<>|;&(),=";
  for (std::string_view rest = entry.platform == Platform::other && facts.is_cgi ? text : "";
       !(rest = trim_start(rest, stops)).empty();)
    mention(take_until(rest, stops), FileUse::Mode::decoded);
  if (entry.platform != Platform::none || !facts.reads.empty() || !facts.settings.empty() || !facts.sent_names.empty())
    entry.facts = std::make_unique<CodeFacts>(std::move(facts));
}

void Surveyor::note_legacy_names(Entry& entry, std::string_view path, bool is_spelt_out) {
  if (site_.names.empty() || is_all_ascii(path)) return;
  for (const std::string_view part : split(path)) {
    const auto found = site_.names.find(part);
    if (found == site_.names.end()) continue;
    if (is_spelt_out) entry.legacy_names.emplace_back(part);
    const std::lock_guard lock(names_mutex_);
    found->second.linkers.push_back(site_.index_of(entry));
  }
}

// A rule may be all that keeps a file private.
void Surveyor::note_names_in_rules(const Entry& config, std::string_view text) {
  for (const std::string_view line : split_lines(text)) {
    std::string rule = percent_decode(trim_start(line));
    if (rule.starts_with('#') || is_valid_utf8(rule)) continue;
    std::erase(rule, '\\');
    const std::lock_guard lock(names_mutex_);
    for (auto& [bytes, legacy] : site_.names) {
      // A pattern may leave out the extension.
      std::string stem = bytes.substr(0, bytes.find('.', simd::ascii_prefix(bytes)));
      std::erase(stem, '\\');
      if (rule.find(stem) != std::string::npos)
        legacy.config = std::min(legacy.config.value_or(UINT32_MAX), site_.index_of(config));
    }
  }
}

}  // namespace

void survey(Site& site, const Options& options, const Observer& observer) {
  Surveyor surveyor(site, options);
  run_step(observer, "reading", site.entries.size(), [&](std::size_t index) { surveyor.survey(site.entries[index]); });
}

void survey_by_platform(Site& site, const ServerLabels& server, const Options& options) {
  std::optional<Surveyor> surveyor;
  const auto survey_as = [&](Entry& entry, Kind kind, Platform platform) {
    if (!surveyor) surveyor.emplace(site, options);
    entry = {.path = std::move(entry.path), .kind = kind, .platform = platform, .runs_as_php = entry.runs_as_php};
    surveyor->survey(entry);
  };
  std::vector<Entry*> includers;
  for (Entry& entry : site.entries) {
    if (entry.content == Content::unread) continue;
    const Platform handler = entry.platform == Platform::none ? server.handler_of(entry) : Platform::none;
    entry.runs_as_php = handler == Platform::php;
    if (handler != Platform::none && (is_page(entry.kind) || entry.kind == Kind::unknown)) {
      survey_as(entry, entry.runs_as_php ? Kind::php : Kind::page_template, handler);
    } else if (handler == Platform::jsp) {
      survey_as(entry, entry.kind, handler);
      entry.takes_no_directive = true;
    }
    for (const Entry* part : server.parts_of(entry)) entry.uses.push_back({site.index_of(*part), true});
    if (decodes_sources(entry.platform)) includers.push_back(&entry);
  }
  // What such a page includes is compiled with it.
  while (!includers.empty()) {
    const Entry& page = *includers.back();
    includers.pop_back();
    for (const Use& use : page.uses) {
      Entry& part = site.entries[use.target];
      if (!use.is_include || part.content == Content::unread || is_config(part.kind)) continue;
      if (part.platform == Platform::none) {
        survey_as(part, part.kind == Kind::php ? Kind::page_template : part.kind, page.platform);
        part.takes_no_directive = true;
        includers.push_back(&part);
      }
      part.takes_no_directive |= page.path.ends_with(".tag");
    }
  }
  for (const Entry& entry : site.entries) {
    for (const Use& use : entry.uses) {
      Entry& used = site.entries[use.target];
      used.is_included |= use.is_include;
      if (use.has_integrity && !options.force) {
        used.hold_back(
            Hold::obstacle, Remedy::force,
            fmt::format("{} has its hash in an integrity attribute; --force changes it regardless", entry.path));
      }
    }
  }
}

}  // namespace charsift::migration
