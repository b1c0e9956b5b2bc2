// A window that shows a document, drawn afresh for every frame. Drag to pan, and scroll to zoom.
// 0 fits the window, H shows the heat map, and Q or Escape quits.
#include <skrender/context.h>
#include <skrender/document.h>

#include <SDL.h>

#include <math.h>
#include <stdio.h>

typedef struct viewer {
  skr_context *context;
  skr_document *document;
  skr_view view;
  SDL_Window *window;
  SDL_Surface *frame;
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
static bool handle(viewer *self, const SDL_Event *event, bool *stale) {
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
  } else if (event->type != SDL_WINDOWEVENT) {
    return event->type != SDL_QUIT && key != SDLK_q && key != SDLK_ESCAPE;
  }
  *stale = true;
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

  const skr_pixels target = {self->frame->pixels, (size_t)self->frame->pitch, (uint32_t)screen->w,
                             (uint32_t)screen->h, SKR_FORMAT_BGRA_PREMULTIPLIED};
  const skr_picture *picture = skr_document_picture(self->document);
  if (skr_picture_draw(self->context, picture, &self->view, &target) != SKR_OK)
    return complain(skr_context_message(self->context));

  char title[128];
  snprintf(title, sizeof title, "skrender: %.0f%%, %.1f ms on %s", self->view.transform.a * 100,
           skr_context_stats(self->context)->frame_ms, skr_context_device(self->context)->name);
  SDL_SetWindowTitle(self->window, title);
  return (SDL_BlitSurface(self->frame, NULL, screen, NULL) == 0 &&
          SDL_UpdateWindowSurface(self->window) == 0) ||
         complain(SDL_GetError());
}

static bool run(viewer *self, const char *path) {
  if (skr_document_load_file(self->context, path, NULL, &self->document) != SKR_OK)
    return complain(skr_context_message(self->context));
  if (SDL_Init(SDL_INIT_VIDEO) == 0)
    self->window = SDL_CreateWindow("skrender", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 960,
                                    640, SDL_WINDOW_RESIZABLE);
  if (!self->window)
    return complain(SDL_GetError());
  fit(self);
  bool stale = true;
  // All waiting events are taken before a frame, so a slow document does not fall behind.
  for (SDL_Event event; SDL_WaitEvent(&event) && handle(self, &event, &stale);) {
    if (!stale || SDL_HasEvents(SDL_FIRSTEVENT, SDL_LASTEVENT))
      continue;
    if (!draw(self))
      return false;
    stale = false;
  }
  return true;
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
  skr_document_destroy(self.document);
  skr_context_destroy(self.context);
  return done ? 0 : 1;
}
