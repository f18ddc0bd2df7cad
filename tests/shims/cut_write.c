// Lets 1,000 bytes through to files, then acts as CUT_WRITE says: "full" fails as a full disk does,
// and "kill" ends the process on the spot.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

ssize_t write(int file, const void *bytes, size_t size)
{
    static size_t room = 1000;
    ssize_t (*next)(int, const void *, size_t) = NULL;
    *(void **)&next = dlsym(RTLD_NEXT, "write");
    const char *how = getenv("CUT_WRITE");
    if (file <= STDERR_FILENO || !how) return next(file, bytes, size);
    if (!room) {
        if (!strcmp(how, "kill")) raise(SIGKILL);
        errno = ENOSPC;
        return -1;
    }
    if (size > room) size = room;
    room -= size;
    return next(file, bytes, size);
}
