// Works out all intervals of a document's animations, by playing its timing once.
//
// Each animation has a current interval, which may lie in the future. Whenever that changes, the
// syncbases that refer to it get new instance times, and their owners look at their own intervals
// again. The clock then jumps to the next begin or end. This is the life cycle of SMIL 3.
//
// Animations that are tied together by syncbases form a group, and each group is played by itself.
// A cycle of syncbases plays for ever, but soon repeats: its state, measured from the current time,
// is one that it has had before. Brent's algorithm finds that, and the play stops one period later.
// So a time far in the future costs no more than any other.
#include "svg/animation/timing.h"

#include <stdlib.h>

enum {
  // Steps that a document's groups may take, beyond those that each gets for its size. A group that
  // has neither ended nor repeated by then is known only that far. It takes some milliseconds.
  SPARE_STEPS = 1 << 21,
  STEPS_PER_ITEM = 128, // an item is an animation, or a time in one of its lists
  // In a cycle such as a.begin="b.begin-1s" with b.begin="a.begin-1s", the times never settle. It
  // is
  // broken when one event has changed an animation this often.
  MAX_CHANGES_PER_EVENT = 16,
};

// A time from a syncbase, for an interval of its source that is over.
typedef struct instance {
  skr_time time;
  skr_time_list list;
} instance;

typedef enum phase { IDLE, WAITING, ACTIVE } phase;

// The state of one animation during the play.
typedef struct player {
  skr_timing *timing;
  phase phase;
  skr_active_interval current; // unless it is idle
  SKR_ARRAY(instance) instances;
  bool has_had_end; // a syncbase has given it an end that is no longer among the instances

  struct player *leader, *next_in_group; // the groups are a union-find forest
  struct player *next_in_queue;
  bool queued;
  uint64_t changed_in_event;
  uint32_t changes;
  skr_time next_event; // entries of the heap with another time are stale
} player;

typedef struct event {
  skr_time time;
  player *player;
} event;

typedef struct solver {
  skr_env *env;
  skr_timing *timings;
  player *players;
  skr_time now;
  uint64_t event_count;
  int64_t steps_left;
  player *queue, *queue_end; // those whose instance times have changed
  SKR_ARRAY(event) heap;
} solver;

static player *player_of(const solver *s, const skr_timing *timing) {
  return &s->players[timing - s->timings];
}

// ---- One interval

// The first time in a list that is `from` or later, or SKR_NEVER.
static skr_time next_instance(solver *s, const player *p, skr_time_list list, skr_time from) {
  const struct skr_offsets offsets = p->timing->offsets[list];
  size_t low = 0;
  for (size_t high = offsets.count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (offsets.times[middle] < from)
      low = middle + 1;
    else
      high = middle;
  }
  skr_time first = low < offsets.count ? offsets.times[low] : SKR_NEVER;
  for (const skr_syncbase *base = p->timing->syncbases; base; base = base->next_of_owner) {
    s->steps_left--;
    if (base->list == list && base->instance >= from)
      first = SKR_MIN(first, base->instance);
  }
  for (size_t i = 0; i < p->instances.count; i++)
    if (p->instances.items[i].list == list && p->instances.items[i].time >= from)
      first = SKR_MIN(first, p->instances.items[i].time);
  s->steps_left -= 1 + (int64_t)p->instances.count;
  return first;
}

static const skr_active_interval *last_interval(const skr_timing *timing) {
  return timing->intervals.count ? &timing->intervals.items[timing->intervals.count - 1] : NULL;
}

// The end of an interval from `begin`. Returns false if all the times of its `end` are earlier.
static bool find_end(solver *s, const player *p, skr_time begin, skr_time *end) {
  const skr_timing *timing = p->timing;
  const skr_active_interval *last = last_interval(timing);
  const bool is_used = last && last->end == begin; // a time ends only one interval
  const skr_time listed = next_instance(s, p, SKR_ENDS, begin + is_used);
  const skr_time length = SKR_MIN(timing->repeat_duration, skr_add_times(listed, -begin));
  *end = skr_add_times(begin, SKR_MIN(SKR_MAX(length, timing->min), timing->max));
  return listed < SKR_NEVER || timing->ends_by_event ||
         (!p->has_had_end && next_instance(s, p, SKR_ENDS, -SKR_NEVER) == SKR_NEVER);
}

