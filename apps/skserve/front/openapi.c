// The OpenAPI description: pages/openapi.json, with its placeholders filled in from the option
// table.
#include "skserve/front/server.h"

#include "skserve/query.h"

#include "common/terminal.h"

#include <string.h>

static const char template_text[] = {
#include "pages_openapi_json.inc"
};

static void print_schema(const app_option *option, FILE *stream) {
  if (!option->value) {
    fputs("{\"type\": \"boolean\"}", stream);
  } else if (option->parse == app_parse_count || option->parse == app_parse_number) {
    fprintf(stream, "{\"type\": \"%s\", \"minimum\": %.10g, \"maximum\": %.10g}",
            option->parse == app_parse_count ? "integer" : "number", option->low, option->high);
  } else if (strchr(option->value, '|')) {
    fputs("{\"type\": \"string\", \"enum\": [", stream);
    for (app_word word = {0}; app_next_word(option->value, &word);)
      fprintf(stream, "%s\"%.*s\"", word.text == option->value ? "" : ", ", word.length, word.text);
    fputs("]}", stream);
  } else {
    fprintf(stream, "{\"type\": \"string\", \"title\": \"%s\"}", option->value);
  }
}

static void print_parameters(task kind, FILE *stream) {
  query unused;
  app_table table = {0};
  query_table(&table, &unused, kind, NULL);
  for (size_t i = 0; i < table.count; i++) {
    const app_option *option = &table.rows[i].option;
    fprintf(stream,
            "%s{\"name\": \"%s\", \"in\": \"query\", \"description\": ", i ? ",\n          " : "",
            option->name);
    app_print_json(stream, option->help);
    fputs(", \"schema\": ", stream);
    print_schema(option, stream);
    fputc('}', stream);
  }
}

// Copies the text up to a placeholder, and returns what follows it.
static const char *print_until(const char *text, const char *placeholder, FILE *stream) {
  const char *found = strstr(text, placeholder);
  fwrite(text, 1, (size_t)(found - text), stream);
  return found + strlen(placeholder);
}

void openapi_print(const server *self, FILE *stream) {
  const char *rest = print_until(template_text, "@version@", stream);
  fputs(skr_version(), stream);
  rest = print_until(rest, "\"@security@\"", stream);
  fputs(self->token ? "{\"token\": []}" : "{}", stream);
  rest = print_until(rest, "\"@render@\"", stream);
  print_parameters(TASK_RENDER, stream);
  rest = print_until(rest, "\"@element@\"", stream);
  print_parameters(TASK_ELEMENT, stream);
  rest = print_until(rest, "\"@card@\"", stream);
  print_parameters(TASK_CARD, stream);
  rest = print_until(rest, "\"@tile@\"", stream);
  print_parameters(TASK_TILE, stream);
  fputs(rest, stream);
}
