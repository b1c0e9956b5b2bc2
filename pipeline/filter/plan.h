// A plan: which pixels of which nodes it takes to make a box of a filter's result.
//
// A filter runs on a grid of pixels that is aligned with its user space and anchored to the origin
// of that, so every band and map tile finds the same samples. Boxes on a grid are whole numbers,
// held in doubles, since a region may be far larger than what is wanted of it.
//
// Extents go forwards through the graph, then needs go backwards. A node that is needed becomes a
// job. It becomes several if it is needed in places far apart, or at several levels: the input of
// a very wide blur is made at a level where pixels are 2, 4, 8... times as large.
#pragma once

#include "filter/apply.h"
#include "filter/graph.h"

// Job 0 is transparent black.
enum { SKR_FE_NO_JOB = 0 };

// One axis of a blur or a morphology.
typedef struct skr_fe_axis {
  int coarser;     // how many levels the input lies above the job
  int thinning;    // a sample is kept for every 2 to this power pixels of the input
  double variance; // of a blur, in pixels of the input
  int box;         // the length of the boxes that stand in for the Gaussian, or 0
  int reach;       // in pixels of the input, beyond those that a sample stands for
} skr_fe_axis;

typedef struct skr_fe_job {
  uint32_t node;
  uint32_t next; // of the same node
  int level[2];
  skr_rect need; // outside it the result is transparent, or is not read
  bool colored;  // a reader needs more than its alpha, and it has more
  uint32_t readers;
  uint32_t inputs[2];
  skr_rect window; // of the first input, for a job that reads it out of place
} skr_fe_job;

typedef struct skr_fe_facts {
  skr_rect extent; // outside it the result is transparent
  bool black;
  bool detailed; // it would look different if it were made with larger pixels
  uint32_t first_job, job_count;
} skr_fe_facts;

typedef struct skr_fe_plan {
  skr_env *env;
  const skr_filter *filter;
  skr_filter_source *source;
  skr_affine grid;     // from user space; it only scales by positive factors and shifts
  skr_fe_facts *facts; // by node
  SKR_ARRAY(skr_fe_job) jobs;
  uint32_t root;          // the job that makes the result
  skr_point largest;      // the size of the largest image that a job reads or writes
  skr_point longest;      // the greatest width, and the greatest height, of any
  double live, most_live; // the area of the results that wait for a reader at one time
} skr_fe_plan;

// Sets the grid, and the facts that follow from it.
skr_status skr_fe_find_facts(skr_fe_plan *plan, skr_affine grid);

// Replaces the jobs by those that make `wanted`, a box on the grid.
skr_status skr_fe_make_jobs(skr_fe_plan *plan, skr_rect wanted);

static inline const skr_fe *skr_fe_node_of(const skr_fe_plan *plan, const skr_fe_job *job) {
  return &plan->filter->nodes.items[job->node];
}

// Whether the job needs more than the alpha of its input number `slot`.
bool skr_fe_reads_color(const skr_fe_plan *plan, const skr_fe_job *job, int slot);

// ---- Geometry (grid.c)

// From user space to the pixels of a level.
skr_affine skr_fe_grid_at(const skr_fe_plan *plan, const int level[2]);

// The pixels of a level that a region in user space stands for.
skr_rect skr_fe_pixels_of(const skr_fe_plan *plan, const int level[2], skr_rect region);

// The pixels that a tile job repeats.
skr_rect skr_fe_tile_of(const skr_fe_plan *plan, const skr_fe_job *job);

// The offset of a node in whole pixels of a level.
skr_point skr_fe_offset_of(const skr_fe_plan *plan, const int level[2], const skr_fe *node);

skr_fe_axis skr_fe_axis_of(const skr_fe_plan *plan, const int level[2], const skr_fe *node,
                           int axis);

// Whether a blur or a morphology has fewer samples than its job has pixels.
static inline bool skr_fe_reduced(const skr_fe_axis axes[2]) {
  return axes[0].coarser + axes[0].thinning + axes[1].coarser + axes[1].thinning > 0;
}

// The samples of a blur or a morphology that it takes to make the pixels `need`.
skr_rect skr_fe_samples_for(const skr_fe_axis axes[2], skr_rect need);

// The box that holds `box` where pixels are 2 to the power x, and y, times as large.
skr_rect skr_fe_coarsen(skr_rect box, int x, int y);

static inline skr_rect skr_fe_shift(skr_rect box, double x, double y) {
  return (skr_rect){box.x0 + x, box.y0 + y, box.x1 + x, box.y1 + y};
}

static inline double skr_fe_area(skr_rect box) {
  return skr_rect_empty(box) ? 0 : (box.x1 - box.x0) * (box.y1 - box.y0);
}
