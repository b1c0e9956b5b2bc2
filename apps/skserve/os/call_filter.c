// The lists of the system calls that a worker may make. libseccomp compiles them for the kernel.
#include "skserve/os/call_filter.h"

#include "skserve/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

// The calls that are allowed with any arguments. Several exist only on some processors.
static const char *const free_calls[] = {
    [CALLS_NATIVE] =
        // memory
    "brk mmap mmap2 mprotect mremap munmap madvise "
    // threads, signals and time
    "futex futex_time64 rseq set_robust_list sched_yield sched_getaffinity sched_setaffinity "
    "getcpu exit exit_group rt_sigaction rt_sigprocmask rt_sigreturn sigreturn sigaltstack "
    "restart_syscall clock_gettime clock_gettime64 clock_getres gettimeofday time nanosleep "
    "clock_nanosleep clock_nanosleep_time64 "
    // descriptors that are open already: the front's socket, the log, and files that are read
    "read readv pread64 write writev lseek _llseek close getdents64 fadvise64 "
    // questions about files and about this process
    "stat stat64 lstat lstat64 fstat fstat64 newfstatat fstatat64 statx statfs statfs64 fstatfs "
    "fstatfs64 access faccessat faccessat2 readlink readlinkat getcwd getpid gettid getuid "
    "getuid32 geteuid geteuid32 getgid getgid32 getegid getegid32 getrandom getrlimit ugetrlimit "
    "getrusage sysinfo uname",
    [CALLS_DRIVER] =
        // waiting for a device, and memory that is shared with it
    "poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2 pipe pipe2 "
    "dup dup2 dup3 memfd_create mlock munlock mincore msync mbind get_mempolicy set_mempolicy "
    "membarrier sched_getparam sched_getscheduler sched_get_priority_min sched_get_priority_max "
    "getpriority times "
    // the cache of compiled kernels, to which Landlock keeps these
    "open openat creat mkdir mkdirat rename renameat renameat2 unlink unlinkat rmdir pwrite64 "
    "ftruncate ftruncate64 fallocate fsync fdatasync flock umask",
    [CALLS_LINKER] = "fork vfork execve wait4 waitid arch_prctl set_tid_address set_tls getppid",
};

// LeakSanitizer stops the threads from a process of its own.
#ifdef SKSERVE_SANITIZED
static const char sanitizer_calls[] = "clone ptrace wait4 prctl getppid getdents pipe pipe2";
#else
static const char sanitizer_calls[] = "";
#endif

// A call that is allowed if the `mask` bits of one argument equal `value`.
typedef struct guarded_call {
  call_level level;
  const char *names;
  unsigned argument; // counted from 0
  uint64_t mask, value;
} guarded_call;

#define INT_BITS UINT32_MAX
#define WRITING (O_ACCMODE | O_CREAT | O_TRUNC | O_APPEND)
#define NAMESPACES                                                                                 \
  (CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID |    \
   CLONE_NEWNET)

static const guarded_call guarded_calls[] = {
    {CALLS_NATIVE, "open", .argument = 1, .mask = WRITING, .value = O_RDONLY},
    {CALLS_NATIVE, "openat", .argument = 2, .mask = WRITING, .value = O_RDONLY},
    {CALLS_NATIVE, "sendmsg recv recvfrom", .mask = INT_BITS, .value = WORKER_SOCKET},
    {CALLS_NATIVE, "clone", .mask = CLONE_THREAD | NAMESPACES, .value = CLONE_THREAD},
    {CALLS_NATIVE, "prlimit64", .argument = 2, .mask = UINT64_MAX, .value = 0}, // only to read
    {CALLS_NATIVE, "prctl", .mask = INT_BITS, .value = PR_SET_NAME},
    // F_DUPFD to F_SETLKW. The next command, F_SETOWN, aims signals at any process.
    {CALLS_NATIVE, "fcntl fcntl64", .argument = 1, .mask = INT_BITS & ~7U, .value = 0},
    {CALLS_DRIVER, "fcntl fcntl64", .argument = 1, .mask = INT_BITS, .value = F_DUPFD_CLOEXEC},
    {CALLS_LINKER, "clone", .mask = NAMESPACES | CLONE_PARENT, .value = 0},
};

// The groups of ioctl() requests that GPU drivers use, by their second byte: NVIDIA's unified
// memory and its devices, Mali, DRM, AMD's KFD, WSL, and shared buffers. Those of terminals,
// sockets and file systems are not among them.
static const uint8_t device_groups[] = {0, 'F', 0x80, 'd', 'K', 'G', 'b', '>'};

// Returns 0, or a negative errno.
static int add_rules(scmp_filter_ctx filter, uint32_t action, const char *names,
                     const struct scmp_arg_cmp *condition) {
  int status = 0;
  for (app_word word = {0}; !status && app_next_word(names, &word);) {
    char name[32] = "";
    memcpy(name, word.text, (size_t)word.length);
    const int number = seccomp_syscall_resolve_name(name);
    if (number != __NR_SCMP_ERROR) // which an old libseccomp says of a new call
      status = seccomp_rule_add_array(filter, action, number, condition != NULL, condition);
  }
  return status;
}

static int allow_if(scmp_filter_ctx filter, guarded_call call) {
  const struct scmp_arg_cmp condition =
      SCMP_CMP(call.argument, SCMP_CMP_MASKED_EQ, call.mask, call.value);
  return add_rules(filter, SCMP_ACT_ALLOW, call.names, &condition);
}

static int fill(scmp_filter_ctx filter, call_level level) {
  // A filter cannot see clone3()'s flags. Told that there is no such call, glibc uses clone().
  int status = add_rules(filter, SCMP_ACT_ERRNO(ENOSYS), "clone3", NULL);
  for (size_t each = 0; !status && each < APP_COUNT_OF(free_calls) && each <= level; each++)
    status = add_rules(filter, SCMP_ACT_ALLOW, free_calls[each], NULL);
  for (size_t i = 0; !status && i < APP_COUNT_OF(guarded_calls); i++)
    if (guarded_calls[i].level <= level)
      status = allow_if(filter, guarded_calls[i]);
  for (size_t i = 0; !status && level >= CALLS_DRIVER && i < APP_COUNT_OF(device_groups); i++)
    status = allow_if(filter, (guarded_call){.names = "ioctl",
                                             .argument = 1,
                                             .mask = 0xff00,
                                             .value = (uint64_t)device_groups[i] << 8});
  if (!status) // for abort()
    status = allow_if(
        filter, (guarded_call){.names = "tgkill", .mask = INT_BITS, .value = (uint64_t)getpid()});
  return status ? status : add_rules(filter, SCMP_ACT_ALLOW, sanitizer_calls, NULL);
}

bool call_filter_enforce(call_level level, app_error *error) {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
  int status = filter ? seccomp_attr_set(filter, SCMP_FLTATR_CTL_TSYNC, 1) : -ENOMEM;
  if (!status)
    status = fill(filter, level);
  if (!status)
    status = seccomp_load(filter);
  seccomp_release(filter);
  return !status || app_fail(error, "seccomp: %s", strerror(-status));
}
