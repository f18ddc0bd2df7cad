// All that stage 08's main.c knows of the lab.
#ifndef LAB_H
#define LAB_H

#include <stdbool.h>

// Whether the command line has a SHADER, --help, a PPM to load, or an option of the lab's alone.
bool lab_wanted(char **argv);

// The lab's own main.
int lab_main(int argc, char **argv);

#endif
