#pragma once

// For programs that use OpenCV: a view of a cv::Mat, and a stand-in for cv::grabCut. Opt-in; it
// needs opencv_core, and imgproc's header.

#include <algorithm>
#include <cstdint>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>
#include <string>
#include <utility>

#include "strokecut/methods/fusion.hpp"
#include "strokecut/pipeline/correction.hpp"
#include "strokecut/pipeline/window.hpp"

namespace strokecut {

/// A grey, BGR or BGRA matrix of 8-bit, 16-bit or float samples, without a copy.
inline ImageView view_of(const cv::Mat& image) {
  require(!image.empty() && image.dims == 2, "the image is empty, or not two-dimensional");
  const int channels = image.channels();
  const auto view = [&]<class T>(T) {
    const Layout order =
        channels == 1 ? layout::grey : (channels == 3 ? layout::bgr : layout::bgra);
    return ImageView(image.ptr<T>(), {image.cols, image.rows}, order,
                     static_cast<std::ptrdiff_t>(image.step[0]));
  };
  const bool known_channels = channels == 1 || channels == 3 || channels == 4;
  if (!known_channels ||
      (image.depth() != CV_8U && image.depth() != CV_16U && image.depth() != CV_32F)) {
    throw Error("the image is " + cv::typeToString(image.type()) +
                ", not CV_8U, CV_16U or CV_32F with 1, 3 or 4 channels");
  }
  if (image.depth() == CV_8U) {
    return view(std::uint8_t{});
  }
  return image.depth() == CV_16U ? view(std::uint16_t{}) : view(float{});
}

namespace detail {

/// What a mask of cv::GrabCutClasses says.
class GrabCutMask {
 public:
  explicit GrabCutMask(const cv::Mat& mask) : size_{mask.cols, mask.rows}, start_(size_) {
    const std::uint8_t object = start_.add_id(foreground);
    for (int y = 0; y < size_.height; ++y) {
      const auto* row = mask.ptr<std::uint8_t>(y);
      // A sure pixel hides what the mask was there; the probable pixel before it stands in.
      bool in_object = false;
      for (int x = 0, end = 0; x < size_.width; x = end) {
        end = end_of_stretch(row, x, size_.width);
        add({y, x, end, row[x] == cv::GC_BGD ? background : foreground}, row[x]);
        if (row[x] >= cv::GC_PR_BGD) {
          in_object = row[x] == cv::GC_PR_FGD;
        }
        // Between probable pixels that differ, or at the border, it contradicts nothing.
        const bool flanked =
            x > 0 && end < size_.width && row[x - 1] == row[end] && row[end] >= cv::GC_PR_BGD;
        if (flanked ? in_object : (row[x] & 1) != 0) {
          std::fill_n(&start_.indices()(x, y), end - x, object);
        }
      }
    }
  }

  /// `continues` is true in the modes that go on from an earlier call.
  [[nodiscard]] LabelMap solve(const ImageView& image, bool continues) && {
    if (likely_.empty()) {
      return LabelMap(size_);
    }
    // The matrix outlives the segmenter, so its pixels need no copy.
    Segmenter<Fusion> segmenter(Image(image, nullptr), {},
                                Executor::with_threads(cv::getNumThreads()));
    // A start that nearly fills its rectangle is a box, not yet a mask.
    const bool is_mask = has_probable_background_ && 10 * likely_area_ < 9 * likely_.size().area();
    if (is_mask && (continues || !contradictions(sure_, {}, start_).empty())) {
      return segmenter.refine(seeds_within(possible_), Result::from_mask(std::move(start_))).labels;
    }
    // Only a probable object says where the object ends, and then only roughly if it is a mask.
    const Rect near = is_mask ? with_margin(likely_, 0.1, size_) : likely_;
    return segmenter
        .run(seeds_within(has_probable_object_ ? intersection(near, possible_) : possible_))
        .labels;
  }

