// Finds where two pictures may look different.
#pragma once

#include "scene/scene.h"

typedef void (*skr_box_callback)(void *user, skr_rect box);

// Reports boxes, under `transform`, outside of which the two are drawn alike. Between a picture and
// a recent version of it that takes as long as the changes are many. Otherwise it goes through
// both.
skr_status skr_find_differences(skr_env *env, const skr_picture *before, const skr_picture *after,
                                skr_affine transform, skr_box_callback report, void *user);
