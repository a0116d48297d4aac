#include "text/repair/search_space.hpp"

namespace charsift::repair {

SearchSpace::SearchSpace(const Settings& settings)
    : catalog_(&Catalog::standard()), weights_(settings.weights != nullptr ? settings.weights : &fitted_weights) {
  const std::optional<Encoding> written = settings.options.written, read = settings.options.read_as;
  if ((written && !catalog_->find(*written)) || (read && !catalog_->find(*read))) {
    own_catalog_ =
        std::make_unique<Catalog>(std::array{written.value_or(Encoding::utf_8), read.value_or(Encoding::utf_8)});
    catalog_ = own_catalog_.get();
  }
  written_.set();
  for (const Encoding encoding : settings.left_out) {
    if (const auto id = catalog_->find(encoding)) written_.reset(*id);
  }
  // Legacy bytes that were read as UTF-8 are lost, but for the few short words that happen to be valid.
  (read_ = written_).reset(catalog_->utf8());
  if (written) named_written = catalog_->find(*written);
  if (read) named_read = catalog_->find(*read);
  if (named_written) written_.reset().set(*named_written);
  if (named_read) read_.reset().set(*named_read);
}

}  // namespace charsift::repair
