/* Writes standard input as UTF-8, in bounded memory. The argument, if any, is the Content-Type header. */
#include <charsift/charsift.h>
#include <stdio.h>

static int write_to(void* file, const char* data, size_t size) { return fwrite(data, 1, size, file) != size; }

int main(int argc, char** argv) {
  charsift_options* options = charsift_options_new();
  if (argc > 1) charsift_options_set(options, "content_type", argv[1]);
  charsift_converter* converter = charsift_converter_new(options, write_to, stdout);
  charsift_options_free(options);

  char chunk[65536];
  size_t size;
  charsift_status status;
  do {
    size = fread(chunk, 1, sizeof chunk, stdin);
    status = charsift_converter_write(converter, chunk, size, size == 0);
  } while (size > 0 && status == CHARSIFT_OK);

  const charsift_result* result = charsift_converter_result(converter);
  fprintf(stderr, "%s\n", status == CHARSIFT_OK ? charsift_result_encoding(result) : charsift_result_message(result));
  charsift_converter_free(converter);
  return status != CHARSIFT_OK || ferror(stdin) || fflush(stdout) != 0;
}
