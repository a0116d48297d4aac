#include <httplib.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/compiler.hpp"
#include "os/http/transport/client.hpp"

namespace charsift::net {
namespace {

void send(Response response, httplib::Response& out) {
  // Left open, the status becomes 206 if the client asked for a range.
  if (response.status != 200) out.status = response.status;
  for (const auto& [name, value] : response.headers) out.set_header(name, value);
  if (response.file_size == 0) return out.set_content(response.text, response.content_type);
  out.set_header("Accept-Ranges", "bytes");
  out.set_content_provider(
      response.file_size, response.content_type,
      [read = std::move(response.read_file)](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
        char buffer[65536];
        const std::size_t size = read(offset, {buffer, std::min(length, sizeof buffer)});
        return size > 0 && sink.write(buffer, size);
      });
}

// Some releases of the library take any range on trust. A server may always send the whole file instead.
void drop_unfit_ranges(const httplib::Request& request, const Response& response) {
  auto& ranges = const_cast<httplib::Ranges&>(request.ranges);
  const auto size = static_cast<ssize_t>(response.file_size);
  const bool fits = size > 0 && ranges.size() == 1 && ranges[0].first < size && ranges[0].second < size &&
                    (ranges[0].first >= 0 || ranges[0].second > 0);
  if (!fits) ranges.clear();
}

std::string listen_with_httplib(const Listener& listener) {
  httplib::Server server;
  // The default would let a second server share the port in silence.
  server.set_socket_options([](auto socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  server.set_tcp_nodelay(true);
  // A kept connection would hold one of the few threads, and a request's unread body would pass for the next request.
  server.set_keep_alive_max_count(1);
  server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& out) {
    Request asked{request.method, request.target};
    for (auto [at, end] = request.headers.equal_range("Accept-Charset"); at != end; ++at) {
      asked.accept_charset.append(asked.accept_charset.empty() ? "" : ", ").append(at->second);
    }
    Response response = listener.respond(asked);
    drop_unfit_ranges(request, response);
    send(std::move(response), out);
    return httplib::Server::HandlerResponse::Handled;
  });

  errno = 0;
  int port = listener.port;
  const bool bound =
      port == 0 ? (port = server.bind_to_any_port(listener.host)) > 0 : server.bind_to_port(listener.host, port);
  if (bound) {
    listener.on_listening(port);
    server.listen_after_bind();
  }
  return errno != 0 ? std::generic_category().message(errno) : "the host is not known";
}

}  // namespace
}  // namespace charsift::net

extern "C" CHARSIFT_EXPORTED const charsift::net::Transport charsift_transport{charsift::net::fetch_with_curl,
                                                                               charsift::net::listen_with_httplib};
