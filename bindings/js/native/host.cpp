#include "host.hpp"

#include <algorithm>
#include <utility>

#include "base/simd/dispatch.hpp"
#include "charsift/decoder.hpp"
#include "report/words/words.hpp"

// imports.txt lists these, and ../src/engine.ts defines them.
extern "C" {
void host_text(const char16_t* units, std::size_t size);
void host_bytes(const char* bytes, std::size_t size);
void host_number(double number);
void host_open_list();
void host_close_list();
[[noreturn]] void host_throw(const char* message, std::size_t size);
}

namespace charsift::js {
namespace {

Scratch<char> input_bytes;
Scratch<char16_t> text_units;
std::vector<std::pair<std::string, std::string>> given_options;

}  // namespace

std::string_view input(std::size_t size) { return {input_bytes.reserve(size).data(), size}; }
std::span<char16_t> text_room(std::size_t units) { return text_units.reserve(units); }

std::optional<std::string_view> option(std::string_view name) {
  std::optional<std::string_view> found;
  for (const auto& [given, value] : given_options) {
    if (given == name) found = value;
  }
  return found;
}

std::vector<std::string> option_values(std::string_view name) {
  std::vector<std::string> values;
  for (const auto& [given, value] : given_options) {
    if (given == name) values.push_back(value);
  }
  return values;
}

SniffOptions source_options() {
  SniffOptions source{.samples = is_on("samples")};
  for (const auto& [name, value] : given_options) options::set(source, name, value);
  return source;
}

Errors errors_option() {
  constexpr options::Word<Errors> words[] = {
      {"replace", Errors::replace}, {"strict", Errors::strict}, {"ignore", Errors::ignore}};
  return options::choose("errors", option("errors").value_or("replace"), words);
}

void reply_text(std::u16string_view text) { host_text(text.data(), text.size()); }

bool reply_text(std::string_view utf8) {
  Decoder decoder(Encoding::utf_8, {.bom = Bom::keep});
  const std::span<char16_t> room = text_room(utf8.size() + Stage::min_output);
  reply_text({room.data(), decoder.run(utf8, room, true).written});
  return decoder.faults().count == 0;
}

void reply_bytes(std::string_view bytes) { host_bytes(bytes.data(), bytes.size()); }
void reply_number(double number) { host_number(number); }
void reply_flag(bool flag) { host_number(flag ? 1 : 0); }

void reply_faults(const Faults& faults) {
  const ReplyList list;
  for (const std::uint64_t number : {faults.count, faults.first.begin, faults.first.end}) {
    reply_number(static_cast<double>(number));
  }
}

ReplyList::ReplyList() { host_open_list(); }
ReplyList::~ReplyList() { host_close_list(); }

void throw_to_host(std::string_view message) { host_throw(message.data(), message.size()); }

extern "C" {

char* reserve_input(std::size_t size) { return input_bytes.reserve(size).data(); }

void clear_options() { given_options.clear(); }

/// The input is its name. The next call gives its value.
void add_option(std::size_t size) { given_options.emplace_back(input(size), ""); }
void set_option_value(std::size_t size) { given_options.back().second = input(size); }

/// JavaScript reads CHARSIFT_SIMD, for the module has no environment.
void choose_kernels(bool scalar) {
  simd::force_target(scalar ? simd::Target::scalar : simd::available_targets().back());
}
}

}  // namespace charsift::js
