// feDiffuseLighting and feSpecularLighting, which light the input's alpha as if it were a height
// map. The light is the first child that is an feDistantLight, an fePointLight or an feSpotLight.
#include "svg/filter/graph.h"

// Reads a position and converts it to user space. In objectBoundingBox units, z is a fraction of
// the box's normalised diagonal.
static void read_point(const skr_svg_filter_graph *graph, const skr_node *light,
                       const skr_attr names[3], double point[3]) {
  const skr_affine units = graph->units;
  point[0] = skr_svg_number(light, names[0], 0) * units.a + units.e;
  point[1] = skr_svg_number(light, names[1], 0) * units.d + units.f;
  point[2] = skr_svg_number(light, names[2], 0) * hypot(units.a, units.d) / sqrt(2);
  for (int i = 0; i < 3; i++)
    point[i] = skr_clamp(point[i], -FLT_MAX, FLT_MAX);
}

// Returns false if `node` is not a light source.
static bool read_light(const skr_svg_filter_graph *graph, const skr_node *node,
                       skr_lighting *lighting) {
  static const skr_attr position[3] = {SKR_ATTR_X, SKR_ATTR_Y, SKR_ATTR_Z};
  static const skr_attr points_at[3] = {SKR_ATTR_POINTS_AT_X, SKR_ATTR_POINTS_AT_Y,
                                        SKR_ATTR_POINTS_AT_Z};
  node = skr_svg_animated(graph->svg, node);
  switch (node->tag) {
  case SKR_TAG_FE_DISTANT_LIGHT:
    lighting->light = SKR_LIGHT_DISTANT;
    lighting->azimuth = skr_svg_number(node, SKR_ATTR_AZIMUTH, 0);
    lighting->elevation = skr_svg_number(node, SKR_ATTR_ELEVATION, 0);
    return true;
  case SKR_TAG_FE_POINT_LIGHT:
    lighting->light = SKR_LIGHT_POINT;
    read_point(graph, node, position, lighting->position);
    return true;
  case SKR_TAG_FE_SPOT_LIGHT:
    lighting->light = SKR_LIGHT_SPOT;
    read_point(graph, node, position, lighting->position);
    read_point(graph, node, points_at, lighting->points_at);
    lighting->focus = skr_svg_number(node, SKR_ATTR_SPECULAR_EXPONENT, 1);
    if (lighting->focus <= 0)
      lighting->focus = 1;
    lighting->cone_degrees =
        skr_min(fabs(skr_svg_number(node, SKR_ATTR_LIMITING_CONE_ANGLE, 90)), 90);
    return true;
  default:
    return false;
  }
}

skr_status skr_svg_read_lighting(const skr_svg_primitive *primitive) {
  const skr_node *node = primitive->item.node;
  skr_lighting lighting = SKR_LIGHTING_INIT;
  const skr_node *light = node->first_child;
  while (light && !read_light(primitive->graph, light, &lighting))
    light = light->next;
  if (!light)
    return skr_svg_reject_primitive(primitive, "it has no light");
  lighting.specular = node->tag == SKR_TAG_FE_SPECULAR_LIGHTING;
  lighting.color = primitive->item.style->effects->lighting_color;
  lighting.surface_scale = skr_svg_number(node, SKR_ATTR_SURFACE_SCALE, 1);
  const skr_attr constant =
      lighting.specular ? SKR_ATTR_SPECULAR_CONSTANT : SKR_ATTR_DIFFUSE_CONSTANT;
  lighting.constant = skr_max(skr_svg_number(node, constant, 1), 0);
  if (lighting.specular)
    lighting.shininess = skr_svg_number(node, SKR_ATTR_SPECULAR_EXPONENT, 1);
  if (lighting.shininess < 1 || lighting.shininess > 128)
    return skr_svg_reject_primitive(primitive, "its specularExponent is not from 1 to 128");
  return skr_filter_light(primitive->graph->builder, &primitive->step, &lighting);
}
