#include <algorithm>

#include "jobs/migrate/directives.hpp"
#include "jobs/migrate/outline.hpp"
#include "jobs/migrate/text.hpp"
#include "syntax/page_directive.hpp"

namespace charsift::migration {
namespace {

class XmlConfigReader {
 public:
  explicit XmlConfigReader(std::string_view text) : text_(text) {}

  std::vector<Directive> read(Kind kind) {
    const auto observe = [&](const markup::Piece& piece, const markup::Tag& tag, const Outline&) {
      if (piece.part != markup::Part::tag_close) return;
      kind == Kind::java_config ? read_java(tag) : read_iis(tag);
    };
    (void)markup::outline_markup(text_, {.dialect = markup::Dialect::xml, .observer = observe});
    // Which of several groups is the most specific for a page is not worked out.
    if (kind == Kind::java_config && std::ranges::count(found_, Directive::Type::page_source, &Directive::type) > 1) {
      for (Directive& directive : found_) directive.is_conditional = true;
    }
    return std::move(found_);
  }

 private:
  using Type = Directive::Type;

  // Jakarta Servlet, "Deployment Descriptor"; Jakarta Server Pages, "Declaring Page Encodings".
  void read_java(const markup::Tag& tag) {
    if (!tag.closes) {
      content_start_ = tag.range.end;
      if (is_among(tag.name, "jsp-property-group servlet-mapping")) url_patterns_.clear();
      return;
    }
    const std::string_view value = trim(slice(text_, {std::min(content_start_, tag.range.begin), tag.range.begin}));
    content_start_ = tag.range.end;
    if (tag.name == "url-pattern") url_patterns_.emplace_back(value);
    if (tag.name == "servlet-name") servlet_ = value;
    if (tag.name == "jsp-property-group" || (tag.name == "servlet-mapping" && servlet_ == "jsp")) add_jsp_handler();
    if (is_among(tag.name, "include-prelude include-coda")) {
      found_.push_back({.type = Type::jsp_part,
                        .platform = Platform::jsp,
                        .url_patterns = url_patterns_,
                        .part = std::string(value),
                        .is_conditional = true});
    }
    if (tag.name == "param-name") parameter_ = lowercase(value);
    if (tag.name == "page-encoding" && add(Type::page_source, Platform::jsp, value))
      found_.back().url_patterns = url_patterns_;
    if (is_among(tag.name, "default-content-type mime-type"))
      add(Type::web_setting, Platform::none, charset_parameter(value));
    if (is_among(tag.name, "response-character-encoding encoding")) add(Type::web_setting, Platform::none, value);
    if (tag.name == "request-character-encoding") add(Type::request, Platform::none, value);
    if (tag.name == "param-value" && parameter_ == "fileencoding") {
      add(Type::static_source, Platform::none, value);
    } else if (tag.name == "param-value" &&
               is_among(parameter_, "encoding charset characterEncoding requestEncoding")) {
      add(Type::request, Platform::none, value);  // As the filters that call setCharacterEncoding name it.
    }
  }

  // Files with these extensions are JSPs. A pattern for a folder makes none.
  void add_jsp_handler() {
    for (const std::string& pattern : url_patterns_) {
      if (pattern.starts_with("*.")) found_.push_back({.type = Type::jsp_handler, .url_patterns = {pattern}});
    }
  }

  // The elements `globalization` of ASP.NET, and `asp`, `mimeMap` and `customHeaders` of IIS.
  void read_iis(const markup::Tag& tag) {
    if (tag.name == "location") in_location_ = !tag.closes;
    for (const markup::Attribute& attribute : tag.attributes) {
      const auto& [name, value] = std::pair(attribute.name, trim(attribute.value));
      if (tag.name == "globalization" && name.ends_with("Encoding")) {
        add(name == "fileEncoding"       ? Type::page_source
            : name == "responseEncoding" ? Type::page_response
                                         : Type::web_setting,
            Platform::dotnet, value);
      } else if (tag.name == "asp" && name == "codePage") {
        add(Type::page_source, Platform::asp, value);
      } else if (name == "mimeType" || (tag.name == "add" && name == "value" && value.starts_with("text/"))) {
        add(Type::web_setting, Platform::none, charset_parameter(value));
      }
    }
  }

  bool add(Type type, Platform platform, std::optional<std::string_view> label) {
    if (!label || !markup::encoding_in_code(*label)) return false;
    found_.push_back({.type = type,
                      .label = range_in(text_, *label),
                      .charset = std::string(*label),
                      .line = std::string(*label),
                      .platform = platform,
                      .is_conditional = in_location_ || (type != Type::page_source && type != Type::page_response)});
    return true;
  }

  std::string_view text_;
  std::vector<Directive> found_;
  std::uint64_t content_start_ = 0;
  std::vector<std::string> url_patterns_;
  std::string parameter_;
  std::string_view servlet_;
  bool in_location_ = false;
};

}  // namespace

std::vector<Directive> read_xml_directives(std::string_view text, Kind kind) {
  return XmlConfigReader(text).read(kind);
}

}  // namespace charsift::migration