// The first interval that can follow the last one. The very first must reach past time 0.
static bool find_next_interval(solver *s, const player *p, skr_active_interval *next) {
  const skr_active_interval *last = last_interval(p->timing);
  skr_time from = last ? last->end + (last->begin == last->end) : -SKR_NEVER;
  for (bool again = last; !again || p->timing->restart != SKR_RESTART_NEVER; again = true) {
    next->begin = next_instance(s, p, SKR_BEGINS, from);
    if (next->begin == SKR_NEVER || !find_end(s, p, next->begin, &next->end))
      return false;
    if (last || next->end > 0 || next->begin == 0)
      return true;
    from = next->end + (next->begin == next->end);
  }
  return false;
}

// ---- Events, in a binary heap

static bool is_earlier(event a, event b) {
  return a.time != b.time ? a.time < b.time : a.player < b.player;
}

static skr_status push_event(solver *s, event added) {
  SKR_TRY(skr_array_push(s->env, &s->heap, added));
  event *heap = s->heap.items;
  for (size_t i = s->heap.count - 1; i > 0 && is_earlier(added, heap[(i - 1) / 2]);
       i = (i - 1) / 2) {
    heap[i] = heap[(i - 1) / 2];
    heap[(i - 1) / 2] = added;
  }
  return SKR_OK;
}

static event pop_event(solver *s) {
  event *heap = s->heap.items;
  const event first = heap[0], moved = heap[--s->heap.count];
  size_t i = 0;
  for (size_t child = 1; child < s->heap.count; i = child, child = 2 * i + 1) {
    child += child + 1 < s->heap.count && is_earlier(heap[child + 1], heap[child]);
    if (!is_earlier(heap[child], moved))
      break;
    heap[i] = heap[child];
  }
  heap[i] = moved;
  return first;
}

// When a new begin will cut the active interval short, or SKR_NEVER.
static skr_time next_restart(solver *s, const player *p) {
  if (p->timing->restart != SKR_RESTART_ALWAYS)
    return SKR_NEVER;
  const skr_time begin = next_instance(s, p, SKR_BEGINS, p->current.begin + 1);
  return begin < p->current.end ? begin : SKR_NEVER;
}

static skr_status schedule_event(solver *s, player *p) {
  skr_time time = p->phase == WAITING ? p->current.begin : SKR_NEVER;
  if (p->phase == ACTIVE) {
    time = next_restart(s, p);
    time = SKR_MIN(time, p->current.end);
  }
  time = SKR_MAX(time, s->now);
  if (time == p->next_event)
    return SKR_OK;
  p->next_event = time;
  return time < SKR_NEVER ? push_event(s, (event){time, p}) : SKR_OK;
}

// ---- Passing changes on

static void enqueue(solver *s, player *p) {
  if (p->queued)
    return;
  p->queued = true;
  p->next_in_queue = NULL;
  *(s->queue ? &s->queue_end->next_in_queue : &s->queue) = p;
  s->queue_end = p;
}

static skr_time instance_for(const skr_syncbase *base, const player *source) {
  const skr_active_interval current = source->current;
  const skr_timing *timing = source->timing;
  if (source->phase == IDLE)
    return SKR_NEVER;
  if (base->repeats == 0)
    return skr_add_times(base->from_end ? current.end : current.begin, base->offset);
  const skr_time elapsed = skr_round_time(base->repeats * (double)timing->duration);
  const skr_time time = skr_add_times(current.begin, elapsed);
  return elapsed < timing->repeat_duration && time < current.end ? skr_add_times(time, base->offset)
                                                                 : SKR_NEVER;
}

static void update_dependents(solver *s, const player *p) {
  for (skr_syncbase *base = p->timing->dependents; base; base = base->next_of_source) {
    const skr_time time = instance_for(base, p);
    s->steps_left--;
    if (time != base->instance)
      enqueue(s, player_of(s, base->owner));
    base->instance = time;
  }
}

// An active interval keeps its begin, and cannot end in the past.
static skr_status revise(solver *s, player *p) {
  const skr_active_interval old = p->current;
  const phase old_phase = p->phase;
  p->changes = p->changed_in_event == s->event_count ? p->changes : 0;
  p->changed_in_event = s->event_count;
  if (p->changes == MAX_CHANGES_PER_EVENT)
    return SKR_OK;
  if (p->phase == ACTIVE) {
    find_end(s, p, old.begin, &p->current.end);
    p->current.end = SKR_MAX(p->current.end, SKR_MIN(s->now, old.end));
  } else {
    p->phase = find_next_interval(s, p, &p->current) ? WAITING : IDLE;
  }
  if (p->phase != old_phase ||
      (p->phase != IDLE && (p->current.begin != old.begin || p->current.end != old.end))) {
    p->changes++;
    update_dependents(s, p);
  }
  return schedule_event(s, p);
}

