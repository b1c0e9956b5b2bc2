// The teams of a group advance together, each operation for all that are active.
#include "interpreter.h"

#include "apps/hsgen/program.h"
#include "apps/hsgen/slab.h"
#include "expression.h"
#include "support/test.h"

#include <string.h>

enum { MAX_TEAMS = 32, MAX_LANES = 64, GROUPS = 3 };
enum { NOBODY = 0, SEVERAL = UINT16_MAX };

typedef uint32_t team_set;
typedef uint32_t frame[MAX_TEAMS][MAX_NAMES];

typedef struct step {
  hs_op op;
  expression *texts[3];
  uint32_t name;
  const struct step *other; // the end of a block, or the routine of a call
} step;

// The threads that have touched a key since the last barrier, counted from 1.
typedef struct touches {
  uint32_t epoch;
  uint16_t reader, writer;
} touches;

typedef struct memory {
  sort_case keys;
  touches *touched;
  uint32_t epoch;
} memory;

struct interpreter {
  hs_stream stream;
  bool bit_by_bit;
  name_table names;
  step *steps;
  const step *kernels[SORT_KERNELS];
  frame outermost; // constants and parameters
  team_set all_teams;
  uint32_t teams, group, tasks;
  uint32_t first_lane, end_lane; // all of a team's, or one within HS_EACH_LANE
  memory global, local;
  uint32_t worklist[2 + MAX_TEAMS * MAX_LANES];
  uint64_t rows[MAX_TEAMS][HS_MAX_ROWS + 2][MAX_LANES];
};

// Runs the block that follows with each `team` of the set.
#define FOR_TEAMS(set)                                                                             \
  for (uint32_t rest = (set), team = 0; rest && (team = __builtin_ctz(rest), true);                \
       rest &= rest - 1)

static uint32_t name_number(interpreter *machine, const char *name) {
  return number_of_name(&machine->names, name, strlen(name));
}

static void set_for_all(interpreter *machine, frame values, const char *name, uint32_t value) {
  const uint32_t number = name_number(machine, name);
  for (uint32_t team = 0; team < machine->teams; team++)
    values[team][number] = value;
}

static uint32_t value_of(const interpreter *machine, const expression *tree,
                         const uint32_t *values) {
  const expression_scope scope = {values, &machine->global.keys,
                                  machine->stream.config.geometry.key_bits, machine->worklist,
                                  hs_worklist_size(&machine->stream.config)};
  return (uint32_t)evaluate(tree, &scope);
}

// Prepares the steps up to the end of the block that `at` is in, and returns that end.
static step *link_block(interpreter *machine, step *at, uint32_t *kernel_count) {
  for (; at < machine->steps + machine->stream.count && at->op.code != HS_END; at++) {
    const hs_op *op = &at->op;
    for (int i = 0; i < 3 && op->text[i]; i++)
      at->texts[i] = parse_expressions(&machine->names, op->text[i]);
    if (op->code == HS_LET || op->code == HS_SET || op->code == HS_FOR ||
        op->code == HS_WORKLIST_NEXT)
      at->name = name_number(machine, op->name);
    if (op->code == HS_CONSTANT)
      set_for_all(machine, machine->outermost, op->name, value_of(machine, at->texts[0], NULL));
    if (op->code == HS_KERNEL)
      machine->kernels[(*kernel_count)++] = at;
    for (const step *routine = machine->steps; op->code == HS_CALL && routine < at; routine++)
      if (routine->op.code == HS_ROUTINE && strcmp(routine->op.name, op->name) == 0)
        at->other = routine;
    if (hs_begins_block(op->code)) {
      step *end = link_block(machine, at + 1, kernel_count);
      at->other = end;
      at = end;
    }
  }
  return at;
}

interpreter *interpreter_create(const hs_config *config, bool bit_by_bit) {
  interpreter *machine = test_calloc(1, sizeof *machine);
  machine->stream = hs_build_program(config, HS_ALL_KERNELS);
  machine->bit_by_bit = bit_by_bit;
  machine->end_lane = config->geometry.lanes;
  machine->teams = sort_slabs(&config->geometry);
  assert_true(!machine->stream.out_of_memory && machine->teams <= MAX_TEAMS);
  machine->all_teams = UINT32_MAX >> (MAX_TEAMS - machine->teams);
  set_for_all(machine, machine->outermost, "LANES", config->geometry.lanes);
  for (uint32_t team = 0; team < machine->teams; team++)
    machine->outermost[team][name_number(machine, "team")] = team;

  const uint32_t local_keys = hs_local_keys(config);
  machine->local.keys = (sort_case){.keys = test_calloc(local_keys, 8), .key_count = local_keys};
  machine->local.touched = test_calloc(local_keys, sizeof(touches));
  machine->steps = test_calloc(machine->stream.count, sizeof(step));
  for (size_t i = 0; i < machine->stream.count; i++)
    machine->steps[i].op = machine->stream.ops[i];
  uint32_t kernel_count = 0;
  assert_ptr_equal(link_block(machine, machine->steps, &kernel_count),
                   machine->steps + machine->stream.count);
  assert_int_equal(kernel_count, SORT_KERNELS);
  return machine;
}

