#include "text/detect/model.hpp"

static_assert(sizeof(charsift::model::Model) == CHARSIFT_MODEL_SIZE, "model.bin does not have the layout of model.hpp");
static_assert(CHARSIFT_MODEL_SIZE <= 4'000'000);

// The assembler takes the file as it is. As an array's initializer it would cost the compiler and the linter minutes.
#ifdef __APPLE__
asm(".const_data\n.globl _charsift_model\n.private_extern _charsift_model\n.balign 64\n_charsift_model:\n"
    ".incbin \"" CHARSIFT_MODEL_FILE "\"\n.text");
#else
asm(".pushsection .rodata\n.globl charsift_model\n.hidden charsift_model\n.balign 64\ncharsift_model:\n"
    ".incbin \"" CHARSIFT_MODEL_FILE "\"\n.popsection");
#endif
