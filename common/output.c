// A rename within one folder replaces a file in a single step, so a reader sees the old bytes or
// the new ones and never half of each. The static functions that fail leave the cause in errno.
#define _POSIX_C_SOURCE 200809L
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATH_SIZE = 4096 };

#ifdef _WIN32
#include <windows.h>
#define SEPARATORS "/\\:"
#else
#define SEPARATORS "/"
#define O_BINARY 0
#endif

static bool fail_with(int cause)
{
    errno = cause;
    return false;
}

// Where the file's own name starts in a path.
static size_t folder_length(const char *path)
{
    size_t length = strlen(path);
    while (length && !strchr(SEPARATORS, path[length - 1])) length--;
    return length;
}

// ---- What the systems do differently ------------------------------------------------------------

#ifdef _WIN32
static bool follow_links(char path[PATH_SIZE])
{
    HANDLE file = CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) return true; // a new file
    const DWORD length = GetFinalPathNameByHandleA(file, path, PATH_SIZE, 0);
    CloseHandle(file);
    return length < PATH_SIZE || fail_with(ENAMETOOLONG);
}

static bool reach_disk(int file)
{
    return _commit(file) == 0;
}

static bool replace(const char *from, const char *to)
{
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) || fail_with(EACCES);
}

static ssize_t write_some(int file, const void *bytes, unsigned size)
{
    return write(file, bytes, size);
}

// Files have no numbers here, so the whole path has to do, in one case.
static bool identify(const char *path, char identity[PATH_SIZE])
{
    if (!strncmp(path, "\\\\?\\", 4)) path += 4; // follow_links writes that before a path
    return _fullpath(identity, path, PATH_SIZE) && CharLowerA(identity);
}

#else
// Replaces the path with that of the file it leads to, which need not exist yet.
static bool follow_links(char path[PATH_SIZE])
{
    for (int links = 0; links < 64; links++) {
        char target[PATH_SIZE];
        const ssize_t length = readlink(path, target, sizeof target);
        if (length <= 0) return true; // not a link
        const size_t kept = target[0] == '/' ? 0 : folder_length(path);
        if (kept + (size_t)length >= PATH_SIZE) return fail_with(ENAMETOOLONG);
        memcpy(path + kept, target, (size_t)length);
        path[kept + (size_t)length] = '\0';
    }
    return fail_with(ELOOP);
}

static bool reach_disk(int file)
{
    return fsync(file) == 0 || errno == EINVAL; // some file systems have no such request
}

static bool replace(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

// A closed pipe or a limit on file size becomes an error to report, not a signal that kills.
static ssize_t write_some(int file, const void *bytes, unsigned size)
{
    const struct sigaction ignore = {.sa_handler = SIG_IGN};
    struct sigaction on_pipe, on_limit;
    sigaction(SIGPIPE, &ignore, &on_pipe);
    sigaction(SIGXFSZ, &ignore, &on_limit);
    const ssize_t written = write(file, bytes, size);
    const int cause = errno;
    sigaction(SIGXFSZ, &on_limit, NULL);
    sigaction(SIGPIPE, &on_pipe, NULL);
    errno = cause;
    return written;
}

// Words that are the same for every path to one regular file: its numbers, or if it does not exist
// yet, its folder's numbers and its name. Anything else gives false.
static bool identify(const char *path, char identity[PATH_SIZE])
{
    struct stat status;
    const char *name = "";
    if (stat(path, &status) != 0) {
        name = path + folder_length(path);
        snprintf(identity, PATH_SIZE, "%.*s.", (int)(name - path), path);
        if (stat(identity, &status) != 0) return false;
    } else if (!S_ISREG(status.st_mode)) return false;
    snprintf(identity, PATH_SIZE, "%llu %llu %.1024s", (unsigned long long)status.st_dev,
             (unsigned long long)status.st_ino, name);
    return true;
}
#endif

// ---- Finding the destination --------------------------------------------------------------------

typedef struct {
    char path[PATH_SIZE];
    bool direct; // a pipe, a device or an open descriptor: there is no name to replace
    bool exists;
    mode_t mode;
} Destination;

static bool find_destination(const char *path, Destination *destination)
{
    if (!*path) return fail_with(ENOENT);
    if (strlen(path) >= PATH_SIZE) return fail_with(ENAMETOOLONG);
    *destination = (Destination){.mode = 0666};
    memcpy(destination->path, path, strlen(path) + 1);
    struct stat status;
    if (stat(path, &status) != 0) return errno == ENOENT && follow_links(destination->path);
    if (S_ISDIR(status.st_mode)) return fail_with(EISDIR);
    if (access(path, W_OK) != 0) return false; // a rename would overrule a read-only file
    destination->exists = true;
    destination->mode = status.st_mode & 0777;
    destination->direct = !S_ISREG(status.st_mode) || !strcmp(path, "/dev/stdout") ||
                          !strncmp(path, "/dev/fd/", strlen("/dev/fd/"));
    return destination->direct || follow_links(destination->path);
}

// Creates a file in the destination's folder, under a name that nothing else has. -1 if it cannot.
static int create_temporary(const Destination *destination, char *name, size_t name_size)
{
    for (int attempt = 0;; attempt++) {
        snprintf(name, name_size, "%.*s.partial-%ld-%d", (int)folder_length(destination->path),
                 destination->path, (long)getpid(), attempt);
        const int file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_BINARY, destination->mode);
        if (file >= 0 || errno != EEXIST) return file;
    }
}

