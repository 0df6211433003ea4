// Loads the library, whose file is the argument, and checks that the process is left as it was.
#define _POSIX_C_SOURCE 200809L

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

static int failed(const char *what) {
	fprintf(stderr, "%s\n", what);
	return 1;
}

static int open_files_are(rlim_t want) {
	struct rlimit limit;
	return getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur == want;
}

int main(int argc, char **argv) {
	struct rlimit limit;
	getrlimit(RLIMIT_NOFILE, &limit);
	limit.rlim_cur = 256;
	setrlimit(RLIMIT_NOFILE, &limit);

	if (argc != 2 || !dlopen(argv[1], RTLD_NOW)) return failed("the library did not load");
	if (!open_files_are(256)) return failed("loading changed the limit on open files");
	limit.rlim_cur = 300;
	setrlimit(RLIMIT_NOFILE, &limit);
	const struct timespec a_while = {0, 200000000};
	nanosleep(&a_while, NULL);
	if (!open_files_are(300)) return failed("the limit that the host set did not stand");

	sigset_t signals;
	sigprocmask(SIG_BLOCK, NULL, &signals);
	if (sigismember(&signals, SIGTERM)) return failed("loading left signals blocked");

	// If one of Go's threads takes this signal, it ends the process.
	sigemptyset(&signals);
	sigaddset(&signals, SIGTERM);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	kill(getpid(), SIGTERM);
	nanosleep(&a_while, NULL);
	int taken;
	return sigwait(&signals, &taken);
}
