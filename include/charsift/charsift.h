#ifndef CHARSIFT_H
#define CHARSIFT_H

/* The C API, for C99 and later.
 *
 * Ownership: the caller frees every handle that a function returns without `const`, with the `_free` of its type, which
 * accepts NULL. Strings belong to the handle that they were read from. Arguments are not kept after a call.
 * Errors: no exception leaves the library, and it never prints. A handle is NULL only if memory ran out, and every
 * function takes such a handle.
 * Threads: any number may use one handle through `const` pointers. Separate handles need no lock. */

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

typedef enum charsift_status {
  CHARSIFT_OK = 0,
  CHARSIFT_MALFORMED = 1,        /* Bad bytes, or a bad reference in XML. */
  CHARSIFT_UNMAPPABLE = 2,       /* A character that the target or the context cannot hold. */
  CHARSIFT_INVALID_ARGUMENT = 3, /* A wrong option, or a NULL where none is allowed. */
  CHARSIFT_STOPPED = 4,          /* The sink asked for it. */
  CHARSIFT_NO_MEMORY = 5,
  CHARSIFT_FAILED = 6 /* Anything else, such as missing ICU data. */
} charsift_status;

typedef struct charsift_options charsift_options;
typedef struct charsift_result charsift_result;
typedef struct charsift_converter charsift_converter;

/* Such as "0.2.0". These four return static strings. */
const char* charsift_version(void);
/* The encoding that a person means by a name such as "cp932", or NULL. */
const char* charsift_encoding_for_name(const char* name);
/* The encoding that a browser means by a label in a header or document, or NULL. */
const char* charsift_encoding_for_label(const char* label);
/* The name of each encoding, counted from 0; NULL after the last. */
const char* charsift_encoding_at(size_t index);

/* Options. Where a function takes them, NULL means the defaults, and it ignores those that do not concern it. */

charsift_options* charsift_options_new(void);
/* Names and values are listed in the manual. After an error, every function that is given these options fails with its
 * message, so it is safe to check only the result. */
charsift_status charsift_options_set(charsift_options* options, const char* name, const char* value);
/* The same for the options whose value is any bytes: "original" and "lexicon". */
charsift_status charsift_options_set_bytes(charsift_options* options, const char* name, const void* bytes, size_t size);
void charsift_options_free(charsift_options* options);

/* Whole inputs. They may hold NUL bytes, and may be NULL if `size` is 0. */

/* Decides a document's encoding. The result has no data. */
charsift_result* charsift_sniff(const void* bytes, size_t size, const charsift_options* options);
/* A document as UTF-8, with U+FFFD for malformed bytes unless "errors" is "fail". */
charsift_result* charsift_decode(const void* bytes, size_t size, const charsift_options* options);
/* A document in the encoding "to". By default it fails rather than lose anything. */
charsift_result* charsift_convert(const void* bytes, size_t size, const charsift_options* options);
/* Undoes encoding damage, in UTF-8 that may be mixed with legacy bytes. */
charsift_result* charsift_fix(const void* bytes, size_t size, const charsift_options* options);
/* Finds a document's encoding faults. The result has findings, and no data. */
charsift_result* charsift_check(const void* bytes, size_t size, const charsift_options* options);

/* These take UTF-8. */
charsift_result* charsift_escape(const char* text, size_t size, const charsift_options* options);
charsift_result* charsift_unescape(const char* text, size_t size, const charsift_options* options);
charsift_result* charsift_normalize(const char* text, size_t size, const charsift_options* options);
charsift_result* charsift_percent_encode(const char* text, size_t size, const charsift_options* options);
/* Gives the bytes as they were escaped, or with "encoding", their text as UTF-8. */
charsift_result* charsift_percent_decode(const char* text, size_t size, const charsift_options* options);

/* Results. No string is NULL unless that is said; one that does not apply is empty. */