static skr_status settle(solver *s) {
  while (s->queue) {
    player *p = s->queue;
    s->queue = p->next_in_queue;
    p->queued = false;
    if (s->steps_left >= 0)
      SKR_TRY(revise(s, p));
  }
  return SKR_OK;
}

// ---- Begins and ends

// Adds an instance, and drops those that are past and can no longer matter.
static skr_status keep_instance(solver *s, player *p, instance added) {
  const skr_time oldest = p->phase == WAITING ? SKR_MIN(s->now, p->current.begin) : s->now;
  size_t count = 0;
  p->has_had_end |= added.list == SKR_ENDS;
  for (size_t i = 0; i < p->instances.count; i++)
    if (p->instances.items[i].time >= oldest)
      p->instances.items[count++] = p->instances.items[i];
  s->steps_left -= (int64_t)p->instances.count;
  p->instances.count = count;
  return skr_array_push(s->env, &p->instances, added);
}

// Ends the active interval. The times that it gave to others are then fixed.
static skr_status finish_interval(solver *s, player *p) {
  const skr_time restart = next_restart(s, p);
  const bool restarts = restart <= s->now;
  p->current.end = restarts ? restart : p->current.end;
  update_dependents(s, p);
  for (skr_syncbase *base = p->timing->dependents; base; base = base->next_of_source) {
    if (base->instance < SKR_NEVER)
      SKR_TRY(keep_instance(s, player_of(s, base->owner), (instance){base->instance, base->list}));
    base->instance = SKR_NEVER;
  }
  SKR_TRY(skr_array_push(s->env, &p->timing->intervals, p->current));
  // The next interval is fixed here, since the time that begins it may just have moved with the
  // end.
  p->phase = restarts && find_end(s, p, restart, &p->current.end) ? ACTIVE : IDLE;
  p->current.begin = restart;
  p->current.since = s->now;
  update_dependents(s, p);
  return SKR_OK;
}

static skr_status play_event(solver *s, player *p) {
  s->event_count++;
  s->steps_left -= 4;
  p->next_event = SKR_NEVER;
  if (p->phase == ACTIVE) {
    SKR_TRY(finish_interval(s, p));
  } else {
    p->phase = ACTIVE;
    p->current.since = s->now;
  }
  enqueue(s, p);
  return settle(s);
}

// ---- Finding the period

static uint64_t mix(uint64_t hash, skr_time value) {
  return skr_hash_mix(hash ^ (uint64_t)value ^ 0x9e3779b97f4a7c15, 0xd6e8feb86659fd93);
}

// The past has no effect on what follows, and so is all alike.
static skr_time from_now(const solver *s, skr_time time) {
  return time == SKR_NEVER ? time : SKR_MAX(time - s->now, -1);
}

// A hash of all that the group's future depends on.
static uint64_t hash_state(solver *s, const player *group) {
  uint64_t hash = 0;
  for (const player *p = group; p; p = p->next_in_group) {
    hash = mix(hash, 2 * p->phase + (p->timing->intervals.count > 0));
    if (p->phase != IDLE)
      hash = mix(mix(hash, from_now(s, p->current.begin + p->timing->min)),
                 from_now(s, p->current.end));
    uint64_t instances = 0; // in any order
    for (size_t i = 0; i < p->instances.count; i++) {
      const instance kept = p->instances.items[i];
      instances += kept.time >= s->now ? mix(kept.list, kept.time - s->now) : 0;
    }
    hash = mix(hash, (skr_time)instances);
    for (const skr_syncbase *base = p->timing->syncbases; base; base = base->next_of_owner)
      hash = mix(hash, from_now(s, base->instance));
    s->steps_left -= 1 + (int64_t)p->instances.count;
  }
  return hash;
}

// Brent's algorithm compares each state with a checkpoint, which moves up at doubling distances.
// Only states after an event of the same animation can be equal.
typedef struct checkpoint {
  const player *player;
  skr_time time;
  uint64_t hash, age, span;
} checkpoint;

