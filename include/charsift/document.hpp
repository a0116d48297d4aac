#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "charsift/decoder.hpp"
#include "charsift/sniff.hpp"
#include "charsift/stage.hpp"

// Sniffing and decoding in one.
namespace charsift {

struct Document {
  std::string text;  ///< UTF-8 without a byte order mark; U+FFFD stands for malformed bytes.
  Decision decision;
  Faults faults;
};

[[nodiscard]] Document decode_document(std::string_view bytes, const SniffOptions& options = {});

struct DocumentView {
  std::string_view text;  ///< As in `Document`. It lies in the bytes if they are their own text, else in the storage.
  Decision decision;
  Faults faults;
};

/// The same without a copy of what is UTF-8 already. One `storage` can serve one call after another, but must not hold
/// `bytes`.
[[nodiscard]] DocumentView decode_document_view(std::string_view bytes, std::string& storage,
                                                const SniffOptions& options = {});

/// The same for a stream, in bounded memory: it holds back about 1 MiB at most while the encoding is open.
class DocumentDecoder final : public Stage {
 public:
  explicit DocumentDecoder(SniffOptions options = {}, OnError on_error = OnError::replace);
  DocumentDecoder(DocumentDecoder&&) noexcept;
  DocumentDecoder& operator=(DocumentDecoder&&) noexcept;
  ~DocumentDecoder() override;

  Progress run(std::string_view in, std::span<char> out, bool last) override;
  [[nodiscard]] Faults faults() const noexcept override;

  /// Null until it is final, which is at the end of the stream at the latest.
  [[nodiscard]] const Decision* decision() const noexcept;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace charsift
