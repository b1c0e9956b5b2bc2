// The operands of feDiffuseLighting and feSpecularLighting: moves the light from user space into
// the pixels of the program's target. kernels/filter/light.h does the shading.
#include "filter/execute.h"

// Keeps the reciprocal of a cone's sine finite at an angle of 0.
#define MIN_CONE_SINE 1e-3

// `scales` convert x, y and z from user units to pixels.
static void aim_spot(op_light *op, const skr_lighting *light, const double scales[3]) {
  double axis[3];
  for (int i = 0; i < 3; i++)
    axis[i] = (light->points_at[i] - light->position[i]) * scales[i];
  const double length = hypot(hypot(axis[0], axis[1]), axis[2]);
  for (int i = 0; i < 3; i++)
    op->axis[i] = length > 0 ? (float)skr_clamp(axis[i] / length, -1, 1) : 0;
  // A rotation holds the cosine in `a` and the sine in `b`, both exact at right angles.
  const skr_affine cone = skr_rotation(skr_min(fabs(light->cone_degrees), 90));
  op->focus = skr_kernel_float(light->focus);
  op->cone_cosine = (float)cone.a;
  op->cone_inverse_sine = (float)(1 / skr_max(cone.b, MIN_CONE_SINE));
}

// The kernel works with the indices of pixels, so a light's position moves by half a pixel to be
// relative to their centres. The height of the surface is in user units like the light's, so the
// relief looks the same at any size.
skr_status skr_filter_emit_lighting(skr_filter_executor *executor, const skr_filter_job *job,
                                    op_planes from, skr_point origin) {
  const skr_filter_node *node = skr_filter_node_of(executor->plan, job);
  const skr_lighting *light = node->lighting;
  const skr_affine grid = skr_filter_grid_at(executor->plan, job->level);
  const double scales[3] = {grid.a, grid.d, (grid.a + grid.d) / 2};
  op_light op = {
      .from = from,
      .specular = light->specular,
      .distant = light->light == SKR_LIGHT_DISTANT,
      .spot = light->light == SKR_LIGHT_SPOT,
      .position = {skr_kernel_float(light->position[0] * grid.a + grid.e - origin.x - 0.5),
                   skr_kernel_float(light->position[1] * grid.d + grid.f - origin.y - 0.5),
                   skr_kernel_float(light->position[2] * scales[2])},
      .color = {(float)skr_filter_convert_channel(light->color.r, node->linear),
                (float)skr_filter_convert_channel(light->color.g, node->linear),
                (float)skr_filter_convert_channel(light->color.b, node->linear)},
      .surface_scale = skr_kernel_float(light->surface_scale * scales[2]),
      .reflectance = skr_kernel_float(light->constant),
      .shininess = skr_kernel_float(light->shininess)};
  if (op.distant) {
    const skr_affine around = skr_rotation(light->azimuth), up = skr_rotation(light->elevation);
    op.position[0] = (float)(around.a * up.a);
    op.position[1] = (float)(around.b * up.a);
    op.position[2] = (float)up.b;
  }
  if (op.spot)
    aim_spot(&op, light, scales);
  return SKR_APPEND_OP(executor, OP_LIGHT, op);
}
