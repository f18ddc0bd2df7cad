// vklab: the lab alone. Stage 08 links every file of the lab but this one.
#include "lab.h"

int main(int argc, char **argv)
{
    return lab_main(argc, argv);
}