void interpreter_destroy(interpreter *machine) {
  for (size_t i = 0; i < machine->stream.count; i++)
    for (int text = 0; text < 3; text++)
      free_expressions(machine->steps[i].texts[text]);
  hs_stream_free(&machine->stream);
  test_free(machine->steps);
  test_free(machine->local.keys.keys);
  test_free(machine->local.touched);
  test_free(machine);
}

static void touch(memory *space, uint32_t index, uint16_t thread, bool writing) {
  if (index >= space->keys.key_count)
    fail_msg("key %u is past the %u that there are", index, space->keys.key_count);
  touches *seen = &space->touched[index];
  if (seen->epoch != space->epoch)
    *seen = (touches){space->epoch, NOBODY, NOBODY};
  if ((seen->writer != NOBODY && seen->writer != thread) ||
      (writing && seen->reader != NOBODY && seen->reader != thread))
    fail_msg("two threads race for key %u", index);
  if (writing)
    seen->writer = thread;
  else
    seen->reader = seen->reader == NOBODY || seen->reader == thread ? thread : SEVERAL;
}

static void move_row(interpreter *machine, const step *at, uint32_t team, const uint32_t *values) {
  const sort_geometry *geometry = &machine->stream.config.geometry;
  const hs_opcode code = at->op.code;
  const bool global = code != HS_LOAD_LOCAL && code != HS_STORE_LOCAL;
  const bool storing = code == HS_STORE || code == HS_STORE_LOCAL || code == HS_SCATTER;
  memory *space = global ? &machine->global : &machine->local;
  const uint32_t start = value_of(machine, at->texts[0], values);
  const uint32_t end = global ? value_of(machine, at->texts[1], values) : UINT32_MAX;
  uint64_t *row = machine->rows[team][at->op.row];
  for (uint32_t lane = machine->first_lane; lane < machine->end_lane; lane++) {
    const uint32_t index = code >= HS_GATHER ? start : start + (lane ^ at->op.mask);
    if (index < end)
      touch(space, index, 1 + (team * geometry->lanes + lane) % geometry->threads, storing);
    if (!storing)
      row[lane] = index < end ? key_at(&space->keys, geometry->key_bits, index) : UINT64_MAX;
    else if (index < end)
      set_key(&space->keys, geometry->key_bits, index, row[lane]);
  }
}

static void combine_rows(interpreter *machine, const hs_op *op, uint32_t team) {
  const uint32_t lanes = machine->stream.config.geometry.lanes;
  uint64_t(*rows)[MAX_LANES] = machine->rows[team];
  uint64_t from[MAX_LANES];
  memcpy(from, rows[op->from], lanes * sizeof *from);
  for (uint32_t lane = machine->first_lane; lane < machine->end_lane; lane++) {
    uint64_t *own = &rows[op->row][lane];
    const uint64_t least = *own < from[lane] ? *own : from[lane];
    const uint64_t lesser = machine->bit_by_bit ? *own & from[lane] : least;
    const uint64_t greater = *own ^ from[lane] ^ lesser;
    if (op->code == HS_SHUFFLE)
      *own = from[lane ^ op->mask];
    else if (op->code == HS_BLEND)
      *own = lane & op->mask ? rows[op->upper][lane] : from[lane];
    else
      *own = op->code == HS_KEEP && lane & op->mask ? greater : lesser;
    if (op->code == HS_ORDER)
      rows[op->from][lane] = greater;
  }
}

static void run_block(interpreter *machine, const step *opening, frame values, team_set active);

static team_set teams_where(const interpreter *machine, const expression *condition, frame values,
                            team_set active) {
  FOR_TEAMS(active) {
    if (!value_of(machine, condition, values[team]))
      active &= ~(1U << team);
  }
  return active;
}

static void assign(const interpreter *machine, const step *at, int text, frame values,
                   team_set active) {
  FOR_TEAMS(active) {
    values[team][at->name] = value_of(machine, at->texts[text], values[team]);
  }
}

