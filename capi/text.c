//go:build cgo

// The texts that each thread is lent. They hang on a key whose destructor frees them when the thread
// ends, which _Thread_local cannot do in C.
#include <string.h>

#include "bridge.h"

typedef struct {
	char *text[TEXT_KINDS];
} Texts;

static void free_texts(void *value) {
	Texts *texts = value;
	for (int kind = 0; texts && kind < TEXT_KINDS; kind++) free(texts->text[kind]);
	free(texts);
}

#ifdef _WIN32
#include <windows.h>
static DWORD key;
__attribute__((constructor)) static void make_key(void) { key = FlsAlloc(free_texts); }
static Texts *get_texts(void) { return FlsGetValue(key); }
static int set_texts(Texts *texts) { return FlsSetValue(key, texts); }
#else
#include <pthread.h>
static pthread_key_t key;
__attribute__((constructor)) static void make_key(void) { pthread_key_create(&key, free_texts); }
static Texts *get_texts(void) { return pthread_getspecific(key); }
static int set_texts(Texts *texts) { return pthread_setspecific(key, texts) == 0; }
#endif

const char *keep_text(int kind, const char *bytes, size_t length) {
	Texts *texts = get_texts();
	if (!texts && !((texts = calloc(1, sizeof *texts)) && set_texts(texts))) {
		free(texts);
		return NULL;
	}
	free(texts->text[kind]);
	char *text = texts->text[kind] = malloc(length + 1);
	if (!text) return NULL;
	if (length > 0) memcpy(text, bytes, length);
	text[length] = 0;
	return text;
}

EXPORT const char *vkpick_error_message(void) {
	Texts *texts = get_texts();
	return texts && texts->text[TEXT_MESSAGE] ? texts->text[TEXT_MESSAGE] : "";
}
