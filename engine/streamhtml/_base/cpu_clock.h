/* The CPU time of the calling thread, in seconds, and how often it is worth reading. */

#ifndef STREAMHTML_CPU_CLOCK_H
#define STREAMHTML_CPU_CLOCK_H

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* The clock advances in steps of 15.6 ms, so an interval has to span many of them. */
#define SH_CPU_CLOCK_INTERVAL 0.1

static double sh_seconds(FILETIME time) {
    return (double)((ULONGLONG)time.dwHighDateTime << 32 | time.dwLowDateTime) * 1e-7;
}

static double sh_thread_cpu_time(void) {
    FILETIME created, exited, kernel = {0, 0}, user = {0, 0};
    GetThreadTimes(GetCurrentThread(), &created, &exited, &kernel, &user);
    return sh_seconds(kernel) + sh_seconds(user);
}

#else

#include <time.h>

#define SH_CPU_CLOCK_INTERVAL 0.001

static double sh_thread_cpu_time(void) {
    struct timespec time = {0, 0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

#endif
#endif
