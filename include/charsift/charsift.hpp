#pragma once

// Everything in `charsift::core`. The full library adds the headers that say so.

#include "charsift/accept_charset.hpp"
#include "charsift/content_type.hpp"
#include "charsift/decoder.hpp"
#include "charsift/document.hpp"
#include "charsift/document_repair.hpp"
#include "charsift/encoder.hpp"
#include "charsift/encoding.hpp"
#include "charsift/escape.hpp"
#include "charsift/percent.hpp"
#include "charsift/sniff.hpp"
#include "charsift/stage.hpp"
#include "charsift/url.hpp"