// ---- Writing ------------------------------------------------------------------------------------

static bool write_all(int file, const char *bytes, size_t size)
{
    const unsigned most = 1U << 30; // no system takes much more in one call
    while (size) {
        const ssize_t written = write_some(file, bytes, size < most ? (unsigned)size : most);
        if (written < 0) return false;
        bytes += written;
        size -= (size_t)written;
    }
    return true;
}

// A file system may report a lost write only now. An earlier failure keeps its cause.
static bool close_after(int file, bool succeeded)
{
    const int cause = errno;
    const bool closed = close(file) == 0;
    return succeeded ? closed : fail_with(cause);
}

static bool write_directly(const char *path, const void *bytes, size_t size)
{
    const int file = open(path, O_WRONLY | O_APPEND | O_BINARY);
    return file >= 0 && close_after(file, write_all(file, bytes, size));
}

static bool write_and_rename(const Destination *destination, const void *bytes, size_t size)
{
    char name[PATH_SIZE + 64];
    const int file = create_temporary(destination, name, sizeof name);
    if (file < 0) return false;
    if (destination->exists) chmod(name, destination->mode); // the umask may have narrowed it
    if (close_after(file, write_all(file, bytes, size) && reach_disk(file)) &&
        replace(name, destination->path))
        return true;
    const int cause = errno;
    remove(name);
    return fail_with(cause);
}

static bool can_create(const Destination *destination)
{
    char name[PATH_SIZE + 64];
    const int file = create_temporary(destination, name, sizeof name);
    return file >= 0 && close(file) == 0 && remove(name) == 0;
}

static bool report(const char *path, bool succeeded)
{
    if (!succeeded) fprintf(stderr, "cannot write %s: %s\n", path, strerror(errno));
    return succeeded;
}

// Nobody may be reading our messages, and that must not cost the result. A broken pipe would end
// the run, and the next file to be opened would take a closed stream's number, and its messages.
static void streams_protect(void)
{
#ifndef _WIN32
    signal(SIGPIPE, SIG_IGN);
    for (int stream = 0; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
#endif
}

// Of two outputs to one file, the second would replace the first. So each is noted for the rest of
// the run. Two that are written directly may share one, since each is added to its end.
static bool claim(const char *path, const Destination *destination)
{
    typedef struct Claim {
        const struct Claim *earlier;
        bool direct;
        char path[PATH_SIZE], identity[PATH_SIZE];
    } Claim;
    static const Claim *latest;
    Claim wanted = {.earlier = latest, .direct = destination->direct};
    if (!identify(destination->path, wanted.identity)) return true;
    for (const Claim *other = latest; other; other = other->earlier) {
        if (strcmp(other->identity, wanted.identity) != 0 || (other->direct && wanted.direct))
            continue;
        fprintf(stderr, "cannot write both %s and %s: they are one file, so give each its own\n",
                other->path, path);
        return false;
    }
    memcpy(wanted.path, path, strlen(path) + 1);
    Claim *const kept = malloc(sizeof *kept);
    if (!kept) return report(path, false);
    *kept = wanted;
    latest = kept;
    return true;
}

bool output_probe(const char *path)
{
    streams_protect();
    if (!path) return true;
    // A pipe is not opened: closing it again would tell its reader that the data has ended.
    Destination destination;
    return report(path, find_destination(path, &destination) &&
                            (destination.direct || can_create(&destination))) &&
           claim(path, &destination);
}

bool output_write(const char *path, const void *bytes, size_t size)
{
    Destination destination;
    if (!find_destination(path, &destination)) return report(path, false);
    return report(path, destination.direct ? write_directly(path, bytes, size)
                                           : write_and_rename(&destination, bytes, size));
}
