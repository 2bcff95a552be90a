#pragma once

// For programs that use OpenCV: a view of a cv::Mat, and a stand-in for cv::grabCut. Opt-in; it
// needs opencv_core, and imgproc's header.

#include <cstddef>
#include <cstdint>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>
#include <string>

#include "strokecut/opencv/grab_cut.hpp"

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

namespace detail::opencv {

/// The caller's model, allocated if it is empty, or a new one for cv::noArray().
inline cv::Mat model_of(cv::InputOutputArray model) {
  const cv::Size size(model_size, 1);
  if (!model.needed()) {
    return cv::Mat::zeros(size, CV_64FC1);
  }
  if (model.empty()) {
    model.create(size, CV_64FC1);
    model.setTo(0);
  }
  require(model.type() == CV_64FC1 && model.size() == size,
          "a model must be empty, or one row of 65 CV_64FC1");
  return model.getMat();
}

}  // namespace detail::opencv

/// cv::grabCut's signature, mask values and modes, with Fusion's masks. Any positive `iterCount`
/// gives the finished mask. The two models remember that mask, so that the next call changes only
/// what new strokes contradict. Bad input throws cv::Exception.
inline void grabCut(cv::InputArray img, cv::InputOutputArray mask, cv::Rect rect,
                    cv::InputOutputArray bgdModel, cv::InputOutputArray fgdModel, int iterCount,
                    int mode = cv::GC_EVAL) {
  namespace opencv = detail::opencv;
  try {
    const cv::Mat pixels = img.getMat();
    const ImageView image = view_of(pixels);
    cv::Mat background_model = opencv::model_of(bgdModel);
    cv::Mat object_model = opencv::model_of(fgdModel);
    if (mode == cv::GC_INIT_WITH_RECT) {
      mask.create(pixels.size(), CV_8UC1);
    }
    const cv::Mat values = mask.getMat();
    require(values.type() == CV_8UC1 && values.size() == pixels.size(),
            "the mask must be CV_8UC1, and of the image's size");
    opencv::grab_cut(image,
                     {values.data, image.size(), static_cast<std::ptrdiff_t>(values.step[0])},
                     {rect.x, rect.y, rect.width, rect.height},
                     opencv::Model(background_model.ptr<double>(), opencv::model_size),
                     opencv::Model(object_model.ptr<double>(), opencv::model_size), iterCount, mode,
                     Executor::with_threads(cv::getNumThreads()));
  } catch (const Error& error) {
    CV_Error(cv::Error::StsBadArg, error.what());
  }
}

}  // namespace strokecut
