// Boost 1.74's Asio uses <utility> without including it.
#include <utility>
// clang-format off
#include <boost/asio/strand.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
// clang-format on

#include <algorithm>
#include <array>
#include <chrono>
#include <memory>
#include <thread>

#include "base/compiler.hpp"
#include "os/http/transport/client.hpp"

namespace charsift::net {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;

// They only make answers. No thread waits for a client, so slow and idle clients hold up nobody.
constexpr unsigned thread_count = 8;
constexpr std::chrono::seconds longest_silence(60);

/// Answers one request, and closes.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(tcp::socket socket, const Listener& listener) : stream_(std::move(socket)), listener_(listener) {}

  void read_request() {
    parser_.header_limit(65536);
    parser_.body_limit(UINT64_MAX);  // A body is never read.
    stream_.expires_after(longest_silence);
    http::async_read_header(stream_, received_, parser_, next(&Connection::respond));
  }

 private:
  using Step = void (Connection::*)(error_code);

  std::function<void(error_code, std::size_t)> next(Step step) {
    return [self = shared_from_this(), step](error_code error, std::size_t) { (*self.*step)(error); };
  }

  void respond(error_code error) {
    const bool is_malformed = error.category() == make_error_code(http::error::bad_target).category();
    if (error && (!is_malformed || !parser_.got_some())) return;
    const auto& message = parser_.get();
    Request request;
    if (!error) {
      request = {std::string(message.method_string()), std::string(message.target())};
      for (const auto& field : message) request.headers.emplace_back(field.name_string(), field.value());
    }
    response_ = listener_.respond(request);

    http::response<http::string_body> head(static_cast<http::status>(response_.status), 11, response_.text);
    for (const auto& [name, value] : response_.headers) head.set(name, value);
    head.set(http::field::content_type, response_.content_type);
    head.content_length(response_.text.size() + response_.file_range.size());
    head.keep_alive(false);
    if (request.method == "HEAD") {
      head.body().clear();
      response_.file_range = {};
    }
    head_ = std::move(head);
    stream_.expires_after(longest_silence);  // Transcoding a large file may have used up the time.
    http::async_write(stream_, head_, next(&Connection::write_file));
  }

  void write_file(error_code error) {
    ByteRange& rest = response_.file_range;
    if (error) return;
    if (rest.size() == 0) return close();
    chunk_.resize(static_cast<std::size_t>(std::min<std::uint64_t>(rest.size(), 65536)));
    const std::size_t size = response_.read_file(rest.begin, chunk_);
    rest.begin += size;
    stream_.expires_after(longest_silence);
    if (size > 0) asio::async_write(stream_, asio::buffer(chunk_, size), next(&Connection::write_file));
  }

  // Closing with unread bytes would reset the connection, and the client could lose the answer.
  void close() {
    error_code error;
    error = stream_.socket().shutdown(tcp::socket::shutdown_send, error);
    stream_.expires_after(longest_silence);
    chunk_.resize(4096);
    discard(error);
  }

  void discard(error_code error) {
    if (!error) stream_.async_read_some(asio::buffer(chunk_), next(&Connection::discard));
  }

  boost::beast::tcp_stream stream_;
  const Listener& listener_;
  boost::beast::flat_buffer received_;
  http::request_parser<http::empty_body> parser_;
  Response response_;
  http::response<http::string_body> head_;
  std::string chunk_;
};

void accept(asio::io_context& context, tcp::acceptor& acceptor, const Listener& listener) {
  acceptor.async_accept(asio::make_strand(context), [&](error_code error, tcp::socket socket) {
    if (error) {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));  // Until a descriptor is free again.
    } else {
      error = socket.set_option(tcp::no_delay(true), error);
      std::make_shared<Connection>(std::move(socket), listener)->read_request();
    }
    accept(context, acceptor, listener);
  });
}

std::string listen_with_beast(const Listener& listener) try {
  asio::io_context context;
  const tcp::endpoint address = *tcp::resolver(context).resolve(listener.host, std::to_string(listener.port)).begin();
  // On Windows, reusing the address would let a second server share the port in silence.
#ifdef _WIN32
  tcp::acceptor acceptor(context, address, false);
#else
  tcp::acceptor acceptor(context, address, true);
#endif
  accept(context, acceptor, listener);
  listener.on_listening(acceptor.local_endpoint().port());
  std::array<std::thread, thread_count> threads;
  for (std::thread& thread : threads) thread = std::thread([&context] { context.run(); });
  for (std::thread& thread : threads) thread.join();
  return "the server has stopped";
} catch (const boost::system::system_error& error) {
  // The commonest cause reads alike on all systems.
  return error.code() == asio::error::address_in_use ? "Address already in use" : error.code().message();
}

}  // namespace
}  // namespace charsift::net

extern "C" CHARSIFT_EXPORTED const charsift::net::Transport charsift_transport{charsift::net::fetch_with_curl,
                                                                               charsift::net::listen_with_beast};