charsift_status charsift_result_status(const charsift_result* result);
/* What went wrong, and where. */
const char* charsift_result_message(const charsift_result* result);
/* The output, followed by a NUL that its size does not count. After bad input, it is what came before the fault. */
const char* charsift_result_data(const charsift_result* result);
size_t charsift_result_size(const charsift_result* result);
/* How often input was replaced, dropped or approximated, or ended the work; and the byte offset of the first time. */
uint64_t charsift_result_fault_count(const charsift_result* result);
uint64_t charsift_result_fault_offset(const charsift_result* result);

/* The decision on a document, from sniffing, decoding and converting. */
const char* charsift_result_encoding(const charsift_result* result);
/* "bom", "user", "header", "directive", "meta", "xml-declaration", "css-charset", "link", "detected" or "default". */
const char* charsift_result_source(const charsift_result* result);
double charsift_result_confidence(const charsift_result* result);
/* A BCP 47 tag, if the text shows its language. */
const char* charsift_result_language(const charsift_result* result);
/* "html", "xml", "css", "script", "json" or "text". */
const char* charsift_result_type(const charsift_result* result);
/* 1 if all of the document is ASCII, else 0. */
int charsift_result_ascii(const charsift_result* result);
/* 1 if the input is not text at all, else 0. Fixing and checking tell this too. */
int charsift_result_binary(const charsift_result* result);
/* Sentences on whatever makes the decision or the repair doubtful, counted from 0; NULL after the last. */
const char* charsift_result_warning(const charsift_result* result, size_t index);
/* The stable code of that warning, such as "uncertain-guess". */
const char* charsift_result_warning_code(const charsift_result* result, size_t index);

/* A result's lists. Each function counts from 0, and gives NULL after the last. The items belong to the result, and a
 * later version may add members at their end. Offsets are in bytes from 0; lines and columns count from 1. */

/* Another way to read the document; the likeliest comes first. */
typedef struct charsift_alternative {
  const char* encoding;
  double confidence;
  const char* language;
  const char* sample; /* A few words as it reads them, with the option "samples". */
} charsift_alternative;
const charsift_alternative* charsift_result_alternative(const charsift_result* result, size_t index);

/* A place that names an encoding; the strongest comes first. */
typedef struct charsift_evidence {
  const char* source;
  const char* label;    /* As it was written; not necessarily UTF-8. */
  const char* encoding; /* Empty if the label is unknown, or does not count here. */
  int64_t offset;       /* -1 if it is not in the document. */
  const char* note;     /* Why it does not mean what it says. */
} charsift_evidence;
const charsift_evidence* charsift_result_evidence(const charsift_result* result, size_t index);

/* A fault that checking has found. */
typedef struct charsift_finding {
  const char* rule;
  const char* severity; /* "error", "warning" or "info". */
  uint64_t begin, end, line, column;
  const char* message;
  const char* advice;
  const char* replacement; /* For the bytes from `begin` to `end`; NULL unless it is certain to be right. */
} charsift_finding;
const charsift_finding* charsift_result_finding(const charsift_result* result, size_t index);

/* What fixing has changed, with the option "changes". The input from `begin` to `end` became `after`. */
typedef struct charsift_change {
  uint64_t begin, end, line;
  const char* after;
  size_t after_size;
  const char* story; /* Such as "UTF-8 read as windows-1252". */
  double confidence; /* Of a guess; else 0. */
} charsift_change;
const charsift_change* charsift_result_change(const charsift_result* result, size_t index);

void charsift_result_free(charsift_result* result);

/* `charsift_convert` for a stream, in bounded memory. Where chunks end never changes the output. */

/* Receives output, which is valid during the call. Returns 0 to go on. It must not write to or free its converter. */
typedef int (*charsift_sink)(void* context, const char* data, size_t size);

charsift_converter* charsift_converter_new(const charsift_options* options, charsift_sink sink, void* context);
/* A `last` other than 0 ends the stream. Once a status is not CHARSIFT_OK, it stays. */
charsift_status charsift_converter_write(charsift_converter* converter, const void* bytes, size_t size, int last);
/* Belongs to the converter, and has no data. It is complete once the stream has ended or failed. */
const charsift_result* charsift_converter_result(const charsift_converter* converter);
void charsift_converter_free(charsift_converter* converter);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
