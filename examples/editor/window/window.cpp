#include "editor/window/window.hpp"

#include <algorithm>
#include <cmath>

#include "editor/window/guides.hpp"
#include "editor/window/sdl_backend.hpp"

namespace strokecut::editor {
namespace {

constexpr double zoom_step = 1.25;

void wake_window() {
  SDL_Event event{};
  event.type = SDL_USEREVENT;
  SDL_PushEvent(&event);
}

/// At other times an input method would swallow the keys.
void allow_typing(bool allowed) {
  if (allowed != (SDL_IsTextInputActive() == SDL_TRUE)) {
    allowed ? SDL_StartTextInput() : SDL_StopTextInput();
  }
}

/// By the key's place, since some layouts need Shift for digits.
std::optional<int> digit_of(const SDL_Keysym& key) {
  for (const SDL_Scancode one : {SDL_SCANCODE_1, SDL_SCANCODE_KP_1}) {
    if (key.scancode >= one && key.scancode < one + 10) {
      return (key.scancode - one + 1) % 10;
    }
  }
  return std::nullopt;
}

void choose_next_method(Editor& editor) {
  const std::vector<std::string> names = app::method_names();
  const auto now = std::find(names.begin(), names.end(), editor.sheet()->document.step()->method);
  editor.choose_method(at(names, (now - names.begin() + 1) % count_of(names)));
}

void export_cutout(Editor& editor) {
  for (const app::OutputKind& kind : app::output_kinds()) {
    if (kind.name == "cutout") {
      editor.export_output(kind);
    }
  }
}

}  // namespace

Window::Window(std::optional<float> scale) : screen_(scale), editor_(wake_window) {}

void Window::step() {
  if (frames_due_ == 0) {
    SDL_WaitEvent(nullptr);
  }
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    ImGui_ImplSDL2_ProcessEvent(&event);
    handle(event);
    // ImGui takes up to three frames to show the effect of a click, or a tooltip.
    const bool lasts =
        event.type != SDL_USEREVENT && !(event.type == SDL_MOUSEMOTION && over_canvas(pointer_));
    frames_due_ = larger(frames_due_, lasts ? 3 : 1);
    if (lasts && editor_.question() == Question::where_to_save) {
      break;  // ImGui reads keys once a frame, and would lose quick ones.
    }
  }
  frames_due_ = larger(frames_due_ - 1, 0);
  const auto asked = editor_.question();
  editor_.update();

  screen_.begin_frame();
  canvas_ = draw_panels(editor_);
  draw_canvas();
  screen_.end_frame();

  if (editor_.question() != asked) {
    frames_due_ = larger(frames_due_, 2);
  }
  allow_typing(editor_.question() == Question::where_to_save);
  const std::string title = editor_.title();
  screen_.set_title(title + (title.empty() ? "" : " - ") + "strokecut");
}

void Window::draw_canvas() {
  const float density = screen_.density();
  const auto pixels = [&](float points) { return static_cast<int>(std::lround(points * density)); };
  editor_.viewport().resize(
      {pixels(canvas_.to.x - canvas_.from.x), pixels(canvas_.to.y - canvas_.from.y)},
      density * screen_.scale());
  const Sheet* sheet = editor_.sheet();
  if (sheet == nullptr) {
    return;
  }
  const Document& document = sheet->document;
  if (painter_.paint({sheet->photo, editor_.viewport(), editor_.view(), document.mask(),
                      document.layer(), editor_.shows_marks() ? document.shown_step() : nullptr})) {
    screen_.upload(painter_.picture());
  }
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.PushClipRect(canvas_.from, canvas_.to);
  list.AddImage(screen_.picture(), canvas_.from, canvas_.to);
  const bool pointing =
      editor_.tools() != nullptr && over_canvas(pointer_) && SDL_GetMouseFocus() != nullptr;
  draw_guides(editor_, {list, canvas_, density, screen_.scale()}, pointing && !space_held_);
  list.PopClipRect();
}

Position Window::on_canvas(int x, int y) const {
  const double density = screen_.density();
  return {(x + 0.5 - canvas_.from.x) * density, (y + 0.5 - canvas_.from.y) * density};
}

bool Window::over_canvas(Position position) {
  const Size size = editor_.viewport().canvas();
  return position.x >= 0 && position.y >= 0 && position.x < size.width && position.y < size.height;
}

void Window::zoom_by(double factor) {
  const Size size = editor_.viewport().canvas();
  editor_.viewport().zoom_by(
      factor, over_canvas(pointer_) ? pointer_ : Position{size.width / 2.0, size.height / 2.0});
}

