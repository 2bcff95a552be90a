#pragma once

#include <exception>
#include <stdexcept>
#include <string>

namespace strokecut {

/// Bad input. The text names the cause and the offending value.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Thrown out of a long call whose progress callback returned false.
class Cancelled : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "cancelled"; }
};

namespace detail {

/// This is separate from require(), so that each check compiles to a comparison and a call.
[[noreturn]] inline void fail(const char* cause) { throw Error(cause); }

}  // namespace detail

/// A precondition that is checked in release builds too.
inline void require(bool condition, const char* otherwise) {
  if (!condition) {
    detail::fail(otherwise);
  }
}

}  // namespace strokecut
