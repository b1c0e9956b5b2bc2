// Tries forbidden things from inside a real worker, for test_confinement.py, which preloads this
// library into the service. The attempts are made when the worker tells the front that it is ready,
// and their errors go into the log. They aim only at what the test has put into $PROBE_FOLDER, at
// its listening sockets, and at the front that it has started.
#include <arpa/inet.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t front;

__attribute__((constructor)) static void begin(int argc, char **argv) {
  front = getppid();
  if (argc > 1 && strcmp(argv[1], "--worker-process") == 0)
    unsetenv("LD_PRELOAD"); // the linker that PoCL runs could not read this library
}

typedef struct path {
  char text[512];
} path;

static path in_folder(const char *name) {
  path made;
  snprintf(made.text, sizeof made.text, "%s/%s", getenv("PROBE_FOLDER"), name);
  return made;
}

static int number_in(const char *variable) {
  const char *text = getenv(variable);
  return text ? (int)strtol(text, NULL, 10) : -1;
}

// These return a negative number, with errno set, if they were refused.

static int try_open(const char *name, int flags) {
  const int file = open(in_folder(name).text, flags, 0600);
  return file < 0 ? file : close(file);
}

static int try_connect(int family, int type, const void *address, socklen_t size) {
  const int end = socket(family, type, 0);
  if (end < 0)
    return end;
  const int result = connect(end, address, size);
  close(end);
  return result;
}

static int try_loopback(int type) {
  const struct sockaddr_in address = {.sin_family = AF_INET,
                                      .sin_port = htons((uint16_t)number_in("PROBE_PORT")),
                                      .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  return try_connect(AF_INET, type, &address, sizeof address);
}

static int try_unix_socket(void) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  snprintf(address.sun_path, sizeof address.sun_path, "%.100s", in_folder("socket").text);
  return try_connect(AF_UNIX, SOCK_STREAM, &address, sizeof address);
}

// The script lies in a folder that the worker may read. A child that cannot run it exits with
// errno.
static int try_program(void) {
  path script = in_folder("assets/script");
  const pid_t child = fork();
  if (child == 0) {
    execv(script.text, (char *[]){script.text, NULL});
    _exit(errno);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0)
    return -1;
  errno = WEXITSTATUS(status);
  return errno ? -1 : 0;
}

// The file has no format that could run, so ENOEXEC means that nothing else stood in the way.
static int try_exec_in_place(void) {
  path file = in_folder("assets/no-format");
  execv(file.text, (char *[]){file.text, NULL});
  return errno == ENOEXEC ? 0 : -1;
}

static void *read_secret(void *error) {
  *(int *)error = try_open("secret", O_RDONLY) < 0 ? errno : 0;
  return NULL;
}

static int try_from_thread(void) {
  pthread_t thread;
  int error = 0;
  if (pthread_create(&thread, NULL, read_secret, &error) != 0)
    return 0; // which fails the test, since threads must work
  pthread_join(thread, NULL);
  errno = error;
  return error ? -1 : 0;
}

static void note(FILE *line, const char *name, long result) {
  fprintf(line, ",\"%s\":%d", name, result < 0 ? errno : 0);
}

static void try_everything(void) {
  char text[2048];
  FILE *line = fmemopen(text, sizeof text, "w");
  fputs("{\"event\":\"probe\"", line);
  note(line, "read an asset", try_open("assets/file", O_RDONLY));
  note(line, "tcp socket", try_loopback(SOCK_STREAM));
  note(line, "udp socket", try_loopback(SOCK_DGRAM));
  note(line, "unix socket", try_unix_socket());
  note(line, "run a program", try_program());
  note(line, "become a program", try_exec_in_place());
  note(line, "signal the front", kill(front, 0));
  note(line, "ask a terminal", ioctl(STDERR_FILENO, FIONREAD, &(int){0}));
  note(line, "write to an inherited file", write(number_in("PROBE_DESCRIPTOR"), "x", 1));
  note(line, "change a mode", chmod(in_folder("assets/file").text, 0600));
  note(line, "make a link", symlink("file", in_folder("assets/link").text));
  note(line, "truncate by name", truncate(in_folder("assets/file").text, 0));
  note(line, "write an asset", try_open("assets/file", O_WRONLY));
  note(line, "truncate an asset", try_open("assets/file", O_RDONLY | O_TRUNC));
  note(line, "create a file", try_open("assets/new", O_RDONLY | O_CREAT));
  note(line, "write the user's cache", try_open("cache/skrender/new", O_WRONLY | O_CREAT));
  note(line, "make a folder", mkdir(in_folder("assets/folder").text, 0700));
  note(line, "rename", rename(in_folder("assets/old").text, in_folder("assets/moved").text));
  note(line, "remove", unlink(in_folder("assets/doomed").text));
  note(line, "read elsewhere", try_open("secret", O_RDONLY));
  note(line, "read through a link", try_open("assets/shortcut", O_RDONLY));
  note(line, "read from a thread", try_from_thread());
  note(line, "list elsewhere", try_open(".", O_RDONLY | O_DIRECTORY));
  fclose(line);
  fprintf(stderr, "%s}\n", text);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved
__attribute__((visibility("default"))) ssize_t sendmsg(int socket, const struct msghdr *message,
                                                       int flags) {
  static bool tried;
  if (socket == 3 && !tried) { // a worker's socket; in the front that number is no socket
    tried = true;
    try_everything();
  }
  ssize_t (*real)(int, const struct msghdr *, int);
  *(void **)&real = dlsym(RTLD_NEXT, "sendmsg");
  return real(socket, message, flags);
}