static void look_for_period(solver *s, const player *group, const player *p, checkpoint *last,
                            skr_timing_group *found) {
  const bool moves_up = last->age++ == last->span;
  if (p != last->player && !moves_up)
    return;
  const uint64_t hash = hash_state(s, group);
  if (p == last->player && hash == last->hash && s->now > last->time) {
    found->loop_start = last->time;
    found->period = s->now - last->time;
  } else if (moves_up) {
    *last = (checkpoint){.player = p, .time = s->now, .hash = hash, .span = 2 * last->span + 1};
  }
}

// ---- Groups

// Adds the group's own steps, and returns the last time that is written as a plain offset. Nothing
// can repeat before that.
static skr_time start_group(solver *s, player *group) {
  skr_time last_offset = -1;
  s->steps_left = SKR_MAX(s->steps_left, 0);
  s->heap.count = 0;
  s->now = 0;
  s->event_count++;
  for (player *p = group; p; p = p->next_in_group) {
    size_t items = 1;
    for (const skr_syncbase *base = p->timing->syncbases; base; base = base->next_of_owner)
      items++;
    for (const struct skr_offsets *list = p->timing->offsets; list < p->timing->offsets + 2;
         list++) {
      items += list->count;
      if (list->count)
        last_offset = SKR_MAX(last_offset, list->times[list->count - 1]);
    }
    s->steps_left += (int64_t)items * STEPS_PER_ITEM;
    enqueue(s, p);
  }
  return last_offset;
}

static skr_status play_group(solver *s, player *group) {
  const skr_time last_offset = start_group(s, group);
  skr_timing_group found = {.horizon = SKR_NEVER};
  checkpoint last = {0};
  SKR_TRY(settle(s));
  while (s->heap.count && s->steps_left >= 0) {
    const event next = pop_event(s);
    if (next.time != next.player->next_event)
      continue;
    if (next.time > SKR_LAST_MOMENT ||
        (found.period && next.time > found.loop_start + 2 * found.period))
      break;
    s->now = next.time;
    SKR_TRY(play_event(s, next.player));
    if (!found.period && s->now > last_offset)
      look_for_period(s, group, next.player, &last, &found);
  }
  if (s->steps_left < 0)
    found = (skr_timing_group){.horizon = s->now};
  for (player *p = group; p; p = p->next_in_group) {
    p->timing->group = found;
    if (p->phase == ACTIVE)
      SKR_TRY(skr_array_push(s->env, &p->timing->intervals, p->current));
  }
  return SKR_OK;
}

static player *leader_of(player *p) {
  for (; p->leader != p; p = p->leader)
    p->leader = p->leader->leader;
  return p;
}

static int compare_to_element(const void *element, const void *timing) {
  const uint32_t a = ((const skr_node *)element)->index,
                 b = ((const skr_timing *)timing)->element->index;
  return (a > b) - (a < b);
}

// Links each syncbase to its source, and leaves each group as a list that starts at its leader.
static void form_groups(solver *s, size_t count) {
  for (size_t i = 0; i < count; i++)
    s->players[i] =
        (player){.timing = &s->timings[i], .leader = &s->players[i], .next_event = SKR_NEVER};
  for (size_t i = 0; i < count; i++) {
    for (skr_syncbase *base = s->timings[i].syncbases; base; base = base->next_of_owner) {
      base->instance = SKR_NEVER;
      base->source =
          bsearch(base->source_element, s->timings, count, sizeof *s->timings, compare_to_element);
      if (!base->source)
        continue;
      base->next_of_source = base->source->dependents;
      base->source->dependents = base;
      player *leader = leader_of(player_of(s, base->source));
      leader_of(&s->players[i])->leader = leader;
    }
  }
  for (size_t i = count; i-- > 0;) {
    player *p = &s->players[i], *leader = leader_of(p);
    if (leader != p) {
      p->next_in_group = leader->next_in_group;
      leader->next_in_group = p;
    }
  }
}

skr_status skr_solve_timings(skr_env *env, skr_timing *timings, size_t count) {
  solver s = {.env = env, .timings = timings, .steps_left = SPARE_STEPS};
  s.players = skr_alloc(env, count, sizeof *s.players);
  if (!s.players)
    return skr_memory_failure(env);
  form_groups(&s, count);
  skr_status status = SKR_OK;
  for (size_t i = 0; i < count && status == SKR_OK; i++)
    if (s.players[i].leader == &s.players[i])
      status = play_group(&s, &s.players[i]);
  for (size_t i = 0; i < count; i++)
    skr_free(s.players[i].instances.items);
  skr_free(s.players);
  skr_free(s.heap.items);
  return status;
}
