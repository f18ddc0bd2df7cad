// inside_wanted ARGUMENT...: prints who would run this command line of stage 08, lab or stage.
#include <stdio.h>

#include "../../08_pathtracer/lab/lab.h"

int main(int argc, char **argv)
{
    (void)argc;
    return puts(lab_wanted(argv) ? "lab" : "stage") < 0;
}