static void call(interpreter *machine, const step *at, frame values, team_set active) {
  frame inner;
  memcpy(inner, machine->outermost, machine->teams * sizeof inner[0]);
  const expression *argument = at->texts[0];
  for (const expression *name = at->other->texts[0]; name; name = name->next) {
    FOR_TEAMS(active) {
      inner[team][name->value] = value_of(machine, argument, values[team]);
    }
    argument = argument->next;
  }
  assert_null(argument);
  run_block(machine, at->other, inner, active);
}

static void change_worklist(interpreter *machine, const step *at, uint32_t *values) {
  const uint32_t place = value_of(machine, at->texts[0], values);
  assert_true(place < hs_worklist_size(&machine->stream.config));
  if (at->op.code == HS_WORKLIST_NEXT)
    values[at->name] = machine->worklist[place]++;
  else
    machine->worklist[place] = value_of(machine, at->texts[1], values);
}

static void run_lane_by_lane(interpreter *machine, const step *at, frame values, team_set active) {
  const uint32_t lanes = machine->end_lane, thread = name_number(machine, "thread");
  for (; machine->first_lane < lanes; machine->first_lane++) {
    machine->end_lane = machine->first_lane + 1;
    FOR_TEAMS(active) {
      values[team][thread] = team * lanes + machine->first_lane;
    }
    run_block(machine, at, values, active);
  }
  machine->first_lane = 0;
}

static void run_control(interpreter *machine, const step *at, frame values, team_set active) {
  if (at->op.code == HS_EACH_TASK) {
    for (uint32_t task = machine->group; task < machine->tasks; task += GROUPS) {
      set_for_all(machine, values, "task", task);
      run_block(machine, at, values, active);
    }
    return;
  }
  if (at->op.code == HS_EACH_LANE) {
    run_lane_by_lane(machine, at, values, active);
    return;
  }
  const bool counts = at->op.code == HS_FOR;
  if (counts)
    assign(machine, at, 0, values, active);
  while ((active = teams_where(machine, at->texts[counts], values, active))) {
    run_block(machine, at, values, active);
    if (at->op.code == HS_IF)
      break;
    if (counts)
      assign(machine, at, 2, values, active);
  }
}

static void run_step(interpreter *machine, const step *at, frame values, team_set active) {
  const hs_opcode code = at->op.code;
  const bool barrier = code == HS_LOCAL_BARRIER || code == HS_KEYS_BARRIER;
  if (barrier || (code == HS_SHUFFLE && machine->stream.config.exchange == HS_EXCHANGE_LOCAL))
    assert_int_equal(active, machine->all_teams);
  if (barrier)
    (code == HS_KEYS_BARRIER ? &machine->global : &machine->local)->epoch++;
  else if (code == HS_LET || code == HS_SET)
    assign(machine, at, 0, values, active);
  else if (code == HS_CALL)
    call(machine, at, values, active);
  FOR_TEAMS(active) {
    if (code >= HS_ORDER)
      combine_rows(machine, &at->op, team);
    else if (code >= HS_LOAD)
      move_row(machine, at, team, values[team]);
    else if (code == HS_WORKLIST_SET || code == HS_WORKLIST_NEXT)
      change_worklist(machine, at, values[team]);
  }
}

static void run_block(interpreter *machine, const step *opening, frame values, team_set active) {
  for (const step *at = opening + 1; at < opening->other; at++) {
    if (hs_begins_block(at->op.code)) {
      run_control(machine, at, values, active);
      at = at->other;
    } else {
      run_step(machine, at, values, active);
    }
  }
}

// The last group goes first, so that none can lean on an earlier one's work.
static bool launch(void *user, sort_kernel kernel, const sort_params *params) {
  interpreter *machine = user;
  frame values;
  memcpy(values, machine->outermost, machine->teams * sizeof values[0]);
  set_for_all(machine, values, "params.first", params->first);
  set_for_all(machine, values, "params.count", params->count);
  set_for_all(machine, values, "params.tasks", params->tasks);
  set_for_all(machine, values, "params.chunk", params->chunk);
  set_for_all(machine, values, "params.span", params->span);
  set_for_all(machine, values, "params.scale", params->scale);
  machine->tasks = params->tasks;
  for (machine->group = GROUPS; machine->group--;) {
    machine->global.epoch++;
    machine->local.epoch++;
    run_block(machine, machine->kernels[kernel], values, machine->all_teams);
  }
  return true;
}

void interpret(interpreter *machine, const sort_case *work) {
  machine->global = (memory){*work, test_calloc(work->key_count, sizeof(touches)), 0};
  assert_true(plan_case(&machine->stream.config.geometry, work, launch, machine));
  test_free(machine->global.touched);
}
