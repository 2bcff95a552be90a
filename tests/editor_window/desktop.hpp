#pragma once

// A private X server, with xdotool for the hands and its frame buffer for the eyes.

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "strokecut/core/plane.hpp"
#include "support/files.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {

/// Asks until `holds()`. The limit is only there so that a failure ends.
template <class Condition>
void wait_until(const std::string& what, const Condition& holds) {
  const auto limit = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > limit) {
      throw std::runtime_error("gave up waiting until " + what);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

/// A child that does not outlive its object.
class Process {
 public:
  /// Its standard output goes to the file `output`.
  Process(std::vector<std::string> words, const std::filesystem::path& output) {
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) {
      arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, output.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    const int failure =
        posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) {
      throw std::runtime_error("cannot start " + words[0]);
    }
  }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() {
    if (!ended()) {
      kill(id_, SIGTERM);
      // The editor takes that as a request to quit, and may ask a question in return.
      for (int asked = 0; asked < 100 && !ended(); ++asked) {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
      }
    }
    kill_at_once();
  }

  void kill_at_once() {
    if (int status = 0; !ended()) {
      kill(id_, SIGKILL);
      waitpid(id_, &status, 0);
      status_ = status;
    }
  }

  bool ended() {
    if (int status = 0; !status_ && waitpid(id_, &status, WNOHANG) == id_) {
      status_ = status;
    }
    return status_.has_value();
  }

  /// Waits for its end.
  bool succeeds() {
    wait_until("a program ends", [this] { return ended(); });
    return status_ == 0;
  }

 private:
  pid_t id_ = 0;
  std::optional<int> status_;
};

class Desktop {
 public:
  /// No larger than the editor's window, which therefore fills it.
  static constexpr Size size{1000, 700};

  Desktop() {
    wait_until("Xvfb is ready", [this] { return scratch_.read("display").ends_with('\n'); });
    display_ = "DISPLAY=:" + std::to_string(std::stoi(scratch_.read("display")));
  }

  /// The words that run a program on this desktop.
  [[nodiscard]] std::vector<std::string> command(std::vector<std::string> words) const {
    words.insert(words.begin(), {"env", display_, "SDL_VIDEODRIVER=x11"});
    return words;
  }

  /// What xdotool prints for these words, which are split at spaces.
  std::string xdotool(const std::string& line) const {  // NOLINT(modernize-use-nodiscard)
    std::istringstream words("xdotool " + line);
    Process(command({std::istream_iterator<std::string>(words), {}}), scratch_ / "said").succeeds();
    return scratch_.read("said");
  }

  /// 0xRRGGBB, from the server's file in the XWD format.
  [[nodiscard]] Plane<std::uint32_t> screen() const {
    const std::string file = scratch_.read("Xvfb_screen0");
    Plane<std::uint32_t> pixels(size);
    const auto bytes = static_cast<std::size_t>(4 * size.area());
    std::memcpy(pixels.data(), file.data() + file.size() - bytes, bytes);
    for (std::uint32_t& pixel : pixels) {
      pixel &= 0xFFFFFFU;
    }
    return pixels;
  }

  /// The rectangle round the pixels of exactly this colour, in a part of the screen.
  [[nodiscard]] Rect find(Rgb colour, Rect part = Rect::of(size)) const {
    const auto wanted = static_cast<std::uint32_t>(colour[0] << 16 | colour[1] << 8 | colour[2]);
    const Plane<std::uint32_t> pixels = screen();
    Rect bounds;
    for (int y = part.y; y < part.bottom(); ++y) {
      for (int x = part.x; x < part.right(); ++x) {
        bounds = pixels(x, y) == wanted ? hull(bounds, {x, y, 1, 1}) : bounds;
      }
    }
    return bounds;
  }

 private:
  Scratch scratch_;
  Process server_{{"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor",
                   "-screen", "0", to_string(size) + "x24", "-fbdir", scratch_.path().string()},
                  scratch_ / "display"};
  std::string display_;
};

}  // namespace strokecut::test
