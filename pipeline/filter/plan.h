// A plan says which pixels of which nodes must be computed to make one box of a filter's result.
//
// A filter runs on a grid of pixels that is aligned with its user space and anchored at the origin
// of that space, so every band and map tile sees the same samples. Boxes on the grid are whole
// numbers. They are held in doubles, because a subregion may be far larger than what is visible.
//
// Planning takes two sweeps over the graph. The first goes forwards (analysis.c) and finds each
// node's extent, outside which it is transparent. The second goes backwards (jobs.c) and finds its
// need, the pixels that something reads. A node with a need becomes a job.
//
// A job has a level on each axis, as in a mipmap: at level n its pixels are 2^n times as large as
// the grid's. The input of a very wide blur, morphology or displacement is computed at a higher
// level. A node gets several jobs if it is needed at several levels, or in boxes that differ much.
#pragma once

#include "filter/apply.h"
#include "filter/graph.h"

// Job 0 of every plan is transparent black. Its index also ends a list of jobs.
enum { SKR_TRANSPARENT_JOB = 0 };

// How a blur, a morphology or a displacement works along one axis. The output of the first two is
// in samples, each of which stands for 2^(input_levels + decimation) pixels of the job.
typedef struct skr_filter_axis {
  int input_levels; // the level of the input, less that of the job
  int decimation;   // a blur computes one sample for every 2^decimation pixels of its input
  double variance;  // of a blur, in pixels of the input; unused if `box_length` is set
  int box_length;   // of the three box blurs that approximate the Gaussian, or 0
  int radius;       // the pixels of the input that a sample reads on each side, beyond its own
} skr_filter_axis;

// One node, computed in one box at one level.
typedef struct skr_filter_job {
  uint32_t node;
  uint32_t next; // the next job of the same node
  int level[2];
  skr_rect need; // outside it the result is transparent, or is not read
  bool colored;  // the colour is read and may be other than black; otherwise alpha is enough
  uint32_t readers;
  uint32_t inputs[2];      // jobs
  skr_rect window;         // the pixels of the first input that it reads, at that input's level
  skr_filter_axis axes[2]; // x and y; all zeros for other kinds of primitive
} skr_filter_job;

// What the plan knows about a node.
typedef struct skr_filter_node_info {
  skr_rect extent;      // at level 0; outside it the result is transparent
  bool is_black;        // red, green and blue are 0 everywhere
  bool has_fine_detail; // computing it at a higher level differs from averaging level 0
  uint32_t first_job, job_count;
} skr_filter_node_info;

typedef struct skr_filter_plan {
  skr_env *env;
  const skr_filter *filter;
  skr_filter_source *source;
  skr_affine grid;            // from user space to level 0: a positive scale and a translation
  skr_filter_node_info *info; // by node
  SKR_ARRAY(skr_filter_job) jobs;
  uint32_t root; // the job that makes the filter's result

  // Estimates of memory, by which apply.c chooses the chunks and the resolution.
  skr_point largest;               // the size of the largest image that a job reads or writes
  skr_point longest;               // the greatest width, and the greatest height, of any such image
  double live_area, max_live_area; // of the results that wait for a reader at the same time
} skr_filter_plan;

// Sets the grid, and the nodes' info that follows from it.
skr_status skr_filter_analyze(skr_filter_plan *plan, skr_affine grid);

// Replaces the jobs by those that compute `wanted`, a box on the grid.
skr_status skr_filter_plan_jobs(skr_filter_plan *plan, skr_rect wanted);

static inline const skr_filter_node *skr_filter_node_of(const skr_filter_plan *plan,
                                                        const skr_filter_job *job) {
  return &plan->filter->nodes.items[job->node];
}

// Whether the job needs the colour of input `slot`, and not just its alpha.
bool skr_filter_reads_color(const skr_filter_plan *plan, const skr_filter_job *job, int slot);

// ---- From user space to pixels (grid.c)

// The transform from user space to the pixels of a level.
skr_affine skr_filter_grid_at(const skr_filter_plan *plan, const int level[2]);

// The pixels of a level that a subregion covers.
skr_rect skr_filter_region_pixels(const skr_filter_plan *plan, const int level[2], skr_rect region);

// The pixels that a job of feTile repeats.
skr_rect skr_filter_tile_pixels(const skr_filter_plan *plan, const skr_filter_job *job);

// The offset of an feOffset node, in whole pixels of a level.
skr_point skr_filter_offset_pixels(const skr_filter_plan *plan, const int level[2],
                                   const skr_filter_node *node);

// Grows a box of a level by the furthest that an feDisplacementMap node moves a pixel.
skr_rect skr_filter_grow_by_displacement(const skr_filter_plan *plan, const int level[2],
                                         const skr_filter_node *node, skr_rect box);

// Works out `job->axes[axis]`.
skr_filter_axis skr_filter_choose_axis(const skr_filter_plan *plan, const skr_filter_job *job,
                                       int axis);

// The samples that a blur or a morphology must compute for its job's need.
skr_rect skr_filter_samples_of(const skr_filter_job *job);

// The smallest box that holds `box` when the levels are raised by x and y, which may be negative.
skr_rect skr_filter_raise_level(skr_rect box, int x, int y);

// A sample stands for 2 to this power pixels of the job.
static inline int skr_filter_downsampling(skr_filter_axis axis) {
  return axis.input_levels + axis.decimation;
}

static inline skr_rect skr_filter_shift_box(skr_rect box, double x, double y) {
  return (skr_rect){box.x0 + x, box.y0 + y, box.x1 + x, box.y1 + y};
}

static inline double skr_filter_box_area(skr_rect box) {
  return skr_rect_empty(box) ? 0 : (box.x1 - box.x0) * (box.y1 - box.y0);
}
