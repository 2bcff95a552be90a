#pragma once

#include <tiffio.h>

#include <array>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <memory>
#include <new>
#include <string>
#include <string_view>

#include "strokecut/io/input.hpp"

namespace strokecut::detail {

/// libtiff's handle, with its errors as exceptions. It reads an Input or writes to a string.
class TiffFile {
 public:
  /// "m" turns off mapping, and "O" loads a strip's offset only when it is needed.
  explicit TiffFile(Input& input) : input_(&input) { open("rmO"); }
  TiffFile(std::string& output, bool is_bigtiff) : output_(&output) {
    open(is_bigtiff ? "w8" : "w");
  }
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;
  ~TiffFile() = default;

  [[nodiscard]] TIFF* get() const { return handle_.get(); }

  /// A tag's value, or its default. T must be the type that libtiff documents for it.
  template <class T>
  [[nodiscard]] T field(ttag_t tag, T otherwise = {}) const {
    TIFFGetFieldDefaulted(get(), tag, &otherwise);
    return otherwise;
  }

  /// Throws what libtiff last reported, unless its call succeeded.
  void check(bool succeeded) const {
    if (failure_) {
      std::rethrow_exception(failure_);
    }
    if (!succeeded) {
      require(!starved_, cut_short);
      throw Error(std::string("libtiff reports: ") + message_.data());
    }
  }

  /// Whether the file ended before something that it points to.
  [[nodiscard]] bool starved() const { return starved_; }
  /// Whether a strip in JPEG lacked data, for which libtiff only warns.
  [[nodiscard]] bool lost_data() const { return lost_data_; }
  /// Whether there are more samples than colours, and no tag says what they are.
  [[nodiscard]] bool has_unnamed_samples() const { return has_unnamed_samples_; }

 private:
  static TiffFile& of(void* self) { return *static_cast<TiffFile*>(self); }

  void open(const char* mode) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    if (!options) {
      throw std::bad_alloc();
    }
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), note_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), note_warning, this);
    if (input_ != nullptr) {
      input_size_ = input_->size();
    }
    handle_.reset(TIFFClientOpenExt(
        "TIFF", mode, this, read, write, seek, [](thandle_t) { return 0; },
        [](thandle_t self) { return of(self).size(); }, nullptr, nullptr, options.get()));
    check(handle_ != nullptr);
  }

  [[nodiscard]] toff_t size() const { return input_ != nullptr ? input_size_ : output_->size(); }

  static tmsize_t read(thandle_t self, void* destination, tmsize_t count) {
    TiffFile& file = of(self);
    const auto wanted = static_cast<std::size_t>(count);
    const std::size_t copied =
        file.input_ != nullptr
            ? file.input_->copy_from(file.position_, static_cast<char*>(destination), wanted)
            : 0;
    file.starved_ |= file.input_ != nullptr && copied < wanted;
    file.position_ += copied;
    return static_cast<tmsize_t>(copied);
  }

  static tmsize_t write(thandle_t self, void* source, tmsize_t count) {
    TiffFile& file = of(self);
    try {
      const auto start = static_cast<std::size_t>(file.position_);
      const auto length = static_cast<std::size_t>(count);
      file.output_->resize(larger(file.output_->size(), start));
      file.output_->replace(start, length, static_cast<const char*>(source), length);
      file.position_ += length;
      return count;
    } catch (...) {
      file.failure_ = std::current_exception();
      return -1;
    }
  }

  static toff_t seek(thandle_t self, toff_t offset, int whence) {
    TiffFile& file = of(self);
    const toff_t origin = whence == SEEK_CUR ? file.position_ : file.size();
    return file.position_ = whence == SEEK_SET ? offset : origin + offset;
  }

  // Returning 1 keeps a message from libtiff's global handlers, which print it.
  [[gnu::format(printf, 4, 0)]] static int note_error(TIFF*, void* self, const char*,
                                                      const char* format, va_list values) {
    std::vsnprintf(of(self).message_.data(), of(self).message_.size(), format, values);
    return 1;
  }

  static int note_warning(TIFF*, void* self, const char* module, const char* format, va_list) {
    of(self).lost_data_ |= module != nullptr && std::string_view(module) == "JPEGLib";
    of(self).has_unnamed_samples_ |= std::string_view(format).starts_with("Sum of Photometric");
    return 1;
  }

  Input* input_ = nullptr;
  toff_t input_size_ = 0;
  std::string* output_ = nullptr;
  toff_t position_ = 0;
  std::array<char, 256> message_ = {"the file is damaged"};
  std::exception_ptr failure_;
  bool starved_ = false;
  bool lost_data_ = false;
  bool has_unnamed_samples_ = false;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> handle_{nullptr, TIFFClose};
};

}  // namespace strokecut::detail
