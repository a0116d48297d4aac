#include "jobs/serve/representation.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/families.hpp"
#include "charsift/accept_charset.hpp"
#include "charsift/transcode.hpp"
#include "document/document_type.hpp"
#include "jobs/convert/in_place.hpp"
#include "syntax/file_types.hpp"

namespace charsift::net {
namespace {

Response file_response(os::File file, std::string content_type) {
  const auto shared = std::make_shared<os::File>(std::move(file));
  const auto read = [shared](std::uint64_t offset, std::span<char> room) -> std::size_t {
    try {
      return shared->read_at(offset, room);
    } catch (const os::Error&) {
      return 0;
    }
  };
  return {.content_type = std::move(content_type), .read_file = read, .file_range = {0, shared->status().size}};
}

bool browsers_read(Encoding encoding) {
  return web_status(encoding) <= WebStatus::subset && encoding != Encoding::replacement;
}

// The file's own encoding needs no work, and UTF-8 holds everything.
std::vector<Encoding> offers(const Decision& decision, std::string_view media_type) {
  // Browsers read these as UTF-8, whatever the header says.
  if (decision.type == DocumentType::json || media_type == "text/vtt") return {Encoding::utf_8};
  std::vector<Encoding> offered;
  const auto offer = [&](Encoding encoding) {
    if (browsers_read(encoding) && std::ranges::count(offered, encoding) == 0) offered.push_back(encoding);
  };
  offer(decision.encoding);
  offer(Encoding::utf_8);
  std::ranges::for_each(all_encodings(), offer);
  return offered;
}

Unmappable substitutes_for(DocumentType type) {
  switch (type) {
    case DocumentType::html:
      return Unmappable::html;
    case DocumentType::xml:
      return Unmappable::xml;
    case DocumentType::css:
      return Unmappable::css;
    case DocumentType::script:
      return Unmappable::json;
    default:
      return Unmappable::fail;
  }
}

// Nothing, if the target cannot hold the text.
std::optional<os::File> transcoded(os::File& file, const SniffOptions& source, const Decision& decision,
                                   Encoding target) {
  os::File copy = os::File::create_scratch(file.name());
  const bool declares = decision.type <= DocumentType::css;
  Transcoder transcoder({.source = source,
                         .to = target,
                         .malformed = Malformed::replace,
                         .unmappable = substitutes_for(decision.type),
                         .bom = is_utf16(target) ? WriteBom::add : WriteBom::strip,
                         .declare = declares,
                         .escape_comments = true},
                        [&](std::string_view bytes) { copy.write(bytes); });
  file.rewind();
  for (bool last = false; !last;) {
    const std::string_view chunk = file.read();
    last = chunk.empty();
    if (!transcoder.write(chunk, last)) return std::nullopt;
  }
  return copy;
}

Response negotiated(os::File& file, const SniffOptions& source, const Decision& decision, std::string_view media_type,
                    std::string_view accept_charset) {
  for (const Encoding target : negotiate_charset(accept_charset, offers(decision, media_type))) {
    // UTF-16 is always sent with its mark.
    std::string content_type =
        std::string(media_type) + "; charset=" + std::string(is_utf16(target) ? "UTF-16" : name(target));
    if (target == decision.encoding && (!is_utf16(target) || decision.source == Source::bom)) {
      return file_response(std::move(file), std::move(content_type));
    }
    if (auto body = transcoded(file, source, decision, target))
      return file_response(std::move(*body), std::move(content_type));
  }
  return plain_response(406, "No charset in Accept-Charset can hold this document; UTF-8 can.");
}

}  // namespace

Response plain_response(int status, std::string_view sentence) {
  return {.status = status, .content_type = "text/plain; charset=UTF-8", .text = std::string(sentence) + '\n'};
}

Response represent(os::File file, SniffOptions source, std::string_view accept_charset) {
  const auto has_media_type = [](const FileType& type) { return !type.media_type.empty(); };
  std::string_view media_type =
      last_file_type(file.name().c_str() + file.name().rfind('/') + 1, has_media_type).media_type;
  source.type = loading::stated_type({.content_type = std::string(media_type)});
  if (!media_type.empty() && !source.type) return file_response(std::move(file), std::string(media_type));

  // JSON is stated by its name, because under its media type a byte order mark would count for nothing.
  if (source.type == DocumentType::json) {
    source.type.reset();
    source.file_name = ".json";
  }
  const Decision decision = transcoding::sniff_file(file, source);
  if (decision.binary) {
    return file_response(std::move(file), std::string(media_type.empty() ? "application/octet-stream" : media_type));
  }
  if (media_type.empty()) {
    constexpr std::string_view by_type[] = {"text/html", "application/xml", "text/css"};
    media_type = decision.type <= DocumentType::css ? by_type[static_cast<std::size_t>(decision.type)] : "text/plain";
  }
  Response response = negotiated(file, source, decision, media_type, accept_charset);
  response.headers.emplace_back("Vary", "Accept-Charset");
  return response;
}

}  // namespace charsift::net
