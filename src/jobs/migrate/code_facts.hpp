#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/encoding.hpp"
#include "jobs/migrate/outline.hpp"

// What a file of server code does that bears on the encodings of other files.
namespace charsift::migration {

/// `$config['charset'] = 'gbk'`, `define('CHARSET', 'gbk')`, or a line `PageCode=GBK` in a file that code reads.
struct Setting {
  std::string name;  ///< The last part of it, in lower case.
  Encoding encoding;
  ByteRange value;
  /// It stands outside any function, and nothing suggests that it is for a database or for mail.
  bool is_plain;
  bool is_sent_here = false;  ///< Its own file sends a charset of this name.
};

/// A call that converts text between encodings.
struct Recoding {
  std::string_view function;               ///< A view into the text.
  std::optional<Encoding> source, target;  ///< Empty if it is computed.
};

struct CodeFacts {
  struct Read {
    std::uint64_t line;
    std::string pattern;
    FileUse::Mode mode;
    bool is_mention = false;  ///< It is only a string that could name a file.
  };

  std::vector<Read> reads;
  std::vector<Setting> settings;
  std::vector<std::string> sent_names;  ///< Of what it sends as a charset, if they sound like one.
  std::vector<std::optional<Encoding>> recoding_targets;
  std::uint64_t recoding_line = 0;  ///< Of the first call that recodes; 0 if there is none.
  bool lists_file_times = false;    ///< It lists folders and asks for the times of files, as a blog does.
  bool is_cgi = false;
  bool is_library = false;         ///< It defines functions or classes.
  bool reads_by_position = false;  ///< It seeks in files, or unpacks fields of fixed size.
  bool lacks_charset = false;      ///< It sends a header without one.
  bool sets_request_charset = false;
  bool has_option_explicit = false;  ///< In VBScript, no statement may come before that.
};

[[nodiscard]] std::vector<Setting> find_settings(std::string_view text, std::string_view path, Kind kind,
                                                 const Outline& outline);
[[nodiscard]] std::vector<Recoding> find_recodings(code::Tokens tokens, Platform platform);
[[nodiscard]] CodeFacts gather_facts(std::string_view text, std::string_view path, Kind kind, Platform platform,
                                     const Outline& outline);

}  // namespace charsift::migration
