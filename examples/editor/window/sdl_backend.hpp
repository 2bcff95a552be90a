#pragma once

// Dear ImGui's back end for SDL's events, and the calls that differ between ImGui's versions.

#include <SDL.h>
#include <imgui.h>

#if IMGUI_VERSION_NUM >= 18930
#include <backends/imgui_impl_sdl2.h>
#else
#include <backends/imgui_impl_sdl.h>
#endif

namespace strokecut::editor {

inline void start_backend(SDL_Window* window, [[maybe_unused]] SDL_Renderer* renderer) {
#if IMGUI_VERSION_NUM >= 18700
  ImGui_ImplSDL2_InitForSDLRenderer(window, renderer);
#else
  ImGui_ImplSDL2_InitForSDLRenderer(window);
#endif
}

/// For the frame that is about to begin.
inline void place_pointer(float x, float y) {
#if IMGUI_VERSION_NUM >= 18700
  ImGui::GetIO().AddMousePosEvent(x, y);
#else
  ImGui::GetIO().MousePos = {x, y};
#endif
}

// ImTextureID is a pointer, and from 1.91.4 an integer.
inline ImTextureID id_of(SDL_Texture* texture) { return reinterpret_cast<ImTextureID>(texture); }
inline SDL_Texture* texture_of(ImTextureID id) { return reinterpret_cast<SDL_Texture*>(id); }

}  // namespace strokecut::editor