// The canvas takes SDL's events and not ImGui's state, so a slow frame loses no part of a stroke.
void Window::handle(const SDL_Event& event) {
  switch (event.type) {
    case SDL_QUIT:
      editor_.quit();
      break;
    case SDL_DROPFILE:
      editor_.open(reinterpret_cast<const char8_t*>(event.drop.file));
      SDL_free(event.drop.file);
      break;
    case SDL_MOUSEMOTION:
      pointer_ = on_canvas(event.motion.x, event.motion.y);
      if (Tools* tools = editor_.tools()) {
        tools->move(pointer_);
      }
      break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
      handle_button(event.button);
      break;
    case SDL_MOUSEWHEEL:
      if (over_canvas(pointer_) && !editor_.question()) {
        zoom_by(std::pow(zoom_step, event.wheel.preciseY));
      }
      break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      if (event.key.keysym.sym == SDLK_SPACE) {
        space_held_ = event.type == SDL_KEYDOWN;
      } else if (event.type == SDL_KEYDOWN) {
        handle_key(event.key);
      }
      break;
    default:
      break;
  }
}

void Window::handle_button(const SDL_MouseButtonEvent& event) {
  pointer_ = on_canvas(event.x, event.y);
  const bool pressed = event.type == SDL_MOUSEBUTTONDOWN;
  Tools* tools = editor_.tools();
  if (tools == nullptr || event.button > SDL_BUTTON_RIGHT) {
    return;
  }
  Button button = event.button == SDL_BUTTON_RIGHT ? Button::right : Button::middle;
  if (event.button == SDL_BUTTON_LEFT) {
    if (pressed) {
      left_acts_as_ = space_held_ ? Button::middle : Button::left;
    }
    button = left_acts_as_;
  }
  if (!pressed) {
    tools->release(button);
  } else if (over_canvas(pointer_)) {
    editor_.dismiss_message();
    tools->press(button, pointer_);
  }
}

void Window::handle_key(const SDL_KeyboardEvent& event) {
  const SDL_Keysym& key = event.keysym;
  Tools* tools = editor_.tools();
  if (editor_.question()) {
    if (key.sym == SDLK_RETURN || key.sym == SDLK_KP_ENTER) {
      editor_.answer(Answer::save);
    } else if (key.sym == SDLK_d || key.sym == SDLK_ESCAPE) {
      editor_.answer(key.sym == SDLK_d ? Answer::discard : Answer::cancel);
    }
  } else if ((key.mod & (KMOD_CTRL | KMOD_GUI)) != 0) {
    handle_shortcut(key, event.repeat != 0);
  } else if (key.sym == SDLK_RIGHT || key.sym == SDLK_PAGEDOWN) {
    editor_.step_through_folder(1);
  } else if (key.sym == SDLK_LEFT || key.sym == SDLK_PAGEUP) {
    editor_.step_through_folder(-1);
  } else if (key.sym >= SDLK_F1 && key.sym < SDLK_F1 + count_of(view_names)) {
    editor_.choose_view(View{key.sym - SDLK_F1});
  } else if (key.sym == SDLK_PLUS || key.sym == SDLK_EQUALS || key.sym == SDLK_KP_PLUS) {
    zoom_by(zoom_step);
  } else if (key.sym == SDLK_MINUS || key.sym == SDLK_KP_MINUS) {
    zoom_by(1 / zoom_step);
  } else if (const auto digit = digit_of(key); digit && tools != nullptr) {
    tools->choose_label(label_on_key(*digit));
  } else if (tools != nullptr) {
    handle_tool_key(key.sym, *tools);
  }
}

void Window::handle_shortcut(const SDL_Keysym& key, bool repeated) {
  if (key.sym == SDLK_y || (key.sym == SDLK_z && (key.mod & KMOD_SHIFT) != 0)) {
    editor_.redo();
  } else if (key.sym == SDLK_z) {
    editor_.undo();
  } else if (repeated) {
    return;  // A held key must not pile up work for the disk.
  } else if (key.sym == SDLK_s && (key.mod & KMOD_SHIFT) != 0) {
    editor_.save_as();
  } else if (key.sym == SDLK_s) {
    editor_.save();
  } else if (key.sym == SDLK_e) {
    export_cutout(editor_);
  } else if (key.sym == SDLK_q) {
    editor_.quit();
  }
}

void Window::handle_tool_key(SDL_Keycode key, Tools& tools) {
  constexpr double brush_step = 1.3;
  switch (key) {
    case SDLK_r:
      return tools.choose(Tool::box);
    case SDLK_p:
      return tools.choose(Tool::polygon);
    case SDLK_b:
      return tools.choose(Tool::brush);
    case SDLK_e:
      return tools.choose(Tool::eraser);
    case SDLK_LEFTBRACKET:
      return tools.set_brush_radius(tools.brush_radius() / brush_step);
    case SDLK_RIGHTBRACKET:
      return tools.set_brush_radius(tools.brush_radius() * brush_step);
    case SDLK_RETURN:
    case SDLK_KP_ENTER:
      return tools.close_polygon();
    case SDLK_BACKSPACE:
      return tools.remove_corner();
    case SDLK_ESCAPE:
      editor_.dismiss_message();
      return tools.cancel();
    case SDLK_DELETE:
      return editor_.clear();
    case SDLK_f:
      return editor_.viewport().fit();
    case SDLK_h:
      return editor_.toggle_marks();
    case SDLK_m:
      return choose_next_method(editor_);
    default:
      return;
  }
}

}  // namespace strokecut::editor
