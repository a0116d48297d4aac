#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/migrate/code_facts.hpp"
#include "jobs/migrate/kind.hpp"
#include "jobs/migrate/migration.hpp"
#include "os/file.hpp"

// What is known of a whole tree, without its text. The steps that fill it in follow, in the order in which they run.
namespace charsift::migration {

class ServerLabels;

/// One file's use of another.
struct Use {
  std::uint32_t target;
  bool is_include;                  ///< Else it is a script, a style sheet or the target of a symbolic link.
  std::optional<Encoding> charset;  ///< What the link says of it.
  bool has_integrity = false;
};

enum class Content : std::uint8_t { unread, ascii, utf8, legacy };

/// Why a file is left alone.
enum class Hold : std::uint8_t {
  none,
  skipped,
  doubt,       ///< Its encoding is not known, or converting would damage it.
  obstacle,    ///< It cannot be replaced as it is.
  propagated,  ///< It has to stay as another does.
};

/// What frees a file that is left alone.
enum class Remedy : std::uint8_t {
  assume,
  change_and_assume,
  change_and_force,
  change_or_skip,
  force,
  rename,
  repair,
  unskip_or_force
};

/// Why a file is left alone for its own sake. All that have to stay with it share this.
struct Cause {
  std::string path, reason;
  Remedy remedy;
  std::optional<Encoding> encoding;  ///< The file's likeliest.
};

/// The files that one name in server code may stand for, and the code that has this name.
struct Reach {
  struct Reader {
    std::uint32_t entry;
    std::uint64_t line;
  };

  FileUse::Mode mode;
  bool is_computed;   ///< At least a part of the name is.
  bool is_wide;       ///< All of it is.
  bool passes_bytes;  ///< The code may print what it reads as it is.
  std::vector<std::uint32_t> files;
  std::vector<Reader> readers;
};

using Node = os::NodeType;

struct Entry {
  std::string path;
  Node node = Node::file;
  std::string evidence, reason;
  std::string overruled_doubt;  ///< What would have held it back, but for --assume.
  std::vector<Use> uses;
  std::vector<std::uint32_t> form_handlers;
  std::unique_ptr<CodeFacts> facts;  ///< Null unless it has code or settings.
  std::shared_ptr<const Cause> cause;
  std::vector<std::string> legacy_names;  ///< Those of the tree that its code spells out in their own bytes.
  std::uint64_t sum = 0;                  ///< Of its bytes when it was surveyed.
  std::size_t size = 0;
  float confidence = 1;
  Kind kind = Kind::unknown;
  Platform platform = Platform::none;
  Content content = Content::unread;
  Hold hold = Hold::none;
  std::optional<Encoding> encoding;  ///< Of its bytes. Empty for ASCII, and while it is open.
  std::optional<Encoding> declared;  ///< By its strongest label.
  std::optional<Encoding> printed;   ///< By a meta element in its code.
  std::optional<Encoding> sent;      ///< By a header in its code.
  std::optional<Encoding> shown_as;  ///< How browsers have been told to read it.
  bool has_bom = false, sends_header = false, has_meta = false;
  bool is_assumed = false, is_included = false;
  bool is_whole_page = false;
  bool unescapes = false;     ///< It has references that --unescape replaces.
  bool runs_as_php = false;   ///< The server's configuration says so.
  bool names_source = false;  ///< `declared` is what its directive says.
  bool is_recoded = false;    ///< The server decodes it, and may send another encoding.
  bool recodes = false;       ///< Its own code converts what it sends.
  bool may_be_read = false,
       is_read_as_text = false;     ///< By server code; the latter by name, and without counting bytes.
  bool takes_no_directive = false;  ///< A JSP includes it, but it is also served as it is, or part of a tag file.
  bool is_spared = false;           ///< It is skipped, but needs no change, so it has no hold.
  bool hides_files = false;         ///< It is a link to a folder, or a folder that cannot be listed.
  /// It has, includes or links to legacy text or a legacy label, for all that is known.
  bool carries_legacy = false;
  bool keeps_bytes = false;  ///< It is a configuration whose labels are edited although its text is not transcoded.

