/* The model of two_phase_commit.hpp, with the same states and transitions. Set N with spin -DN=9. */

/* Ends the verifier's output with the line that two_phase_commit.cpp prints. */
c_decl {
\#include <sys/resource.h>
\#include <time.h>
    static struct timespec began;
    __attribute__((constructor)) static void note_start(void) {
        clock_gettime(CLOCK_MONOTONIC, &began);
    }
    __attribute__((destructor)) static void print_figures(void) {
        extern double nstates, truncs;
        struct timespec ended;
        struct rusage usage;
        clock_gettime(CLOCK_MONOTONIC, &ended);
        getrusage(RUSAGE_SELF, &usage);
        printf("%.0f %.0f %.4f %.4f %ld\n", nstates, nstates - 1 + truncs,
               (ended.tv_sec - began.tv_sec) + (ended.tv_nsec - began.tv_nsec) / 1e9,
               (double)clock() / CLOCKS_PER_SEC, usage.ru_maxrss * 1024);
    }
}

#define ALL ((1 << N) - 1)
#define OPEN 0
#define COMMITTED 1
#define ABORTED 2

/* Sets of resource managers. One that is in none of the first three is working. */
short prepared, committed, aborted;
short sent_prepared, heard;
byte decision;

#define WORKS(m) !((prepared | committed | aborted) & m)
#define AGREE assert(!(committed && aborted))
#define MANAGER(m) \
    :: d_step { decision == OPEN && (sent_prepared & m) -> heard = heard | m; AGREE } \
    :: d_step { WORKS(m) -> prepared = prepared | m; sent_prepared = sent_prepared | m; AGREE } \
    :: d_step { WORKS(m) -> aborted = aborted | m; AGREE } \
    :: d_step { decision == COMMITTED -> \
        prepared = prepared & ~m; aborted = aborted & ~m; committed = committed | m; AGREE } \
    :: d_step { decision == ABORTED -> \
        prepared = prepared & ~m; committed = committed & ~m; aborted = aborted | m; AGREE }

active proctype two_phase_commit() {
    do
    :: d_step { decision == OPEN && heard == ALL -> decision = COMMITTED; AGREE }
    :: d_step { decision == OPEN -> decision = ABORTED; AGREE }
    MANAGER(1)
#if N > 1
    MANAGER(2)
#endif
#if N > 2
    MANAGER(4)
#endif
#if N > 3
    MANAGER(8)
#endif
#if N > 4
    MANAGER(16)
#endif
#if N > 5
    MANAGER(32)
#endif
#if N > 6
    MANAGER(64)
#endif
#if N > 7
    MANAGER(128)
#endif
#if N > 8
    MANAGER(256)
#endif
    od
}
