#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

/// Only for a property without parameters.
#define RC_GTEST_PROP(suite, name, parameters)                             \
  void suite##_##name##_property parameters;                               \
  TEST(suite, name) { EXPECT_TRUE(rc::check(suite##_##name##_property)); } \
  void suite##_##name##_property parameters
