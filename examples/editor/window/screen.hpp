#pragma once

#include <SDL.h>
#include <imgui.h>

#include <memory>
#include <optional>
#include <string>

#include "editor/photo.hpp"

namespace strokecut::editor {

/// An SDL window with Dear ImGui on it. SDL and ImGui measure in points; on a high-density screen a
/// point is several pixels.
class Screen {
 public:
  /// `scale` enlarges text and controls; by default it follows the screen's dots per inch.
  explicit Screen(std::optional<float> scale);
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen();

  void begin_frame();
  void end_frame();
  void set_title(const std::string& title);
  void upload(const Plane<Pixel>& picture);

  /// The picture that was uploaded last.
  [[nodiscard]] ImTextureID picture() const;
  /// Pixels to a point.
  [[nodiscard]] float density() const { return density_; }
  [[nodiscard]] float scale() const { return scale_; }

 private:
  struct Destroy {
    void operator()(SDL_Window* window) const { SDL_DestroyWindow(window); }
    void operator()(SDL_Renderer* renderer) const { SDL_DestroyRenderer(renderer); }
    void operator()(SDL_Texture* texture) const { SDL_DestroyTexture(texture); }
  };
  struct Video {
    Video();
    Video(const Video&) = delete;
    Video& operator=(const Video&) = delete;
    ~Video() { SDL_Quit(); }
  };

  void load_font();
  void draw(const ImDrawList& list);

  Video video_;
  float scale_;
  float density_ = 0;
  std::unique_ptr<SDL_Window, Destroy> window_;
  std::unique_ptr<SDL_Renderer, Destroy> renderer_;
  std::unique_ptr<SDL_Texture, Destroy> font_;
  std::unique_ptr<SDL_Texture, Destroy> picture_;
  Size picture_size_;
};

}  // namespace strokecut::editor
