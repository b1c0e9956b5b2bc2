// A window that shows a document, plays its animations, and redraws only what changes. The element
// under the mouse is highlighted. Drag to pan, and scroll to zoom. 0 fits the window, H shows the
// heat map, the space bar pauses, and Q or Escape quits.
#include <skrender/animation.h>
#include <skrender/context.h>
#include <skrender/edit.h>
#include <skrender/redraw.h>

#include <SDL.h>

#include <math.h>
#include <stdio.h>

enum { FRAME_MS = 16 };

static const char highlight_sheet[] = ".skr-hover { filter: invert(1) !important }";

typedef struct viewer {
  skr_context *context;
  skr_document *document;
  skr_live_view *live;
  skr_view view;
  skr_element hovered;
  bool playing;
  double time;
  SDL_Window *window;
  SDL_Surface *frame;
  bool exposed; // the window has lost its pixels
} viewer;

static bool complain(const char *message) {
  fprintf(stderr, "viewer: %s\n", message);
  return false;
}

static void fit(viewer *self) {
  int across = 0, down = 0;
  SDL_GetWindowSize(self->window, &across, &down);
  const double width = skr_document_width(self->document);
  const double height = skr_document_height(self->document);
  const double scale = fmin(across / width, down / height);
  self->view.transform =
      (skr_affine){scale, 0, 0, scale, (across - scale * width) / 2, (down - scale * height) / 2};
}

// The point under the mouse stays where it is.
static void zoom(skr_affine *transform, double factor) {
  int x = 0, y = 0;
  SDL_GetMouseState(&x, &y);
  if (transform->a * factor < 1e-9 || transform->a * factor > 1e9)
    return;
  transform->a = transform->d = transform->a * factor;
  transform->e = x + (transform->e - x) * factor;
  transform->f = y + (transform->f - y) * factor;
}

// Returns false when the user has had enough.
static bool handle(viewer *self, const SDL_Event *event) {
  const SDL_Keycode key = event->type == SDL_KEYDOWN ? event->key.keysym.sym : SDLK_UNKNOWN;
  if (event->type == SDL_MOUSEMOTION && (event->motion.state & SDL_BUTTON_LMASK)) {
    self->view.transform.e += event->motion.xrel;
    self->view.transform.f += event->motion.yrel;
  } else if (event->type == SDL_MOUSEWHEEL) {
    zoom(&self->view.transform, pow(1.25, event->wheel.y));
  } else if (key == SDLK_0) {
    fit(self);
  } else if (key == SDLK_h) {
    self->view.debug = self->view.debug ? SKR_DEBUG_NONE : SKR_DEBUG_HEAT;
  } else if (key == SDLK_SPACE) {
    self->playing = !self->playing && skr_document_timing(self->document)->duration > 0;
  }
  self->exposed |= event->type == SDL_WINDOWEVENT;
  return event->type != SDL_QUIT && key != SDLK_q && key != SDLK_ESCAPE;
}

static skr_status highlight(viewer *self) {
  const skr_affine m = self->view.transform;
  skr_element under = 0;
  skr_status status = SKR_OK;
  int x = 0, y = 0;
  SDL_GetMouseState(&x, &y);
  if (SDL_GetMouseFocus())
    status = skr_document_element_at(self->context, self->document, (x + 0.5 - m.e) / m.a,
                                     (y + 0.5 - m.f) / m.d, &under);
  if (status == SKR_OK && self->hovered && self->hovered != under)
    status =
        skr_document_set_class(self->context, self->document, self->hovered, "skr-hover", false);
  if (status == SKR_OK && under)
    status = skr_document_set_class(self->context, self->document, under, "skr-hover", true);
  self->hovered = under;
  return status;
}

