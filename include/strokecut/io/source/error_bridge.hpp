#pragma once

#include <csetjmp>
#include <exception>

namespace strokecut::detail {

/// Carries exceptions across a C library whose error handler must not return.
class ErrorBridge {
 public:
  /// Runs calls of the library. While it is in one, `calls` must hold nothing with a destructor.
  template <class Calls>
  void guarded(const Calls& calls) {
    if (setjmp(return_point_) != 0) {
      std::rethrow_exception(failure_);
    }
    calls();
  }

  /// Runs our code from within the library. What it throws comes out of guarded().
  template <class Action>
  void called_back(const Action& action) {
    try {
      return action();
    } catch (...) {
      failure_ = std::current_exception();
    }
    std::longjmp(return_point_, 1);
  }

 private:
  std::jmp_buf return_point_;
  std::exception_ptr failure_;
};

}  // namespace strokecut::detail
