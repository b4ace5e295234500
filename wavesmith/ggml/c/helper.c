#include "helper.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "built.h"

enum { DEFAULT_PATIENCE_SECONDS = 600 };

static bool start(helper *self) {
  const char *python = setting("GGML_WAVESMITH_PYTHON") ?: BUILT_PYTHON;
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
    return FAIL("cannot start the %s: %s", self->role, strerror(errno));
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
  // In a group of its own, it can be ended with all its workers, and a Ctrl-C that the program handles spares it.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  // -P keeps the working folder off the path of imports.
  char *arguments[] = {(char *)python, "-P", "-m", (char *)self->module, NULL};
  int error = posix_spawnp(&self->process, python, &files, &attributes, arguments, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  close(ends[1]);
  self->socket = ends[0];
  if (!error) return true;
  close(ends[0]);
  self->process = 0;
  return FAIL("cannot start the %s, %s: %s. Set GGML_WAVESMITH_PYTHON to a Python that has Wavesmith, or run "
              "`wavesmith ggml precompile` on a machine that has one",
              self->role, python, strerror(error));
}

static bool stop(helper *self, const char *reason) {
  close(self->socket);
  kill(-self->process, SIGKILL);
  while (waitpid(self->process, NULL, 0) < 0 && errno == EINTR) continue;
  self->process = 0;
  return reason ? FAIL("the %s %s", self->role, reason) : false;
}

static bool transfer(helper *self, char *data, size_t size, bool is_sending) {
  const char *given = setting("GGML_WAVESMITH_TIMEOUT");
  int seconds = given && atoi(given) > 0 ? MIN(atoi(given), INT32_MAX / 1000) : DEFAULT_PATIENCE_SECONDS;
  while (size) {
    int ready = poll(&(struct pollfd){self->socket, is_sending ? POLLOUT : POLLIN}, 1, seconds * 1000);
    if (!ready) return stop(self, "gave no answer in time; GGML_WAVESMITH_TIMEOUT sets the seconds that it may take");
    ssize_t moved = ready < 0    ? -1
                    : is_sending ? send(self->socket, data, size, MSG_NOSIGNAL | MSG_DONTWAIT)
                                 : recv(self->socket, data, size, MSG_DONTWAIT);
    if (moved < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (moved <= 0) return stop(self, "ended without an answer");
    data += moved, size -= moved;
  }
  return true;
}

bool helper_send(helper *self, const bytes *message) {
  // Between requests it has nothing to say, unless it has ended.
  if (self->process && poll(&(struct pollfd){self->socket, POLLIN}, 1, 0) > 0) stop(self, NULL);
  int64_t size = message->size;
  return (self->process || start(self)) && transfer(self, (char *)&size, sizeof size, true) &&
         transfer(self, message->data, message->size, true);
}

bool helper_receive(helper *self, int64_t *number, bytes *answer, bool *is_error) {
  struct {
    int64_t number, is_error, size;
  } header;
  if (!transfer(self, (char *)&header, sizeof header, false)) return false;
  if (header.size < 0 || header.size > INT32_MAX || (uint64_t)header.is_error > 1)
    return stop(self, "gave an answer that makes no sense");
  answer->size = 0;
  if (!transfer(self, extend(answer, header.size), header.size, false)) return false;
  *number = header.number;
  if ((*is_error = header.is_error)) LOG(ERROR, "%s", answer->data);
  return true;
}
