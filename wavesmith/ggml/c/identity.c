// ggml's op numbers and structs change between releases that have the same API version.
#include <strings.h>

#include "built.h"
#include "interfaces.h"

static bool refuse(const char *what, const char *built, const char *loaded) {
  return FAIL("this backend was built for ggml %s (%s), and the program has ggml %s (%s): %s is %s there, and not %s. "
              "Run `wavesmith ggml build` on the program's source",
              BUILT_GGML_VERSION, BUILT_GGML_COMMIT, ggml_version(), ggml_commit(), what, loaded, built);
}

// One may be a longer prefix of the hash, or end in "-dirty".
static bool are_other_commits(const char *a, const char *b) {
  return strcmp(a, "unknown") && strcmp(b, "unknown") && strncmp(a, b, MIN(strcspn(a, "-"), strcspn(b, "-")));
}

bool is_own_ggml(void) {
  static const char *const ops[] = {BUILT_OPS};
  if (strncmp(ggml_version(), BUILT_GGML_VERSION "-", strcspn(ggml_version(), "-")) ||
      strcspn(ggml_version(), "-") != strlen(BUILT_GGML_VERSION))
    return refuse("the version", BUILT_GGML_VERSION, ggml_version());
  if (are_other_commits(BUILT_GGML_COMMIT, ggml_commit()))
    return refuse("the commit", BUILT_GGML_COMMIT, ggml_commit());
  // GLU is the last that is translated, and another ggml may have none after it.
  for (int op = 0; op <= GGML_OP_GLU; op++)
    if (strcasecmp(ggml_op_name(op), ops[op])) return refuse("an op", ops[op], ggml_op_name(op));
  return true;
}