  /// Whether it will still need its old label afterwards.
  [[nodiscard]] bool stays_legacy() const noexcept {
    return hold != Hold::none && carries_legacy &&
           (content == Content::legacy || encoding != Encoding::utf_8 || recodes);
  }
  /// Unless it is held already.
  void hold_back(Hold why, Remedy remedy, std::string why_in_words);
};

/// A file or folder name that is not UTF-8. Wherever it occurs it is treated alike, so that links need no resolving.
struct LegacyName {
  std::vector<std::uint32_t> bearers, linkers;
  std::string reading;                  ///< Its text; empty if that is doubtful.
  std::string utf8;                     ///< Empty unless it is renamed.
  std::string problem;                  ///< Why not, if renaming was asked for.
  std::optional<std::uint32_t> config;  ///< A configuration file whose rules mention it.
};

struct Site {
  std::string root;            ///< Its real path.
  std::vector<Entry> entries;  ///< Sorted by path.
  /// Empty unless the site is for IIS, which ignores letter case and takes backslashes for slashes.
  std::map<std::string, std::uint32_t> by_lowercase_path;
  std::map<std::string, LegacyName, std::less<>> names;
  /// The checksums of contents and names that earlier runs doubted. Their neighbours have changed since, and that must
  /// not settle them.
  std::set<std::uint64_t> old_doubts;
  /// For the same reason, how they read the names that they left.
  std::map<std::string, std::string> old_readings;
  std::vector<Reach> reaches;
  std::set<std::string> sent_names;  ///< As in `CodeFacts`.
  std::set<Encoding> leaving;        ///< The encodings that this run moves files or labels away from, by `decoder_of`.
  bool has_perl_cgi = false;
  bool redates_data = false;         ///< This run gives a new time to a text file that code may read.
  bool has_charset_setting = false;  ///< The setting that computed labels come from has been found.

  [[nodiscard]] const Entry* find(std::string_view path) const;
  [[nodiscard]] std::uint32_t index_of(const Entry& entry) const {
    return static_cast<std::uint32_t>(&entry - entries.data());
  }
  /// The file that `from` means by a path or URL path, if it is in the tree. Links within the tree are followed.
  [[nodiscard]] const Entry* locate(const Entry& from, std::string_view target, bool searches_upwards) const;
  /// With every legacy name that is renamed replaced.
  [[nodiscard]] std::string renamed(std::string_view path) const;
  /// Throws `os::Error` if the file has changed since the survey.
  [[nodiscard]] std::string read_again(const Entry& entry) const;
  [[nodiscard]] bool is_leaving(Encoding encoding) const;
  [[nodiscard]] bool sends(const Setting& setting) const {
    return setting.is_sent_here || sent_names.contains(setting.name);
  }
  /// Whether `test` holds for `page`, or for a file that it includes, however indirectly.
  [[nodiscard]] bool any_part_of(const Entry& page, bool (*test)(const Entry&)) const;
};

/// A pattern without a slash matches a name at any depth, and one that matches a folder matches all in it.
[[nodiscard]] bool matches(std::string_view pattern, std::string_view path);
[[nodiscard]] bool is_skipped(const Options& options, std::string_view path);
[[nodiscard]] std::optional<Encoding> assumed_for(std::span<const Assumption> assumptions, std::string_view path);

/// Lists the tree. Follows no link, and passes over version control.
[[nodiscard]] Site list_site(const std::string& real_root);
/// Reads each file for its kind, labels and uses.
void survey(Site& site, const Options& options, const Observer& observer);
/// Reads those files again that turn out to be run by a platform that their names do not show.
void survey_by_platform(Site& site, const ServerLabels& server, const Options& options);
/// Works out which files each name in server code may stand for.
void find_reaches(Site& site);
/// Gives each legacy file its encoding, or a doubt.
void decide(Site& site, const ServerLabels& server, const Options& options, const Observer& observer);
void choose_names(Site& site, const Options& options);
/// Holds back whatever could not change without garbling what is left alone.
void propagate_holds(Site& site, ServerLabels& server, const Options& options);

}  // namespace charsift::migration
