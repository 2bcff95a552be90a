// This replaces the test program's `new` and the calloc() of Buffer, so that a chosen allocation
// can fail.

#include <atomic>
#include <cstdlib>
#include <new>

#include "support/methods.hpp"
#include "support/scenes.hpp"

namespace strokecut::test::memory {

/// Every allocation counts it down, and the one that finds it at 0 fails.
std::atomic<std::int64_t> countdown = -1;  // NOLINT(*-non-const-global-variables)

STROKECUT_METHOD_CASE(running_out, "Running out of memory anywhere leaves the segmenter usable") {
  constexpr Size size = {120, 90};
  const Image image = scene(size, disc({60, 45}, 24), 40);
  const Seeds box = boxed(size, {28, 13, 64, 64});
  Seeds corrected = box;
  corrected.add_stroke(background, {{50, 30}, {70, 30}}, 2);
  const auto session = [&](AnySegmenter& cutter) {
    return cutter.refine(corrected, cutter.run(box)).labels;
  };
  AnySegmenter undisturbed = method.on(image);
  countdown = -1;
  const LabelMap expected = session(undisturbed);
  const std::int64_t allocations = -1 - countdown;

  constexpr int trials = 48;
  for (int trial = 0; trial < trials; ++trial) {
    CAPTURE(trial, allocations);
    AnySegmenter cutter = method.on(image, {Executor::with_threads(1 + trial % 2)});
    bool failed = false;
    countdown = allocations * trial / trials;
    try {
      session(cutter);
    } catch (const std::bad_alloc&) {
      failed = true;
    }
    countdown = -1;
    CHECK(failed);
    CHECK(session(cutter) == expected);
  }
}

}  // namespace strokecut::test::memory

// They stay out of line, or g++ sees a pointer from `new` given to free().
[[gnu::noinline]] void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return strokecut::test::memory::countdown-- == 0 ? nullptr : std::malloc(bytes == 0 ? 1 : bytes);
}
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  void* memory = operator new(bytes, std::nothrow);
  return memory != nullptr ? memory : throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}

#if defined(STROKECUT_WRAPS_CALLOC)
// The linker's --wrap=calloc sends the program's calls here.
extern "C" void* __real_calloc(std::size_t count, std::size_t size);
extern "C" void* __wrap_calloc(std::size_t count, std::size_t size) {
  return strokecut::test::memory::countdown-- == 0 ? nullptr : __real_calloc(count, size);
}

TEST_CASE("A Buffer's allocation is among those that can be made to fail") {
  const auto allocate = [] {
    strokecut::test::memory::countdown = 0;
    return strokecut::Buffer<float>(9, 1.0F);
  };
  CHECK_THROWS_AS(allocate(), std::bad_alloc);
}
#endif
