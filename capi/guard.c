//go:build cgo

// The functions that the library exports. Each calls its namesake in Go, such as go_release for vkpick_release, except
// in a forked child. That has none of Go's threads, and would wait for them for ever.
#include <string.h>

#include "_cgo_export.h"

static int forked;

#ifndef _WIN32
#include <pthread.h>
static void note_fork(void) { forked = 1; }
__attribute__((constructor)) static void watch_for_forks(void) { pthread_atfork(NULL, NULL, note_fork); }
#endif

static vkpick_code refuse(const char *message) {
	keep_text(TEXT_MESSAGE, message, strlen(message));
	return VKPICK_ERROR_FORKED;
}

#define FORKED_MESSAGE \
	"this process was forked from one that had loaded vkpick, and cannot use it: start it with spawn instead, " \
	"as with posix_spawn, or multiprocessing.get_context(\"spawn\") in Python"

// Declaring the Go function again, with the header's type, makes the compiler check that the two agree.
#define GUARDED(name, parameters, arguments) \
	__typeof__(vkpick_##name) go_##name; \
	EXPORT vkpick_code vkpick_##name parameters { \
		return forked ? refuse("vkpick_" #name ": " FORKED_MESSAGE) : go_##name arguments; \
	}

#include "guarded.h"