 private:
  void add(const Span& span, int value) {
    if (value > cv::GC_PR_FGD) {
      throw Error("the mask holds " + std::to_string(value) + " at " +
                  to_string(Point{span.begin, span.y}) +
                  ", which is none of GC_BGD, GC_FGD, GC_PR_BGD and GC_PR_FGD");
    }
    if (value < cv::GC_PR_BGD) {
      sure_.push_back(span);
    }
    if (value != cv::GC_BGD) {
      possible_ = hull(possible_, span.rect());
    }
    if ((value & 1) != 0) {
      likely_ = hull(likely_, span.rect());
      likely_area_ += span.end - span.begin;
    }
    has_sure_object_ = has_sure_object_ || value == cv::GC_FGD;
    has_probable_object_ = has_probable_object_ || value == cv::GC_PR_FGD;
    has_probable_background_ = has_probable_background_ || value == cv::GC_PR_BGD;
  }

  /// Strokes on the whole image are no box; otherwise sure background round `box` is its outside.
  [[nodiscard]] Seeds seeds_within(Rect box) const {
    Seeds seeds(size_);
    if (!has_sure_object_ || box != Rect::of(size_)) {
      seeds.set_region(box);
    }
    Spans marks;
    for_each_span(sure_, box, [&](const Span& span) { marks.push_back(span); });
    seeds.add(std::move(marks));
    return seeds;
  }

  Size size_;
  LabelMap start_;
  Spans sure_;
  Rect possible_;  ///< Round all but the sure background.
  Rect likely_;    ///< Round the sure and the probable object.
  std::ptrdiff_t likely_area_ = 0;
  bool has_sure_object_ = false;
  bool has_probable_object_ = false;
  bool has_probable_background_ = false;
};

inline void grab_cut(const cv::Mat& pixels, cv::InputOutputArray mask, cv::Rect rect,
                     int iterations, int mode) {
  const ImageView image = view_of(pixels);
  if (mode == cv::GC_INIT_WITH_RECT) {
    Seeds seeds(image.size());
    seeds.set_region(Rect{rect.x, rect.y, rect.width, rect.height});
    const Rect box = seeds.region()->box;
    mask.create(pixels.size(), CV_8UC1);
    mask.setTo(cv::GC_BGD);
    mask.getMat()(cv::Rect(box.x, box.y, box.width, box.height)).setTo(cv::GC_PR_FGD);
  }
  cv::Mat values = mask.getMat();
  require(values.type() == CV_8UC1 && values.size() == pixels.size(),
          "the mask must be CV_8UC1, and of the image's size");
  GrabCutMask prompt(values);
  if (iterations <= 0) {
    return;
  }
  const LabelMap labels = std::move(prompt).solve(image, mode >= cv::GC_EVAL);
  for (const Span& span : spans_of(labels)) {
    const std::uint8_t probable = span.label == background ? cv::GC_PR_BGD : cv::GC_PR_FGD;
    auto* row = values.ptr<std::uint8_t>(span.y);
    std::transform(row + span.begin, row + span.end, row + span.begin,
                   [=](std::uint8_t value) { return value < cv::GC_PR_BGD ? value : probable; });
  }
}

}  // namespace detail

/// cv::grabCut's signature, mask values and modes, with Fusion's masks. Any positive `iterCount`
/// gives the finished mask. The two models are allocated and not used: all state is in the mask.
/// Bad input throws cv::Exception.
inline void grabCut(cv::InputArray img, cv::InputOutputArray mask, cv::Rect rect,
                    cv::InputOutputArray bgdModel, cv::InputOutputArray fgdModel, int iterCount,
                    int mode = cv::GC_EVAL) {
  try {
    detail::grab_cut(img.getMat(), mask, rect, iterCount, mode);
  } catch (const Error& error) {
    CV_Error(cv::Error::StsBadArg, error.what());
  }
  for (const cv::_InputOutputArray* model : {&bgdModel, &fgdModel}) {
    if (model->needed() && model->empty()) {
      constexpr int model_size = 65;
      model->create(1, model_size, CV_64FC1);
      model->setTo(0);
    }
  }
}

}  // namespace strokecut
