#include "editor/window/window.hpp"

#include <algorithm>
#include <cmath>

#include "editor/window/guides.hpp"
#include "editor/window/menus.hpp"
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

/// 0 for the key 1, and so on to 9. By the key's place, since some layouts need Shift for digits.
std::optional<int> place_among_digits(const SDL_Keysym& key) {
  for (const SDL_Scancode one : {SDL_SCANCODE_1, SDL_SCANCODE_KP_1}) {
    if (key.scancode >= one && key.scancode < one + 9) {
      return key.scancode - one;
    }
  }
  return std::nullopt;
}

void choose_next_method(Editor& editor) {
  const std::vector<std::string> names = app::method_names();
  const auto now = std::find(names.begin(), names.end(), editor.sheet()->document.method());
  editor.choose_method(at(names, (now - names.begin() + 1) % count_of(names)));
}

/// Where two views share a key, it goes from one to the other.
void choose_view_on_key(int key, Editor& editor) {
  for (const ViewEntry& entry : views) {
    if (entry.key == key && entry.view != editor.view()) {
      return editor.choose_view(entry.view);
    }
  }
}

bool is_enter(SDL_Keycode key) { return key == SDLK_RETURN || key == SDLK_KP_ENTER; }

}  // namespace

Window::Window(std::optional<float> scale) : screen_(scale), editor_(wake_window) {}

void Window::take_events() {
  if (frames_due_ == 0) {
    SDL_WaitEvent(nullptr);
  }
  const bool asked = editor_.question() != nullptr;
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    ImGui_ImplSDL2_ProcessEvent(&event);
    handle(event);
    // ImGui takes up to three frames to show the effect of a click, or a tooltip.
    const bool lasts =
        event.type != SDL_USEREVENT && !(event.type == SDL_MOUSEMOTION && over_canvas(pointer_));
    frames_due_ = larger(frames_due_, lasts ? 3 : 1);
    // ImGui must see each question come and go. It reads keys once a frame, and would lose quick
    // ones.
    if ((editor_.question() != nullptr) != asked || (lasts && is_typing())) {
      break;
    }
  }
}

void Window::step() {
  const bool asked = editor_.question() != nullptr;
  if (frames_until_focus_ > 0) {
    --frames_until_focus_;
  } else {
    take_events();
  }
  frames_due_ = larger(frames_due_ - 1, 0);
  editor_.update();

  screen_.begin_frame();
  panels_.draw(editor_);
  draw_canvas();
  screen_.end_frame();

  // A list takes a frame to follow the selection, and a question two to appear and take the keys.
  const std::string title = editor_.title();
  if ((editor_.question() != nullptr) != asked || title != title_) {
    frames_due_ = larger(frames_due_, 3);
  }
  if (is_typing() && !asked) {
    frames_until_focus_ = 2;
  }
  allow_typing(is_typing());
  title_ = title;
  screen_.set_title(title + (title.empty() ? "" : " - ") + "strokecut");
}

bool Window::is_typing() {
  return editor_.question() != nullptr && editor_.question()->takes_text();
}

void Window::draw_canvas() {
  const Area canvas = panels_.canvas();
  const float density = screen_.density();
  const auto pixels = [&](float points) { return static_cast<int>(std::lround(points * density)); };
  editor_.viewport().resize(
      {pixels(canvas.to.x - canvas.from.x), pixels(canvas.to.y - canvas.from.y)},
      density * screen_.scale());
  if (editor_.sheet() == nullptr) {
    return;
  }
  if (Tools* tools = editor_.tools(); tools != nullptr && tools->points().empty()) {
    tools->move(pointer_);  // It may have moved while they were out of reach.
  }
  if (painter_.paint(editor_.scene())) {
    screen_.upload(painter_.picture());
  }
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.PushClipRect(canvas.from, canvas.to);
  list.AddImage(screen_.picture(), canvas.from, canvas.to);
  const bool pointing =
      editor_.tools() != nullptr && over_canvas(pointer_) && SDL_GetMouseFocus() != nullptr;
  draw_guides(editor_, {list, canvas, density, screen_.scale()}, pointing && !space_held_);
  list.PopClipRect();
}

Position Window::on_canvas(int x, int y) const {
  const double density = screen_.density();
  const ImVec2 corner = panels_.canvas().from;
  return {(x + 0.5 - corner.x) * density, (y + 0.5 - corner.y) * density};
}

