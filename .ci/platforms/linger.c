/* A program that leaves a file, unless it is killed in time. */
#include <stdio.h>
#include <unistd.h>

int main(void) {
    sleep(3);
    return fopen("lingered", "w") == NULL;
}
