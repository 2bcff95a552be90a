#pragma once

// The networks' hand-made inputs, in the order of their weights. Each kind is computed into a
// matrix with a row for each feature and a column for each node, edge or pixel.

namespace strokecut::detail::fusion {

/// Of a superpixel, whatever the prompt. Those from `chroma` on are logarithms.
namespace node_feature {
enum : int {
  lightness,
  green_red,
  blue_yellow,
  off_centre_x,
  centre_y,
  on_border,
  colour_off_centre,  // How far from the image's middle the node's colours are found.
  colour_scatter,     // How widely they are scattered.
  chroma,
  colour_on_border,  // How much of them lies on the image's border.
  commonness,        // How much of the image has them.
  lightness_variance,
  chroma_variance,
  grain,  // The mean change in lightness that a blur makes.
  slope_x,
  slope_y,
  mass,
  perimeter,
  side,  // The square root of the area.
  image_chroma,
  count
};
}  // namespace node_feature

/// Of two adjacent superpixels, in either order. Those from `length` on are logarithms. A gap is a
/// difference between the nodes' features, and a step a colour distance across their border.
namespace edge_feature {
enum : int {
  upright,    // The share of the border that is vertical.
  lightness,  // This and the next four are means of the nodes' features.
  chroma,
  grain,
  variance,
  on_border,
  grain_gap,
  variance_gap,
  chroma_gap,
  commonness_gap,
  scatter_gap,
  length,
  lightness_step,
  hue_step,
  histogram_gap,
  sharp_step,  // Between adjacent pixels.
  soft_step,   // Between pixels of the blurred image that are three apart.
  soft_hue_step,
  least_soft_step,
  most_soft_step,
  wide_step,        // Between those that are seven apart.
  calmer_surround,  // The mean soft step round one node, and round the other.
  busier_surround,
  image_step,  // The mean soft step of the whole image.
  count
};
}  // namespace edge_feature

/// Of a superpixel under a prompt, for one label ("own") against all the others ("other"). Those
/// from `own_distance` on are logarithms.
namespace prompt_feature {
enum : int {
  has_tight_box,
  has_object,     // Whether the object network has looked. If not, the next five are 0 too.
  object_logit,   // Its answer at the node's centre.
  object_lean,    // The same, from −1 to 1.
  object_colour,  // The mean of that over the node's colours.
  object_iou,     // The IoU that it predicts.
  object_trust,   // Its answer, weighted by that.
  own,
  other,
  outside,  // The share that is seeded by the region, not by a mark.
  previous,
  correction,       // −1 where another label corrects the mask, and 1 where this one does.
  previous_colour,  // The mean of `previous` over the node's colours.
  balance,          // From −1 on an own seed to 1 on another label's.
  box_x,
  box_y,
  box_edge,
  box_radius,
  box_room_x,
  box_room_y,
  has_own,
  has_other,
  has_region,
  has_background,
  has_previous,
  correction_sign,
  border_is_hint,
  own_distance,
  other_distance,
  correction_distance,
  seed_span,   // The sum of the first two distances.
  own_colour,  // How much of the node's colours is seeded, relative to the image's mean.
  other_colour,
  own_amount,
  other_amount,
  unmarked_amount,
  mean_seed_span,
  count
};
}  // namespace prompt_feature

/// Of a pixel whose superpixel is contested between two labels, "own" and "rival". In a vote, that
/// superpixel and its neighbours each count for the label that they lean to.
namespace pixel_feature {
enum : int {
  object_logit,  // The object network's, or 0.
  logit,         // The superpixel's.
  place_vote,    // Weighted by distance alone.
  loose_vote,    // Weighted also by likeness in colour.
  tight_vote,    // The same, with a narrower kernel.
  smooth_vote,   // The same, by the pixel's blurred colour.
  own_likeness,  // The logarithm of each side's weight in the tight vote.
  rival_likeness,
  blend,  // Where the colour lies between the two sides' means.
  smooth_blend,
  contrast,      // How far apart those means are.
  palette_odds,  // The vote among nearby pixels of the same palette colour.
  own_distance,  // To each side's seeds, if they are near.
  rival_distance,
  balance,
  sharpness,
  side,  // The superpixel's node_feature::side.
  count
};
}  // namespace pixel_feature

}  // namespace strokecut::detail::fusion
