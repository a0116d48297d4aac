#include "cli/output.hpp"

#include "cli/messages.hpp"

namespace charsift::cli {

Output::Output(const std::string& path, os::HardLinks hard_links)
    : path_(path), stream_(os::File::open_if_stream(path)) {
  if (!stream_) file_.emplace(path, hard_links);
}

void Output::write(std::string_view bytes) { file_ ? file_->write(bytes) : stream_->write(bytes); }

void Output::commit() { file_ ? file_->commit() : stream_->close(); }

void Output::commit_if(bool succeeded) { succeeded || !file_ ? commit() : say(path_ + ": not written"); }

bool Output::feeds(const os::File& input) const {
  return stream_ && os::is_same_file(stream_->status(), input.status());
}

}  // namespace charsift::cli
