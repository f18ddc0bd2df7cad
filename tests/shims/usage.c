// Writes ./usage as a program ends: the CPU time that it took, and the most memory that it held.
#include "shim.h"

#include <sys/resource.h>

__attribute__((destructor)) static void usage_write(void)
{
    struct rusage used;
    FILE *const file = fopen("usage", "w");
    if (!file || getrusage(RUSAGE_SELF, &used) != 0) abort();
    const double seconds = (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
                           (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
    fprintf(file, "seconds %.6f\nKiB %ld\n", seconds, used.ru_maxrss);
    fclose(file);
}