bool Window::over_canvas(Position position) {
  const Size size = editor_.viewport().canvas();
  return !panels_.shows_menu() && position.x >= 0 && position.y >= 0 && position.x < size.width &&
         position.y < size.height;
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
      editor_.open({reinterpret_cast<const char8_t*>(event.drop.file)});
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
      if (over_canvas(pointer_) && editor_.question() == nullptr) {
        zoom_by(std::pow(zoom_step, event.wheel.preciseY));
      }
      break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      modifiers_ = {(event.key.keysym.mod & KMOD_SHIFT) != 0,
                    (event.key.keysym.mod & (KMOD_CTRL | KMOD_GUI)) != 0};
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
    tools->press(button, pointer_, modifiers_);
  }
}

void Window::handle_key(const SDL_KeyboardEvent& event) {
  const SDL_Keysym& key = event.keysym;
  Tools* tools = editor_.tools();
  if (event.repeat != 0 && (is_enter(key.sym) || key.sym == SDLK_BACKSPACE)) {
    return;  // A held key must not accept or clear what nobody has seen.
  }
  if (editor_.question() != nullptr) {
    handle_answer_key(key.sym);
  } else if (modifiers_.control) {
    handle_shortcut(key, event.repeat != 0);
  } else if (key.sym == SDLK_RIGHT || key.sym == SDLK_PAGEDOWN) {
    editor_.step_through_pictures(1);
  } else if (key.sym == SDLK_LEFT || key.sym == SDLK_PAGEUP) {
    editor_.step_through_pictures(-1);
  } else if (key.sym == SDLK_n) {
    editor_.step_through_review(modifiers_.shift ? -1 : 1);
  } else if (key.sym >= SDLK_F1 && key.sym <= SDLK_F12) {
    choose_view_on_key(key.sym - SDLK_F1 + 1, editor_);
  } else if (key.sym == SDLK_PLUS || key.sym == SDLK_EQUALS || key.sym == SDLK_KP_PLUS) {
    zoom_by(zoom_step);
  } else if (key.sym == SDLK_MINUS || key.sym == SDLK_KP_MINUS) {
    zoom_by(1 / zoom_step);
  } else if (const auto place = place_among_digits(key);
             place && *place < count_of(editor_.classes())) {
    editor_.choose_class(at(editor_.classes(), *place));
  } else if (tools != nullptr) {
    handle_object_key(key.sym, *tools);
    handle_tool_key(key.sym, *tools);
  }
}

void Window::handle_answer_key(SDL_Keycode key) {
  if (is_enter(key)) {
    editor_.answer(Answer::yes);
  } else if (key == SDLK_ESCAPE) {
    editor_.answer(Answer::cancel);
  } else if (key == SDLK_d && !is_typing()) {
    editor_.answer(Answer::other);
  }
}

void Window::handle_shortcut(const SDL_Keysym& key, bool repeated) {
  if (key.sym == SDLK_y || (key.sym == SDLK_z && modifiers_.shift)) {
    editor_.redo();
  } else if (key.sym == SDLK_z) {
    editor_.undo();
  } else if (repeated) {
    return;  // A held key must not pile up work for the disk.
  } else if (key.sym == SDLK_s && modifiers_.shift) {
    editor_.save_as();
  } else if (key.sym == SDLK_s) {
    editor_.save();
  } else if (key.sym == SDLK_e) {
    modifiers_.shift ? editor_.export_set(SetFormat::coco) : editor_.export_output(cutout_kind());
  } else if (key.sym == SDLK_q) {
    editor_.quit();
  }
}

/// Three of these keys are for what is being drawn, if anything is.
void Window::handle_object_key(SDL_Keycode key, Tools& tools) {
  const bool is_drawing = !tools.points().empty();
  switch (key) {
    case SDLK_RETURN:
    case SDLK_KP_ENTER:
      return is_drawing ? tools.close_polygon() : editor_.finish_object();
    case SDLK_BACKSPACE:
      return is_drawing ? tools.remove_corner() : editor_.start_again();
    case SDLK_ESCAPE:
      editor_.dismiss_message();
      return is_drawing ? tools.cancel() : editor_.select(Document::none);
    case SDLK_DELETE:
      return editor_.delete_object();
    case SDLK_DOWN:
    case SDLK_UP:
      return editor_.step_through_objects(key == SDLK_DOWN ? 1 : -1);
    case SDLK_c:
      return editor_.name_class();
    default:
      return;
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