// Copies only the damage to the window.
static bool present(viewer *self, SDL_Surface *screen, skr_damage damage) {
  const skr_rect all = {0, 0, screen->w, screen->h};
  if (self->exposed)
    damage = (skr_damage){&all, 1};
  self->exposed = false;
  for (const skr_rect *own = damage.rects; own < damage.rects + damage.count; own++) {
    SDL_Rect rect = {(int)own->x0, (int)own->y0, (int)(own->x1 - own->x0),
                     (int)(own->y1 - own->y0)};
    if (SDL_BlitSurface(self->frame, &rect, screen, &rect) != 0 ||
        SDL_UpdateWindowSurfaceRects(self->window, &rect, 1) != 0)
      return complain(SDL_GetError());
  }
  return true;
}

static bool draw(viewer *self) {
  SDL_Surface *screen = SDL_GetWindowSurface(self->window);
  if (screen && !(self->frame && self->frame->w == screen->w && self->frame->h == screen->h)) {
    SDL_FreeSurface(self->frame);
    self->frame =
        SDL_CreateRGBSurfaceWithFormat(0, screen->w, screen->h, 32, SDL_PIXELFORMAT_BGRA32);
    SDL_SetSurfaceBlendMode(self->frame, SDL_BLENDMODE_NONE);
  }
  if (!screen || !self->frame)
    return complain(SDL_GetError());

  const Uint64 start = SDL_GetPerformanceCounter();
  const skr_pixels target = {self->frame->pixels, (size_t)self->frame->pitch, (uint32_t)screen->w,
                             (uint32_t)screen->h, SKR_FORMAT_BGRA_PREMULTIPLIED};
  skr_damage damage;
  if ((self->playing &&
       skr_document_set_time(self->context, self->document, self->time) != SKR_OK) ||
      highlight(self) != SKR_OK ||
      skr_live_view_draw(self->live, skr_document_picture(self->document), &self->view, &target,
                         &damage) != SKR_OK)
    return complain(skr_context_message(self->context));

  char title[128];
  const double ms =
      (double)(SDL_GetPerformanceCounter() - start) * 1e3 / (double)SDL_GetPerformanceFrequency();
  snprintf(title, sizeof title, "skrender: %.0f%%, %.2f ms on %s", self->view.transform.a * 100, ms,
           skr_context_device(self->context)->name);
  if (damage.count)
    SDL_SetWindowTitle(self->window, title);
  return present(self, screen, damage);
}

static bool run(viewer *self, const char *path) {
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.stylesheet = highlight_sheet;
  if (skr_document_load_file(self->context, path, &options, &self->document) != SKR_OK ||
      skr_live_view_create(self->context, &self->live) != SKR_OK)
    return complain(skr_context_message(self->context));
  if (SDL_Init(SDL_INIT_VIDEO) == 0)
    self->window = SDL_CreateWindow("skrender", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 960,
                                    640, SDL_WINDOW_RESIZABLE);
  if (!self->window)
    return complain(SDL_GetError());
  fit(self);
  self->playing = skr_document_timing(self->document)->duration > 0;
  // All waiting events are taken before a frame, so a slow document does not fall behind.
  for (Uint32 last = SDL_GetTicks(); draw(self);) {
    SDL_WaitEventTimeout(NULL, self->playing ? FRAME_MS : -1);
    const Uint32 now = SDL_GetTicks();
    self->time += self->playing ? (now - last) / 1e3 : 0;
    last = now;
    for (SDL_Event event; SDL_PollEvent(&event);)
      if (!handle(self, &event))
        return true;
  }
  return false;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: viewer IN.svg\n", stderr);
    return 2;
  }
  viewer self = {.view = SKR_VIEW_INIT};
  self.view.background = (skr_color){1, 1, 1, 1};
  skr_context_options options = SKR_CONTEXT_OPTIONS_INIT;
  options.resident = true;
  const bool done = skr_context_create(&options, &self.context) == SKR_OK && run(&self, argv[1]);
  SDL_FreeSurface(self.frame);
  SDL_Quit();
  skr_live_view_destroy(self.live);
  skr_document_destroy(self.document);
  skr_context_destroy(self.context);
  return done ? 0 : 1;
}
