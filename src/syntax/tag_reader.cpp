#include "syntax/tag_reader.hpp"

#include "syntax/walk_attributes.hpp"

namespace charsift::markup {

const Attribute* Tag::find(std::string_view attribute_name) const noexcept {
  const auto found =
      std::ranges::find_if(attributes, [&](const Attribute& one) { return equals_any_case(one.name, attribute_name); });
  return found == attributes.end() ? nullptr : &*found;
}

const char* TagReader::keep(const Piece& piece) {
  if (text_ != nullptr) return text_ + piece.offset;
  if (tag_.range.size() > longest_tag) {
    tag_.attributes.clear();
    return nullptr;
  }
  const bool may_be_in_name = piece.part == Part::tag_name || piece.part == Part::server_code;
  if (!may_be_in_name && !equals_any_case(tag_.name, wanted_)) return nullptr;
  if (!copy_) copy_ = std::make_unique_for_overwrite<char[]>(longest_tag);
  char* const place = copy_.get() + (piece.offset - tag_.range.begin);
  std::ranges::copy(piece.bytes, place);
  return place;
}

const Tag* TagReader::take_whole(Scanner& scanner, std::string_view& in, std::size_t reach) {
  const std::string_view bytes = in.substr(0, reach);
  if (is_open_ || bytes.size() < 3 || bytes[0] != '<') return nullptr;
  const bool closes = bytes[1] == '/';
  const std::size_t name_start = closes ? 2 : 1;
  if (!is_alpha(bytes[name_start])) return nullptr;
  const std::string_view name(bytes.begin() + name_start, std::find_if(bytes.begin() + name_start, bytes.end(),
                                                                       [](char c) { return ends_tag_name(c); }));
  if (!scanner.can_skip_tag(name)) return nullptr;

  const auto begin = static_cast<std::uint64_t>(in.data() - text_);
  tag_.attributes.clear();
  const std::size_t size =
      1 + walk_attributes(bytes, name_start + name.size(), [&](const Attribute& attribute) {
        tag_.attributes.push_back({attribute.name, attribute.value, begin + attribute.value_offset});
      });
  if (size > bytes.size()) return nullptr;
  tag_.name = name;
  tag_.closes = closes;
  tag_.range = {begin, begin + size};
  scanner.skip(size);
  in.remove_prefix(size);
  return &tag_;
}

const Tag* TagReader::add(const Piece& piece) {
  if (piece.part == Part::tag_open) {
    tag_.name = {};
    tag_.attributes.clear();
    tag_.closes = piece.bytes.size() == 2;
    tag_.range.begin = piece.offset;
    is_open_ = true;
  }
  if (!is_open_) return nullptr;
  tag_.range.end = piece.offset + piece.bytes.size();
  is_open_ = piece.part != Part::tag_close;

  const char* const kept = keep(piece);
  const auto extend = [&](std::string_view& view) {
    view = {piece.begins || view.empty() ? kept : view.data(), kept + piece.bytes.size()};
  };
  if (kept == nullptr) return is_open_ ? nullptr : &tag_;
  if (piece.part == Part::tag_name) {
    extend(tag_.name);
  } else if (piece.part == Part::attribute_name) {
    if (piece.begins || tag_.attributes.empty()) tag_.attributes.emplace_back();
    Attribute& attribute = tag_.attributes.back();
    extend(attribute.name);
    attribute.value = attribute.name.substr(attribute.name.size());
    attribute.value_offset = tag_.range.end;
  } else if ((piece.part == Part::attribute_value || piece.in_value) && !tag_.attributes.empty()) {
    Attribute& attribute = tag_.attributes.back();
    extend(attribute.value);
    attribute.value_offset = tag_.range.end - attribute.value.size();
    attribute.has_code |= piece.in_value;
  }
  return is_open_ ? nullptr : &tag_;
}

}  // namespace charsift::markup
