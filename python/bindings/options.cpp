// A method's options, to and from nested dicts. The keys are the members' names.

#include <nanobind/stl/array.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <cmath>
#include <sstream>

#include "conversions.hpp"
#include "module.hpp"
#include "strokecut/any_segmenter.hpp"

namespace strokecut::python {
namespace {

// Each of these calls field(name, member) for every member.

#define FIELD(name) field(#name, options.name)

void each_field(ValueRange& options, const auto& field) {
  FIELD(low), FIELD(high), FIELD(floor), FIELD(ceiling);
}

void each_field(Scale& options, const auto& field) {
  FIELD(working_pixels), FIELD(margin), FIELD(polish), FIELD(zoom_below), FIELD(range);
}

void each_field(Fusion::Options& options, const auto& field) {
  FIELD(scale), FIELD(superpixels), FIELD(weights);
}

void each_field(ColourPriorOptions& options, const auto& field) {
  FIELD(clusters), FIELD(likelihood), FIELD(samples), FIELD(smooth);
}

void each_field(GeodesicPriorOptions& options, const auto& field) {
  FIELD(colour_weight), FIELD(distance_weight);
}

void each_field(DiffusionOptions& options, const auto& field) {
  FIELD(alpha), FIELD(prior_gain), FIELD(tolerance), FIELD(max_iterations);
}

void each_field(Diffusion::Options& options, const auto& field) {
  FIELD(scale), FIELD(lightness_weight), FIELD(neighbourhood), FIELD(colour), FIELD(geodesic);
  FIELD(step_cost), FIELD(paired), FIELD(diffusion), FIELD(connected), FIELD(relearn_colours);
}

void each_field(SlicOptions& options, const auto& field) {
  FIELD(count), FIELD(compactness), FIELD(iterations);
}

void each_field(MixtureOptions& options, const auto& field) {
  FIELD(components), FIELD(noise), FIELD(sum_components);
}

void each_field(CutOptions& options, const auto& field) {
  FIELD(scale), FIELD(superpixels), FIELD(lab), FIELD(mixture), FIELD(samples);
  FIELD(colour_limit), FIELD(smoothness), FIELD(edge_sensitivity), FIELD(place_weight);
  FIELD(coarse_iterations), FIELD(iterations), FIELD(local_corrections);
}

void each_field(NcCutOptions& options, const auto& field) {
  each_field(static_cast<CutOptions&>(options), field);
  FIELD(colour_deviation), FIELD(relative_truth), FIELD(indeterminacy);
  FIELD(indeterminacy_deviation), FIELD(background_tolerance), FIELD(pruning), FIELD(linking);
  FIELD(hole_share), FIELD(leak_limit), FIELD(continuity_weight), FIELD(link_weight);
  FIELD(local_trust);
}

#undef FIELD

template <class T>
concept Group = requires(T& options, void (*field)()) {
  each_field(options, field);
};

template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;

template <class T>
nb::object to_python(T& value) {
  if constexpr (Group<T>) {
    nb::dict group;
    each_field(value, [&](const char* name, auto& member) { group[name] = to_python(member); });
    return {std::move(group)};
  } else if constexpr (Optional<T>) {
    return value ? to_python(*value) : nb::none();
  } else {
    return nb::cast(value, nb::rv_policy::copy);
  }
}

[[noreturn]] void refuse_value(const std::string& path, nb::handle given, nb::handle like) {
  throw nb::type_error(("the option " + path + " cannot be " + nb::repr(given).c_str() +
                        ": it takes a value like " + nb::repr(like).c_str())
                           .c_str());
}

/// Throws unless every key of `given` is one of `known`'s.
void check_names(const std::string& prefix, const nb::dict& given, const nb::dict& known) {
  for (const auto [name, value] : given) {
    if (!known.contains(name)) {
      throw nb::type_error(("there is no option " + prefix + nb::str(name).c_str() +
                            ": choose from " + nb::str(nb::str(", ").attr("join")(known)).c_str())
                               .c_str());
    }
  }
}

/// A group keeps the members that `given` does not name. `path` is its name, for errors.
template <class T>
void from_python(const std::string& path, nb::handle given, T& value) {
  if constexpr (Group<T>) {
    if (!nb::isinstance<nb::dict>(given)) {
      refuse_value(path, given, to_python(value));
    }
    const auto group = nb::borrow<nb::dict>(given);
    const std::string prefix = path.empty() ? "" : path + ".";
    check_names(prefix, group, nb::borrow<nb::dict>(to_python(value)));
    each_field(value, [&](const char* name, auto& member) {
      if (group.contains(name)) {
        from_python(prefix + name, group[name], member);
      }
    });
  } else if constexpr (Optional<T>) {
    if (given.is_none()) {
      value.reset();
    } else {
      from_python(path, given, value ? *value : value.emplace());
    }
  } else if (!nb::try_cast(given, value)) {
    refuse_value(path, given, to_python(value));
  } else if constexpr (std::is_floating_point_v<T>) {
    require(!std::isnan(value), ("the option " + path + " cannot be NaN").c_str());
  }
}

AnyOptions make_options(std::string_view method, bool paper, const nb::dict& changes) {
  AnyOptions any = default_options(method);
  std::visit(
      [&]<class Options>(Options& options) {
        if constexpr (requires { Options::paper(); }) {
          options = paper ? Options::paper() : options;
        } else if (paper) {
          throw Error("paper=True does not apply to " + std::string(method));
        }
        from_python("", changes, options);
      },
      any);
  return any;
}

}  // namespace
}  // namespace strokecut::python

void bind_options(nanobind::module_& module) {
  using namespace strokecut;
  using namespace strokecut::python;

  module.attr("method_names") = nb::tuple(nb::cast(method_names));
  nb::enum_<Neighbourhood>(module, "Neighbourhood")
      .value("four", Neighbourhood::four)
      .value("eight", Neighbourhood::eight);
  nb::enum_<ColourLikelihood>(module, "ColourLikelihood")
      .value("nearest_centre", ColourLikelihood::nearest_centre)
      .value("mixture", ColourLikelihood::mixture);
  nb::class_<fitted::Weights>(module, "Weights").def_static("read", [](const nb::bytes& content) {
    std::istringstream file(std::string(content.c_str(), content.size()));
    return fitted::Weights::read(file);
  });
  nb::class_<AnyOptions>(module, "Options")
      .def_static("make", make_options)
      .def("as_dict", [](AnyOptions& any) {
        return std::visit([](auto& options) { return to_python(options); }, any);
      });
}
