#include <cstdlib>
#include <exception>
#include <string>

#include "base/simd/dispatch.hpp"
#include "cli/commands.hpp"
#include "cli/messages.hpp"
#include "os/process.hpp"

namespace charsift::cli {
namespace {

void define_commands(Parser& root) {
  root.describe("Turns any web bytes into the right Unicode.",
                "  charsift decode page.html\n"
                "  charsift detect --explain feed.xml\n"
                "  charsift convert --declare --in-place *.html\n"
                "Exit status: 0 done, 1 the data has a problem, 2 wrong usage or an I/O error.");
  add_decode(root);
  add_detect(root);
  add_convert(root);
  add_encodings(root);
  add_escape(root);
  add_unescape(root);
  add_url(root);
  add_bom(root);
  add_normalize(root);
  add_fix(root);
  add_sql(root);
  add_check(root);
  add_serve(root);
  add_warc(root);
  add_census(root);
  add_feed(root);
  add_migrate(root);
}

// The library passes over a target that it cannot run; someone who asks for one at a prompt should know.
std::string vector_target() {
  std::string active(name(simd::active_target()));
  const char* wanted = std::getenv("CHARSIFT_SIMD");
  if (wanted != nullptr && *wanted != '\0' && active != wanted) {
    say("warning: CHARSIFT_SIMD=" + std::string(wanted) + " is not available here; using " + active);
  }
  return active;
}

}  // namespace
}  // namespace charsift::cli

int CHARSIFT_MAIN(int count, charsift::os::ArgumentCharacter** values) {
  using namespace charsift::cli;
  charsift::os::prepare_process();
  try {
    const std::string version = "charsift " CHARSIFT_VERSION " (" + vector_target() + ")";
    return static_cast<int>(Parser::run(charsift::os::arguments(count, values), version, define_commands));
  } catch (const std::exception& error) {
    say(error.what());
    return static_cast<int>(Exit::trouble);
  }
}
