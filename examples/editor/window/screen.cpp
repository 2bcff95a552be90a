#include "editor/window/screen.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <stdexcept>
#include <string_view>

#include "editor/window/sdl_backend.hpp"

namespace strokecut::editor {
namespace {

void check_sdl(bool succeeded) {
  if (!succeeded) {
    throw std::runtime_error(std::string("cannot show a window: ") + SDL_GetError());
  }
}

std::string_view video_driver() { return SDL_GetCurrentVideoDriver(); }

/// Wayland and macOS enlarge windows themselves. Elsewhere a point is a pixel, however small.
float desktop_scale() {
  float dots_per_inch = 0;
  if ((video_driver() != "x11" && video_driver() != "windows") ||
      SDL_GetDisplayDPI(0, &dots_per_inch, nullptr, nullptr) != 0) {
    return 1;
  }
  return std::clamp(std::floor(dots_per_inch / 48) / 2, 1.0F, 3.0F);
}

void set_style(float scale) {
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = {12, 8};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {6, 4};
  style.FrameRounding = style.GrabRounding = style.ChildRounding = 4;
  style.WindowBorderSize = 0;
  style.AntiAliasedLinesUseTex = false;  // That needs smoothed textures, which blur the picture.
  style.ScaleAllSizes(scale);
  const auto colour = [&](ImU32 value, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) {
      style.Colors[part] = ImGui::ColorConvertU32ToFloat4(value);
    }
  };
  colour(IM_COL32(36, 38, 44, 255), {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
  colour(IM_COL32(27, 29, 34, 255), {ImGuiCol_MenuBarBg, ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg});
  colour(IM_COL32(56, 59, 68, 255), {ImGuiCol_Button, ImGuiCol_FrameBg, ImGuiCol_FrameBgActive});
  colour(IM_COL32(76, 80, 92, 255),
         {ImGuiCol_ButtonHovered, ImGuiCol_FrameBgHovered, ImGuiCol_HeaderHovered});
  colour(IM_COL32(48, 104, 196, 255),
         {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg,
          ImGuiCol_PlotHistogram});
  colour(IM_COL32(96, 102, 118, 255), {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
  colour(IM_COL32(150, 155, 168, 255), {ImGuiCol_TextDisabled});
  colour(IM_COL32(0, 0, 0, 70), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

Screen::Video::Video() {
  SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  check_sdl(SDL_Init(SDL_INIT_VIDEO) == 0);
  // With no desktop, SDL falls back to a window that nobody can see or close.
  if ((video_driver() == "offscreen" || video_driver() == "dummy") &&
      SDL_GetHint(SDL_HINT_VIDEODRIVER) == nullptr) {
    SDL_Quit();
    throw std::runtime_error("cannot show a window: there is no display");
  }
}

Screen::Screen(std::optional<float> scale) : scale_(scale.value_or(desktop_scale())) {
  SDL_Rect desktop;
  check_sdl(SDL_GetDisplayUsableBounds(0, &desktop) == 0);
  const auto points = [&](int length, int limit) {
    return smaller(static_cast<int>(static_cast<float>(length) * scale_), limit);
  };
  window_.reset(SDL_CreateWindow("strokecut", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                 points(1280, desktop.w), points(800, desktop.h),
                                 SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI));
  check_sdl(window_ != nullptr);
  SDL_SetWindowMinimumSize(window_.get(), points(560, desktop.w), points(360, desktop.h));
  renderer_.reset(SDL_CreateRenderer(window_.get(), -1, SDL_RENDERER_PRESENTVSYNC));
  check_sdl(renderer_ != nullptr);
  SDL_SetRenderDrawBlendMode(renderer_.get(), SDL_BLENDMODE_BLEND);

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  set_style(scale_);
  start_backend(window_.get(), renderer_.get());
}

Screen::~Screen() {
  ImGui_ImplSDL2_Shutdown();
  ImGui::DestroyContext();
}

void Screen::load_font() {
  // Latin, Greek and Cyrillic, for the names of files and classes.
  static constexpr std::array<ImWchar, 7> letters = {0x20, 0x17F, 0x370, 0x4FF, 0x2010, 0x2026, 0};
  ImGuiIO& io = ImGui::GetIO();
  io.Fonts->Clear();
  ImFontConfig font;
  font.OversampleH = 1;
  font.PixelSnapH = true;
  if (std::filesystem::exists(STROKECUT_EDITOR_FONT)) {
    io.Fonts->AddFontFromFileTTF(STROKECUT_EDITOR_FONT, std::round(16 * scale_ * density_), &font,
                                 letters.data());
  } else {
    font.SizePixels = std::round(13 * scale_ * density_);
    io.Fonts->AddFontDefault(&font);
  }
  io.FontGlobalScale = 1 / density_;
  unsigned char* pixels = nullptr;
  Size size;
  io.Fonts->GetTexDataAsRGBA32(&pixels, &size.width, &size.height);
  font_.reset(SDL_CreateTexture(renderer_.get(), SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC,
                                size.width, size.height));
  check_sdl(font_ != nullptr);
  SDL_UpdateTexture(font_.get(), nullptr, pixels, 4 * size.width);
  SDL_SetTextureBlendMode(font_.get(), SDL_BLENDMODE_BLEND);
  io.Fonts->SetTexID(id_of(font_.get()));
}

void Screen::begin_frame() {
  int points = 0;
  int pixels = 0;
  SDL_GetWindowSize(window_.get(), &points, nullptr);
  SDL_GetRendererOutputSize(renderer_.get(), &pixels, nullptr);
  // The window may have moved to another screen.
  const float density =
      larger(1.0F, static_cast<float>(pixels) / static_cast<float>(larger(points, 1)));
  if (std::abs(density - density_) > 0.01F) {
    density_ = density;
    load_font();
  }
  ImGui_ImplSDL2_NewFrame();
  // The back end asks for the desktop's pointer, which under X11 can lag behind the events.
  if (Point pointer; SDL_GetMouseFocus() == window_.get()) {
    SDL_GetMouseState(&pointer.x, &pointer.y);
    place_pointer(static_cast<float>(pointer.x), static_cast<float>(pointer.y));
  }
  ImGui::NewFrame();
}

void Screen::upload(const Plane<Pixel>& picture) {
  if (picture.size() != picture_size_) {
    picture_size_ = picture.size();
    picture_.reset(SDL_CreateTexture(renderer_.get(), SDL_PIXELFORMAT_RGB888,
                                     SDL_TEXTUREACCESS_STREAMING, picture.width(),
                                     picture.height()));
    check_sdl(picture_ != nullptr);
  }
  SDL_UpdateTexture(picture_.get(), nullptr, picture.data(), 4 * picture.width());
}

ImTextureID Screen::picture() const { return id_of(picture_.get()); }

void Screen::end_frame() {
  ImGui::Render();
  SDL_RenderSetScale(renderer_.get(), density_, density_);
  SDL_RenderSetClipRect(renderer_.get(), nullptr);
  SDL_SetRenderDrawColor(renderer_.get(), backdrop >> 16U, (backdrop >> 8U) & 255U, backdrop & 255U,
                         255);
  SDL_RenderClear(renderer_.get());
  const ImDrawData& data = *ImGui::GetDrawData();
  for (int i = 0; i < data.CmdListsCount; ++i) {
    draw(*data.CmdLists[i]);
  }
  SDL_RenderPresent(renderer_.get());
}

/// Debian 12's build of ImGui lacks the back end for SDL's renderer, which comes down to this.
void Screen::draw(const ImDrawList& list) {
  constexpr int stride = sizeof(ImDrawVert);
  for (const ImDrawCmd& command : list.CmdBuffer) {
    const ImVec4 edges = command.ClipRect;
    const SDL_Rect clip{static_cast<int>(edges.x), static_cast<int>(edges.y),
                        static_cast<int>(edges.z - edges.x), static_cast<int>(edges.w - edges.y)};
    if (command.ElemCount == 0 || SDL_RectEmpty(&clip) == SDL_TRUE) {
      continue;
    }
    const ImDrawVert* vertices = list.VtxBuffer.Data + command.VtxOffset;
    SDL_RenderSetClipRect(renderer_.get(), &clip);
    SDL_RenderGeometryRaw(renderer_.get(), texture_of(command.GetTexID()), &vertices->pos.x, stride,
                          reinterpret_cast<const SDL_Color*>(&vertices->col), stride,
                          &vertices->uv.x, stride,
                          list.VtxBuffer.Size - static_cast<int>(command.VtxOffset),
                          list.IdxBuffer.Data + command.IdxOffset,
                          static_cast<int>(command.ElemCount), sizeof(ImDrawIdx));
  }
}

void Screen::set_title(const std::string& title) {
  if (title != SDL_GetWindowTitle(window_.get())) {
    SDL_SetWindowTitle(window_.get(), title.c_str());
  }
}

}  // namespace strokecut::editor
