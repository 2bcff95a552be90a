#pragma once

#include <optional>
#include <string>

#include "editor/editor.hpp"
#include "editor/window/panels.hpp"
#include "editor/window/screen.hpp"

namespace strokecut::editor {

/// Passes SDL's events to an Editor, and draws it.
class Window {
 public:
  explicit Window(std::optional<float> scale = {});

  /// Sleeps until something happens, takes in all that has, and shows the outcome.
  void step();

  [[nodiscard]] Editor& editor() { return editor_; }

 private:
  void take_events();
  void handle(const SDL_Event& event);
  void handle_button(const SDL_MouseButtonEvent& event);
  void handle_key(const SDL_KeyboardEvent& event);
  void handle_answer_key(SDL_Keycode key);
  void handle_shortcut(const SDL_Keysym& key, bool repeated);
  void handle_object_key(SDL_Keycode key, Tools& tools);
  void handle_tool_key(SDL_Keycode key, Tools& tools);
  [[nodiscard]] bool is_typing();
  [[nodiscard]] Position on_canvas(int x, int y) const;
  [[nodiscard]] bool over_canvas(Position position);
  void zoom_by(double factor);

  void draw_canvas();

  Screen screen_;
  Editor editor_;
  Painter painter_;
  Panels panels_;
  Position pointer_{-1, -1};
  Modifiers modifiers_;
  bool space_held_ = false;
  Button left_acts_as_ = Button::left;
  std::string title_;
  int frames_due_ = 2;
  int frames_until_focus_ = 0;  ///< Keys wait in their queue until a new text field can take them.
};

}  // namespace strokecut::editor
