skr_add_device_tests(devices fills/polygons* fills/pictures* fills/abutting* strokes/polylines*
  images/a_pixel* images/a_turned* overlaps/opposite* overlaps/copies* overlaps/a_stroke* sharing/fills*
  sharing/parts* cache/a_pan* batches)
