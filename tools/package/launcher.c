/* The tarball's bin/charsift, which starts lib/charsift/charsift. That program finds its libraries in its own folder,
 * and glibc learns the folder from /proc, which a bare root lacks. So this one tells it. */

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

int main(int count, char** arguments) {
  (void)count;
  char path[PATH_MAX + 64] = "";
  if (realpath((const char*)getauxval(AT_EXECFN), path) != NULL || realpath("/proc/self/exe", path) != NULL) {
    strcpy(strrchr(path, '/'), "/../lib/charsift");
    setenv("LD_ORIGIN_PATH", path, 1);
    execv(strcat(path, "/charsift"), arguments);
  }
  fprintf(stderr, "charsift: cannot start %s: %m; keep bin and lib together, and link to bin/charsift\n", path);
  return 2;
}
