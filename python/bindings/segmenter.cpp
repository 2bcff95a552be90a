#include <unistd.h>

#include <mutex>

#include "conversions.hpp"
#include "module.hpp"
#include "strokecut/any_segmenter.hpp"
#include "unlocked.hpp"

namespace strokecut::python {
namespace {

/// An AnySegmenter that any thread may call, and a forked process too.
class SharedSegmenter {
 public:
  SharedSegmenter(Image image, AnyOptions options, int threads)
      : image_(std::move(image)), options_(std::move(options)), threads_(threads) {}
  SharedSegmenter(const SharedSegmenter&) = delete;
  SharedSegmenter& operator=(const SharedSegmenter&) = delete;
  ~SharedSegmenter() { abandon_if_forked(); }

  /// Corrects `previous` if there is one.
  Result solve(const Seeds& given, const Result* previous, nb::handle callback) {
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): other threads may add marks
    const Seeds seeds = given;
    State& state = own_state();
    Unlocked unlocked(callback);
    const std::lock_guard lock(state.mutex);
    require(!state.busy, "a segmenter cannot be used from within its own call");
    const Busy busy(state.busy);
    return previous != nullptr ? state.segmenter.refine(seeds, *previous, unlocked.progress())
                               : state.segmenter.run(seeds, unlocked.progress());
  }

 private:
  struct State {
    explicit State(AnySegmenter given) : segmenter(std::move(given)) {}

    AnySegmenter segmenter;
    pid_t process = getpid();
    std::recursive_mutex mutex;
    bool busy = false;
  };

  struct Busy {
    explicit Busy(bool& flag) : flag(flag) { flag = true; }
    Busy(const Busy&) = delete;
    Busy& operator=(const Busy&) = delete;
    ~Busy() { flag = false; }

    bool& flag;
  };

  /// A child has none of its parent's threads, and their locks may be held for ever. So it can
  /// neither use nor destroy the state that it inherits.
  void abandon_if_forked() {
    if (state_ && state_->process != getpid()) {
      static_cast<void>(state_.release());  // NOLINT(bugprone-unused-return-value)
    }
  }

  State& own_state() {
    abandon_if_forked();
    if (!state_) {
      state_ =
          std::make_unique<State>(AnySegmenter(options_, image_, Executor::with_threads(threads_)));
    }
    return *state_;
  }

  Image image_;
  AnyOptions options_;
  int threads_;
  std::unique_ptr<State> state_;
};

}  // namespace
}  // namespace strokecut::python

void bind_segmenter(nanobind::module_& module) {
  using namespace strokecut;
  using namespace strokecut::python;

  nb::class_<SharedSegmenter>(module, "Segmenter")
      .def(nb::init<Image, AnyOptions, int>())
      .def("solve", &SharedSegmenter::solve, nb::arg(), nb::arg().none(), nb::arg().none());
}
