#pragma once

// The few names of RapidCheck that the tests use, for systems that it is not packaged for. A property gets 100 seeded
// cases. A failing one is not shrunk: for that, run the test with the real library.

#include <cstdint>
#include <functional>
#include <iostream>
#include <random>
#include <stdexcept>
#include <string>

#define RC_ASSERT(...) ((__VA_ARGS__) ? void() : throw std::logic_error(__FILE__ ": " #__VA_ARGS__))

namespace rc {

inline constexpr int kNominalSize = 100;
inline std::mt19937_64 random_bits;

template <typename Value>
struct Gen {
  std::function<Value()> draw;

  Value operator*() const { return draw(); }
};

namespace gen {

/// `high` is left out.
template <typename Number>
Gen<Number> inRange(Number low, Number high) {
  return {[=] { return static_cast<Number>(low + random_bits() % (high - low)); }};
}

template <typename Value>
Gen<Value> arbitrary() {
  return {[] {
    if constexpr (std::is_same_v<Value, std::string>) {
      std::string bytes(random_bits() % kNominalSize, '\0');
      for (char& byte : bytes) byte = static_cast<char>(random_bits());
      return bytes;
    } else {
      return static_cast<Value>(random_bits());
    }
  }};
}

template <typename Value>
Gen<Value> resize(int /*size*/, Gen<Value> generator) {
  return generator;
}

template <typename Value>
Gen<Value> noShrink(Gen<Value> generator) {
  return generator;
}

}  // namespace gen

inline bool check(const std::string& description, const std::function<void()>& property) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    random_bits.seed(seed);
    try {
      property();
    } catch (const std::exception& failure) {
      std::cerr << description << ", case " << seed << ": " << failure.what() << '\n';
      return false;
    }
  }
  return true;
}

inline bool check(const std::function<void()>& property) { return check("property", property); }

}  // namespace rc
