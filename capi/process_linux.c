// Undoes what the Go runtime does to its host as the library loads. The runtime starts on a thread of its own, from a
// constructor that runs between the two here.

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/resource.h>
#include <time.h>

static struct rlimit open_files;
static sigset_t blocked_signals;
static sem_t go_has_started;

__attribute__((constructor(101))) static void before_go(void) {
	getrlimit(RLIMIT_NOFILE, &open_files);
	sem_init(&go_has_started, 0, 0);

	// Go's threads inherit this mask, and unblock only what they need. Otherwise they would take the signals that a
	// host blocks in its own threads, to read them with sigwait or signalfd.
	sigset_t all;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &blocked_signals);
}

// Go calls this once its standard library has raised the limit on open files. A host that uses select() relies on it.
void go_started(void) {
	setrlimit(RLIMIT_NOFILE, &open_files);
	sem_post(&go_has_started);
}

// Waits, so that the host never sees the raised limit, and a limit that it sets afterwards stands. The wait is bounded,
// because some C libraries start no thread while a library is being loaded.
__attribute__((constructor)) static void after_go(void) {
	struct timespec deadline;
	clock_gettime(CLOCK_REALTIME, &deadline);
	deadline.tv_sec += 1;
	sem_timedwait(&go_has_started, &deadline);
	pthread_sigmask(SIG_SETMASK, &blocked_signals, NULL);
}
