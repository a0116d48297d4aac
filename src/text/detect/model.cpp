#include "text/detect/model.hpp"

static_assert(sizeof(charsift::model::Model) == CHARSIFT_MODEL_SIZE, "model.bin does not have the layout of model.hpp");
static_assert(CHARSIFT_MODEL_SIZE <= 4'000'000);
