#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#if defined(__linux__)
#include <sys/mman.h>
#endif

#include "strokecut/core/error.hpp"

namespace strokecut {
namespace detail {

/// Faulting in a full-size plane 4 kB at a time costs more than filling it.
inline void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#if defined(MADV_HUGEPAGE)
  constexpr std::size_t huge_page = std::size_t{1} << 21U;
  if (std::align(huge_page, huge_page, memory, bytes) != nullptr) {
    madvise(memory, bytes / huge_page * huge_page, MADV_HUGEPAGE);  // A failure does no harm.
  }
#endif
}

}  // namespace detail

/// A fixed-length array of plain values with signed indices, made for vector kernels: it starts on
/// a cache line, and `slack` further elements at each end may be read and written.
///
/// It starts as zeros, and a large one takes no memory until it is touched.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  static constexpr std::ptrdiff_t slack = 32;

  Buffer() = default;
  explicit Buffer(std::ptrdiff_t size) : size_(size) {
    require(size >= 0, "a buffer's size is negative");
    constexpr std::size_t cache_line = 64;
    if (static_cast<std::size_t>(size) > PTRDIFF_MAX / sizeof(T) - 2 * slack - cache_line) {
      throw std::bad_alloc();  // The number of bytes would overflow.
    }
    std::size_t bytes = static_cast<std::size_t>(size + 2 * slack) * sizeof(T) + cache_line;
    memory_.reset(std::calloc(bytes, 1));  // Unlike new[], this leaves fresh pages untouched.
    if (!memory_) {
      throw std::bad_alloc();
    }
    detail::prefer_huge_pages(memory_.get(), bytes);
    void* first = static_cast<T*>(memory_.get()) + slack;
    data_ = static_cast<T*>(std::align(cache_line, 0, first, bytes));
  }
  Buffer(std::ptrdiff_t size, T value) : Buffer(size) { fill(value); }

  Buffer(const Buffer& other) : Buffer(other.size_) {
    std::copy(other.begin(), other.end(), data_);
  }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer() = default;

  [[nodiscard]] std::ptrdiff_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] T* data() { return data_; }
  [[nodiscard]] const T* data() const { return data_; }
  [[nodiscard]] T* begin() { return data_; }
  [[nodiscard]] const T* begin() const { return data_; }
  [[nodiscard]] T* end() { return data_ + size_; }
  [[nodiscard]] const T* end() const { return data_ + size_; }
  T& operator[](std::ptrdiff_t index) { return data_[index]; }
  const T& operator[](std::ptrdiff_t index) const { return data_[index]; }
  void fill(T value) { std::fill(begin(), end(), value); }

  friend bool operator==(const Buffer& a, const Buffer& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
  }

 private:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };

  void swap(Buffer& other) noexcept {
    std::swap(memory_, other.memory_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

  std::unique_ptr<void, Free> memory_;
  T* data_ = nullptr;
  std::ptrdiff_t size_ = 0;
};

}  // namespace strokecut
