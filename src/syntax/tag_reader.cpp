#include "syntax/tag_reader.hpp"

#include <algorithm>

#include "base/ascii.hpp"

namespace charsift::markup {
namespace {

void append_lowercase(std::string& name, std::string_view more) {
  for (const char letter : more) name.push_back(to_lower(letter));
}

}  // namespace

const Attribute* Tag::find(std::string_view attribute_name) const noexcept {
  const auto found = std::ranges::find(attributes, attribute_name, &Attribute::name);
  return found == attributes.end() ? nullptr : &*found;
}

const Tag* TagReader::add(const Piece& piece) {
  if (piece.part < Part::tag_open && !piece.in_value) return nullptr;
  if (piece.part == Part::tag_open) {
    tag_.name.clear();
    tag_.attributes.clear();
    tag_.closes = piece.bytes.size() == 2;
    tag_.range.begin = piece.offset;
  }
  tag_.range.end = piece.offset + piece.bytes.size();

  if (tag_.range.size() > longest_) {
    tag_.attributes.clear();
  } else if (piece.part == Part::tag_name) {
    append_lowercase(tag_.name, piece.bytes);
  } else if (piece.part != Part::tag_filler && (wanted_.empty() || tag_.name == wanted_)) {
    if (piece.part == Part::attribute_name) {
      if (piece.begins) tag_.attributes.emplace_back();
      append_lowercase(tag_.attributes.back().name, piece.bytes);
      tag_.attributes.back().value_offset = tag_.range.end;
    } else if (piece.part == Part::attribute_value || piece.in_value) {
      if (piece.begins) tag_.attributes.back().value_offset = piece.offset;
      tag_.attributes.back().value += piece.bytes;
      tag_.attributes.back().has_code |= piece.in_value;
    }
  }
  return piece.part == Part::tag_close ? &tag_ : nullptr;
}

}  // namespace charsift::markup
