#include <fmt/format.h>

#include <memory>

#include "cli/commands.hpp"
#include "cli/messages.hpp"
#include "cli/source_options.hpp"
#include "cli/whole_number.hpp"
#include "jobs/serve/site.hpp"

namespace charsift::cli {
namespace {

struct ServeArguments {
  std::vector<std::string> folders;
  std::string host = "127.0.0.1";
  int port = 8000;
  SniffOptions source{.trust = Trust::bytes};
};

Exit run(const ServeArguments& arguments) {
  if (arguments.folders.size() != 1) throw UsageError("give one folder to serve; . is the current one");
  if (arguments.source.type || !arguments.source.content_type.empty()) {
    throw UsageError("serve takes each file's type from its name; --from names the encoding of all");
  }
  if (arguments.host.empty()) throw UsageError("--host needs an address; 0.0.0.0 is all of them");
  const net::Site site(arguments.folders[0], arguments.source);
  const bool is_ipv6 = arguments.host.find(':') != std::string::npos;
  const std::string host = is_ipv6 ? '[' + arguments.host + ']' : arguments.host;
  const std::string reason = net::transport().listen({
      .host = arguments.host,
      .port = arguments.port,
      .on_listening =
          [&](int port) { say(fmt::format("serving {} at http://{}:{}/", arguments.folders[0], host, port)); },
      .respond = [&](const net::Request& request) { return site.respond(request); },
  });
  throw os::Error(
      fmt::format("cannot listen on {}:{}: {}; choose another --port or --host", host, arguments.port, reason));
}

}  // namespace

void add_serve(Parser& root) {
  const auto arguments = std::make_shared<ServeArguments>();
  Parser command =
      root.command("serve", "Serve a folder over HTTP, each file with its real charset or the one asked for",
                   "  charsift serve old-site\n"
                   "  charsift serve --port 8080 --hint-language ru old-site");
  command.positionals("DIR", "The folder; nothing outside it is served", arguments->folders);
  command.option("--port", "NUMBER", "The port (8000); 0 takes a free one", [arguments](const std::string& typed) {
    arguments->port = parse_whole_number("--port", typed, 0, 65535);
  });
  command.option("--host", "ADDRESS", "Where to listen (127.0.0.1: only this machine)", arguments->host);
  add_source_options(command, arguments->source);
  command.on_run([arguments] { return run(*arguments); });
}

}  // namespace charsift::cli
