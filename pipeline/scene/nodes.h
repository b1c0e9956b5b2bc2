// What the canvas's scopes need of nodes.c. The rest of that file is declared in canvas.h.
#pragma once

#include "scene/canvas.h"

// Rounds the box outwards to floats.
void skr_set_node_box(skr_scene_node *node, skr_rect box);

// Sets the box of a node of the innermost open scope, and counts it among that scope's contents.
void skr_canvas_add_to_contents(skr_canvas *canvas, skr_scene_node *node, skr_rect box,
                                bool blends);

// Adds a node that draws `nodes` again, unless they show nothing. `flags` are the new node's.
skr_status skr_canvas_add_instance(skr_canvas *canvas, skr_nodes nodes, skr_contents contents,
                                   uint16_t flags);
